#include <algorithm>
#include <map>
#include <set>

#include "links.hpp"

namespace wormfold::rtl {
namespace {

TEST_CASE("Random addresses cover the network evenly, and follow the seed", "[wf_random_node]") {
  on_each("wf_random_node", [](Dut& dut, Dice& dice) {
    const bool coin = dut.parameter("CoinOnly") != 0;
    const Shape shape{coin ? std::vector{2} : std::vector{3, 2, 5}};
    const int nodes = coin ? 2 : 30;
    shape.strap(dut);
    dut["here_i"].set(shape.any_address(dice));
    const auto draw = [&](Word seed, int count) {
      dut["seed_i"].set(seed);
      dut.reset();
      std::vector<Word> addresses;
      while (std::ssize(addresses) < count) {
        const Word address = dut["address_o"].get();
        dut["next_i"].set(dice.takes());
        dut.tick();
        if (dut["next_i"].bit(0)) addresses.push_back(address);
        if (!dut["next_i"].bit(0)) REQUIRE(dut["address_o"].get() == address);
      }
      return addresses;
    };
    std::map<Word, int> visits;
    for (const Word address : draw(0, 200 * nodes)) ++visits[address];
    REQUIRE(std::ssize(visits) == nodes);
    for (const auto& [address, count] : visits) {
      for (int d = 0; d < shape.dims(); ++d) CHECK(shape.coordinate(address, d) < shape.radices[d]);
      CHECK(std::abs(count - 200) < 65);  // 4.5 standard deviations
    }
    const Word seed = dice.bits(16);
    CHECK(draw(seed, 40) == draw(seed, 40));
    CHECK(draw(seed, 40) != draw(seed ^ 1, 40));
  });
}

TEST_CASE("The registers answer reads, and lose no rule of the host or of a packet",
          "[wf_registers]") {
  on_each("wf_registers", [](Dut& dut, Dice& dice) {
    StreamSender addresses{dut["awvalid_i"], dut["awready_o"], dut["awaddr_i"]};
    StreamSender words{dut["wvalid_i"], dut["wready_o"], dut["wdata_i"]};
    StreamSender reads{dut["arvalid_i"], dut["arready_o"], dut["araddr_i"]};
    StreamSender remote{dut["remote_valid_i"], dut["remote_ready_o"], dut["remote_i"]};
    constexpr int kEach = 100;
    for (int i = 0; i < kEach; ++i) {
      const Word stray = dice.bits(8);
      addresses.add(i == 0 ? Word(hw::Register::rule_low) : dice.coin() ? stray & 28 : stray);
      reads.add(dice.coin() ? stray & 28 : stray);
      words.add(dice.bits(32));
      remote.add(dice.bits(hw::RuleWrite::bits));
    }
    dut["node_i"].set(dice.word());
    dut["dropped_i"].set(dice.word());
    const std::map<Word, Word> readable{
        {Word(hw::Register::dropped), dut["dropped_i"].get()},
        {Word(hw::Register::node), dut["node_i"].get()},
        {Word(hw::Register::capabilities), dut.parameter("Capabilities")}};
    dut.reset();

    std::optional<Word> rule;
    Word low = 0, buffers = 0, answer = 0;
    for (int cycle = 0, answers = 0; answers < 2 * kEach || !remote.empty() || rule; ++cycle) {
      REQUIRE(cycle < kMostCycles);
      for (auto* stream : {&addresses, &words, &reads, &remote}) stream->drive(dice);
      dut["bready_i"].set(dice.takes());
      dut["rready_i"].set(dice.takes());
      dut.settle();
      REQUIRE(dut["rule_valid_o"].bit(0) == rule.has_value());
      REQUIRE(dut["buffers_o"].get() == buffers);
      if (rule) REQUIRE(dut["rule_o"].get() == *rule);
      if (dut["rvalid_o"].bit(0)) REQUIRE(dut["rdata_o"].get() == answer);
      answers += int{dut["bvalid_o"].bit(0) && dut["bready_i"].bit(0)};
      answers += int{dut["rvalid_o"].bit(0) && dut["rready_i"].bit(0)};

      rule = remote.taken();
      if (const auto at = reads.taken()) answer = readable.contains(*at) ? readable.at(*at) : 0;
      const auto address = addresses.taken();
      const Word word = words.taken().value_or(0);
      if (address == Word(hw::Register::rule_low)) low = word;
      if (address == Word(hw::Register::buffers)) buffers = word & low_bits(hw::kBufferCountBits);
      if (address == Word(hw::Register::rule_high)) {
        REQUIRE_FALSE(rule);
        rule = (word << 32 | low) & low_bits(hw::RuleWrite::bits);
      }
      dut.tick();
    }
  });
}

TEST_CASE("Each datagram takes a posted buffer, or is counted as dropped",
          "[wf_datagram_buffers]") {
  on_each("wf_datagram_buffers", [](Dut& dut, Dice& dice) {
    dut.reset();
    Word posted = 0, used = 0, dropped = 0;
    for (int cycle = 0; cycle < kCycles; ++cycle) {
      dut["posted_i"].set(posted += Word{dice.takes()});
      dut["datagram_i"].set(dice.sends());
      dut.settle();
      REQUIRE(dut["has_buffer_o"].bit(0) == (used < posted));
      REQUIRE(dut["dropped_o"].get() == dropped);
      if (dut["datagram_i"].bit(0)) ++(used < posted ? used : dropped);
      dut.tick();
    }
  });
}

TEST_CASE("The packetizer cuts transfers into packets at full rate", "[wf_packetizer]") {
  on_each("wf_packetizer", [](Dut& dut, Dice& dice) {
    const int depth = dut.parameter("Depth");
    const bool wormhole = dut.parameter("Switching") == 0;
    const Shape shape{{4, 3}};
    const hw::Straps straps{.seed = unsigned(dice.bits(16)),
                            .packet_flits = 2U + dice.below(wormhole ? 12 : depth - 2),
                            .node = unsigned(dice.bits(hw::kNodeBits))};
    StreamSender commands{dut["command_valid_i"], dut["command_ready_o"], dut["command_i"]};
    StreamSender data{dut["data_valid_i"], dut["data_ready_o"], dut["data_i"]};
    std::deque<PacketFlit> expected;
    bool ties_go_down = straps.node % 2 != 0;
    for (int i = 0; i < 30; ++i) {
      auto transfer = dice.any<hw::Transfer>();
      transfer.flits = dice.below(3 * straps.packet_flits);
      commands.add(transfer.pack());
      unsigned offset = 0;
      do {
        const unsigned end = std::min(transfer.flits, offset + straps.packet_flits - 1);
        const hw::PacketHead head{.configure = transfer.configure,
                                  .ends_transfer = end == transfer.flits,
                                  .offset = offset,
                                  .key = transfer.key,
                                  .source = straps.node,
                                  .ties_go_down = std::exchange(ties_go_down, !ties_go_down),
                                  .destination = transfer.destination};
        expected.push_back({{.first = true, .last = offset == end}, head.pack()});
        for (; offset < end; ++offset) {
          expected.push_back({{.last = offset + 1 == end}, dice.word()});
          data.add(expected.back().data);
        }
      } while (offset < transfer.flits);
    }
    shape.strap(dut);
    dut["straps_i"].put(straps);
    dut.reset();

    PacketBuffers router{dut.parameter("Vcs")};
    std::set<unsigned> vias;
    for (int cycle = 0; !expected.empty(); ++cycle) {
      REQUIRE(cycle < kMostCycles);
      const auto tag = dut["tag_o"].as<hw::FlitTag>();
      if (dice.never_stalls() && cycle > 0) REQUIRE(tag.packet);
      if (tag.first) {
        vias.insert(tag.via);
        if (!wormhole) REQUIRE(depth - router.held(tag.lane.channel) >= int(straps.packet_flits));
      }
      commands.drive(dice);
      data.drive(dice);
      dut["credit_i"].set(router.drain(dice));
      dut.settle();
      if (tag.packet) {
        REQUIRE(dut["data_o"].get() == expected.front().data);
        REQUIRE(tag.first == expected.front().tag.first);
        REQUIRE(tag.last == expected.front().tag.last);
        expected.pop_front();
        router.fill(tag.lane.channel);
      }
      const bool offered = commands.offering() || data.offering() || dut["credit_i"].get() != 0;
      commands.taken();
      data.taken();
      if (offered || dut["busy_o"].bit(0)) dut.tick();
    }
    CHECK_FALSE(dut["busy_o"].bit(0));
    if (hw::Routing(dut.parameter("Routing")) == hw::Routing::valiant) CHECK(vias.size() > 6);
  });
}

TEST_CASE("The depacketizer labels the flits of interleaved packets", "[wf_depacketizer]") {
  on_each("wf_depacketizer", [](Dut& dut, Dice& dice) {
    struct Labelled {
      bool configure;
      hw::Placement placement;
      Word data;
    };
    const int vcs = dut.parameter("Vcs");
    PacketSender router{vcs, 1};
    int unsent = 0;
    for (int packet = 0; packet < 80; ++packet) {
      std::vector<Word> words(1 + dice.below(4));
      for (Word& word : words) word = dice.word();
      router.add(dice.below(vcs), words);
      unsent += static_cast<int>(words.size());
    }
    dut.reset();

    std::vector<hw::PacketHead> heads(vcs);
    std::deque<Labelled> expected;
    for (int cycle = 0; unsent > 0 || !expected.empty(); ++cycle) {
      REQUIRE(cycle < kMostCycles);
      REQUIRE(dut["full_o"].bit(0) == (expected.size() == 2));
      const auto [tag, data] = router.next(dice, expected.size() < 2);
      dut["tag_i"].put(tag);
      dut["data_i"].set(data);
      dut["host_ready_i"].set(dice.takes());
      dut["rule_ready_i"].set(dice.takes());
      dut.settle();
      REQUIRE(dut["host_valid_o"].bit(0) == (!expected.empty() && !expected.front().configure));
      REQUIRE(dut["rule_valid_o"].bit(0) == (!expected.empty() && expected.front().configure));
      if (!expected.empty()) {
        REQUIRE(dut["data_o"].get() == expected.front().data);
        REQUIRE(dut["placement_o"].get() == expected.front().placement.pack());
        const bool taken = dut[expected.front().configure ? "rule_ready_i" : "host_ready_i"].bit(0);
        if (taken) expected.pop_front();
      }
      if (tag.packet) {
        --unsent;
        router.credit(tag.lane.channel);
        hw::PacketHead& head = heads[tag.lane.channel];
        if (tag.first) head = hw::PacketHead::unpack(data);
        const hw::Placement placement{.empty = tag.first,
                                      .ends_transfer = head.ends_transfer && tag.last,
                                      .offset = tag.first ? head.offset : head.offset++,
                                      .key = head.key,
                                      .source = head.source};
        const bool dropped = tag.first && (!tag.last || head.configure);
        if (!dropped) expected.push_back({head.configure, placement, data});
      }
      dut.tick();
    }
  });
}

}  // namespace
}  // namespace wormfold::rtl
