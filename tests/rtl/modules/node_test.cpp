#include "links.hpp"

namespace wormfold::rtl {
namespace {

constexpr int kSumFlits = 60;
constexpr unsigned kChannel = 1;
constexpr hw::RuleId kFold{hw::Engine::fold, kChannel};
constexpr hw::RuleId kFan{hw::Engine::fan, kChannel};

/// A node of a line of two, with its host. Link `number` leads to the other one.
struct Node {
  Node(const Variant& variant, int number, int seed, unsigned cycles_per_flit)
      : dut{variant, 2 * seed + number}, number{number} {
    dut["dimension_i"].put(Shape{{2}}.dimension(0));
    dut["straps_i"].put(hw::Straps{.seed = 0U + seed,
                                   .link_cycles_per_flit = cycles_per_flit,
                                   .packet_flits = 5,
                                   .node = 0U + number,
                                   .address = 0U + number});
    dut["operand_tdest_i"].set(kChannel);
    dut.reset();
  }

  void write_rule(const hw::RuleWrite& rule) {
    addresses.add(Word(hw::Register::rule_low));
    words.add(rule.pack() & low_bits(32));
    addresses.add(Word(hw::Register::rule_high));
    words.add(rule.pack() >> 32);
  }

  /// Drives the host's pins, checks what arrives, and returns the clocks that the host needs.
  hw::Domains run_host(Dice& dice) {
    for (auto* stream : streams) stream->drive(dice);
    dut["operand_tlast_i"].set(operands_sent == kSumFlits);
    const auto take = [&](const char* valid, const char* ready) {
      dut[ready].set(dut[valid].bit(0) && dice.takes());
      return dut[ready].bit(0);
    };
    hw::Domains clocks{.collective = operands.offering(), .host = take("bvalid_o", "bready_i")};
    if (take("rvalid_o", "rready_i")) {
      clocks.host = true;
      registers.push_back(dut["rdata_o"].get());
    }
    REQUIRE((dut["bresp_o"].get() | dut["rresp_o"].get()) == 0);
    if (take("receive_tvalid_o", "receive_tready_i")) {
      clocks.host = true;
      const auto place = dut["receive_tuser_o"].as<hw::Placement>();
      REQUIRE(dut["receive_tdata_o"].get() == awaited.at({place.source, place.key, place.offset}));
      awaited.erase({place.source, place.key, place.offset});
    }
    if (take("result_tvalid_o", "result_tready_i")) {
      clocks.collective = true;
      results.push_back(dut["result_tdata_o"].get());
      REQUIRE(dut["result_tid_o"].as<hw::RuleId>() == kFan);
      REQUIRE(dut["result_tlast_o"].bit(0) == (results.size() == kSumFlits + 1));
    }
    dut.settle();
    operands_sent += int{operands.taken().has_value()};
    for (auto* stream : streams) {
      if (stream == &operands) continue;
      clocks.host |= stream->offering();
      stream->taken();
    }
    return clocks;
  }

  /// Returns the clocks that the link needs.
  hw::Domains listen_to(const Node& other) const {
    for (const std::string wire : {"link_tag", "link_data", "link_credit", "link_frame"}) {
      dut[wire + "_i"].element(number).set(other.dut[wire + "_o"].element(other.number).get());
    }
    if (dut["link_frame_i"].element(number).get() != 0) {
      return {.links = true, .collective = true, .router = true};
    }
    const auto tag = dut["link_tag_i"].element(number).as<hw::FlitTag>();
    const auto credit = dut["link_credit_i"].element(number).as<hw::Credit>();
    return {.collective = tag.collective || credit.from_fold.valid || credit.from_fan.valid,
            .router = tag.packet || credit.vcs != 0};
  }

  Dut dut;
  int number;
  StreamSender addresses{dut["awvalid_i"], dut["awready_o"], dut["awaddr_i"]};
  StreamSender words{dut["wvalid_i"], dut["wready_o"], dut["wdata_i"]};
  StreamSender reads{dut["arvalid_i"], dut["arready_o"], dut["araddr_i"]};
  StreamSender commands{dut["command_tvalid_i"], dut["command_tready_o"], dut["command_tdata_i"]};
  StreamSender data{dut["send_tvalid_i"], dut["send_tready_o"], dut["send_tdata_i"]};
  StreamSender operands{dut["operand_tvalid_i"], dut["operand_tready_o"], dut["operand_tdata_i"]};
  std::array<StreamSender*, 6> streams{&addresses, &words, &reads, &commands, &data, &operands};
  std::map<std::array<unsigned, 3>, Word> awaited;  // by source, key and offset
  std::vector<Word> results, registers;
  int operands_sent = 0;
};

/// Node 0 is the top of the tree. It writes its own rules, and sends node 1's in a packet.
void plant_tree(Node& top) {
  const auto fold = [](unsigned source, hw::Target target) {
    return hw::RuleWrite{kFold,
                         {.enabled = true,
                          .from_host = true,
                          .source0 = source,
                          .source1 = hw::kPortNone,
                          .target0 = target}};
  };
  const auto fan = [](unsigned source, unsigned port) {
    return hw::RuleWrite{kFan,
                         {.enabled = true,
                          .to_host = true,
                          .source0 = source,
                          .target0 = {port, kFan},
                          .target1 = {hw::kPortNone}}};
  };
  top.write_rule(fold(0, {hw::kPortSelf, kFan}));
  top.write_rule(fan(hw::kPortSelf, 0));
  top.commands.add(hw::Transfer{.configure = true, .flits = 2, .destination = 1}.pack());
  top.data.add(fold(hw::kPortNone, {1, kFold}).pack());
  top.data.add(fan(1, hw::kPortNone).pack());
}

/// Messages and an allreduce at once. Returns the cycles that they took.
int run_two_nodes(const Variant& variant, int seed, Dice::Pace pace, bool gated) {
  Dice dice{seed, pace};
  std::array<Node, 2> nodes{{{variant, 0, seed, 0U + seed}, {variant, 1, seed, 0U + seed}}};
  plant_tree(nodes[0]);
  std::vector<Word> sums(kSumFlits + 1);
  sums[0] = hw::Operation{.op = hw::Op::sum, .data_type = hw::DataType::u64}.pack();
  for (Node& node : nodes) {
    node.reads.add(Word(hw::Register::node));
    node.reads.add(Word(hw::Register::capabilities));
    node.operands.add(sums[0]);
    for (int i = 1; i <= kSumFlits; ++i) {
      const Word operand = dice.word();
      node.operands.add(operand);
      sums[i] += operand;
    }
    for (unsigned key = 0; key < 20; ++key) {
      const hw::Transfer transfer{.key = key, .flits = 1U + dice.below(9), .destination = key % 2};
      node.commands.add(transfer.pack());
      for (unsigned offset = 0; offset < transfer.flits; ++offset) {
        node.data.add(nodes[key % 2].awaited[{0U + node.number, key, offset}] = dice.word());
      }
    }
  }

  int cycle = 0;
  const auto finished = [&](const Node& node) {
    return node.awaited.empty() && node.results.size() == sums.size();
  };
  for (int idle = 0; idle < 50; ++cycle) {
    REQUIRE(cycle < kMostCycles);
    idle += int{finished(nodes[0]) && finished(nodes[1])};
    std::array<Word, 2> clocks{};
    for (Node& node : nodes) {
      clocks[node.number] =
          node.dut["busy_o"].get() | node.listen_to(nodes[1 - node.number]).pack();
      clocks[node.number] |= node.run_host(dice).pack();
    }
    for (Node& node : nodes) node.dut.tick(gated ? clocks[node.number] : ~Word{0});
  }
  const hw::Capabilities capabilities{.channels = 0U + variant.parameters.at("Channels"),
                                      .flit_bytes = 8};
  for (const Node& node : nodes) {
    CHECK(node.dut["busy_o"].get() == 0);
    CHECK(node.results == sums);
    CHECK(node.registers == std::vector<Word>{Word(node.number), capabilities.pack()});
  }
  return cycle;
}

TEST_CASE("Two nodes exchange messages and a sum, in the same cycles with gated clocks",
          "[wf_node]") {
  for (const Variant& variant : variants_of("wf_node")) {
    DYNAMIC_SECTION(variant.name) {
      for (int seed = 1; const Dice::Pace pace : {Dice::Pace{100, 100}, {95, 30}, {20, 90}}) {
        CHECK(run_two_nodes(variant, seed, pace, true) ==
              run_two_nodes(variant, seed, pace, false));
        ++seed;
      }
    }
  }
}

}  // namespace
}  // namespace wormfold::rtl
