#include <algorithm>

#include "router_rules.hpp"

namespace wormfold::rtl {
namespace {

/// Straps for any place in a network that suits the router's parameters.
RouterSetup any_setup(const Dut& dut, Dice& dice, bool prefers_rings) {
  RouterSetup setup{.hypercube = dut.parameter("Hypercube") != 0,
                    .vcs = dut.parameter("Vcs"),
                    .depth = dut.parameter("Depth"),
                    .routing = hw::Routing(dut.parameter("Routing")),
                    .switching = hw::Switching(dut.parameter("Switching"))};
  const int vcs_for_rings = setup.routing == hw::Routing::dor        ? 2
                            : setup.routing == hw::Routing::adaptive ? 3
                                                                     : 4;
  setup.shape.wraps = prefers_rings && !setup.hypercube && setup.vcs >= vcs_for_rings;
  setup.shape.backwards = dice.coin();
  const int dims = dut.parameter("Dims");
  for (int d = 0; d < dims; ++d) {
    setup.shape.radices.push_back(setup.hypercube ? 2 : 3 + dice.below(dims > 4 ? 2 : 5));
  }
  setup.here = setup.shape.any_address(dice);
  const bool wormhole = setup.switching == hw::Switching::wormhole;
  setup.packet_flits = wormhole ? 3 * setup.depth : 2 + dice.below(setup.depth - 1);
  return setup;
}

/// Resets wf_router, puts a sender and a receiver on every port, and holds all its outputs to
/// RouterRules in every cycle.
class RouterBench {
 public:
  RouterBench(Dut& dut, Dice& dice, RouterSetup setup)
      : dut_{dut}, dice_{dice}, setup_{std::move(setup)} {
    setup_.shape.strap(dut);
    dut["address_i"].set(setup_.here);
    dut["packet_flits_i"].set(setup_.packet_flits);
    dut.reset();
  }

  void add(int input, int vc, unsigned destination, int flits, unsigned via) {
    std::vector<Word> words(flits);
    for (Word& word : words) word = dice_.word();
    auto head = dice_.any<hw::PacketHead>();
    head.destination = destination;
    words[0] = head.pack();
    if (!setup_.may_arrive(input, {{.via = via, .lane = {.channel = 0U + vc}}, words[0]})) return;
    senders_[input].add(vc, words, via);
    flits_left_ += flits;
  }

  void add_for_host(int input, int vc, int flits) {
    add(input, vc, setup_.here, flits, setup_.here);
  }

  /// Half go to one place, so that queues fill and one output sends many heads.
  void add_random_packets(int flits) {
    const unsigned hot_spot = setup_.shape.any_address(dice_);
    while (flits_left_ < flits) {
      const auto any = [&] { return dice_.coin() ? hot_spot : setup_.shape.any_address(dice_); };
      const int input = dice_.below(ports_), vc = dice_.below(setup_.vcs);
      const int length = dice_.coin() ? 1 : 1 + dice_.below(setup_.packet_flits);
      const unsigned destination = any();
      add(input, vc, destination, length, dice_.percent(20) ? setup_.here : any());
    }
  }

  /// Others take and pause the outputs as often as the receivers stall.
  void step() {
    const Word paused = dice_.takes() ? 0 : dice_.word(), taken = dice_.takes() ? 0 : dice_.word();
    dut_["paused_i"].set(paused);
    dut_["taken_i"].set(taken);
    std::vector<PacketFlit> arrivals;
    std::vector<Word> returned(ports_), freed(ports_);
    for (int p = 0; p < ports_; ++p) {
      drive(p, arrivals.emplace_back(senders_[p].next(dice_)));
      if (p == setup_.host()) continue;
      dut_["credit_i"].field(p, setup_.vcs).set(returned[p] = receivers_[p].drain(dice_));
    }
    dut_.settle();

    const Word wanted = rules_.ask(paused);
    REQUIRE(dut_["wanted_o"].get() == wanted);
    check_probes();
    for (int p = 0; p < ports_; ++p) {
      if ((wanted & ~taken & bit_at(p)) == 0) {
        REQUIRE(dut_["tag_o"].field(p, hw::FlitTag::bits).get() == 0);
        continue;
      }
      const auto [input, vc, flit] = rules_.send(p);
      receive(p, flit);
      freed[input] |= bit_at(vc);
      senders_[input].credit(vc);
      passages.push_back({cycle_, input, vc});
    }
    for (int p = 0; p < ports_; ++p) {
      REQUIRE(dut_["credit_o"].field(p, setup_.vcs).get() == freed[p]);
      rules_.arrive(p, arrivals[p]);
      rules_.credit(p, returned[p]);
    }
    dut_.tick();
    ++cycle_;
  }

  void run() {
    while (flits_left_ > 0) {
      REQUIRE(cycle_ < kMostCycles);
      step();
    }
  }

  /// A flit has left this queue.
  struct Passage {
    int cycle;
    int input;
    int vc;
  };
  std::vector<Passage> passages;

 private:
  // The further words of a wide flit repeat the first, each with its number added.
  void drive(int input, const PacketFlit& flit) {
    dut_["tag_i"].put(flit.tag, input);
    const Pin data = dut_["data_i"].field(input, 64 * words_);
    for (int w = 0; w < words_; ++w) data.field(w, 64).set(flit.data + w);
  }

  void receive(int output, const PacketFlit& flit) {
    REQUIRE(dut_["tag_o"].field(output, hw::FlitTag::bits).get() == flit.tag.pack());
    const Pin data = dut_["data_o"].field(output, 64 * words_);
    for (int w = 0; w < words_; ++w) REQUIRE(data.field(w, 64).get() == flit.data + w);
    receivers_[output].fill(flit.tag.lane.channel);
    --flits_left_;
  }

  void check_probes() const {
    const int stride = int(std::bit_ceil(0U + setup_.vcs));
    const int set_bits = (ports_ * stride + 31) / 32 * 32;
    const int port_bits = int(std::bit_width(ports_ - 1U));
    const Pin probes = dut_["probe_o"], wanted_vcs = dut_["wanted_vcs_o"];
    for (const RouterRules::Queue& queue : rules_.queues()) {
      const auto read = [&](const Pin& sets, auto first, int count = 1) {
        Word value = 0;
        for (int b = 0; b < count; ++b) {
          value |= Word{sets.bit((int(first) + b) * set_bits + queue.input * stride + queue.vc)}
                   << b;
        }
        return value;
      };
      const auto expect = [&](const char* probe, Word found, Word expected) {
        if (found == expected) return;
        FAIL("cycle " << cycle_ << ", input " << queue.input << ", VC " << queue.vc << ": " << probe
                      << " is " << found << ", not " << expected);
      };
      expect("occupied", read(probes, hw::Probe::occupied), !queue.flits.empty());
      expect("ready", read(probes, hw::Probe::ready), queue.open != 0);
      expect("started", read(probes, hw::Probe::started), queue.started);
      if (!queue.started && queue.flits.empty()) continue;
      expect("port", read(probes, hw::Probe::port, port_bits), queue.port);
      const Word vc = read(probes, int(hw::Probe::port) + port_bits, std::countr_zero(0U + stride));
      expect("VCs", queue.started ? bit_at(int(vc)) : read(wanted_vcs, 0, setup_.vcs), queue.vcs);
    }
  }

  Dut& dut_;
  Dice& dice_;
  RouterSetup setup_;
  int ports_ = setup_.ports();
  int words_ = dut_.parameter("FlitBits") / 64;
  RouterRules rules_{setup_};
  std::vector<PacketSender> senders_ = std::vector(ports_, PacketSender{setup_.vcs, setup_.depth});
  std::vector<PacketBuffers> receivers_ = std::vector(ports_, PacketBuffers{setup_.vcs});
  int flits_left_ = 0;
  int cycle_ = 0;
};

TEST_CASE("The router keeps the allocation rules in every cycle, after a reset in any cycle",
          "[wf_router]") {
  on_each("wf_router", [](Dut& dut, Dice& dice) {
    for (const bool rings : {true, false}) {
      RouterBench interrupted{dut, dice, any_setup(dut, dice, !rings)};
      interrupted.add_random_packets(200);
      for (int cycles = 1 + dice.below(40); cycles > 0; --cycles) interrupted.step();

      RouterBench bench{dut, dice, any_setup(dut, dice, rings)};
      bench.add_random_packets(800);
      bench.run();
    }
  });
}

/// The most flits that go to the host in a row while every link floods it and its own input waits.
int longest_wait(Dut& dut, const RouterSetup& setup, int flits) {
  constexpr int kFloodCycles = 4 * RouterRules::kPatience;
  Dice dice{1, {100, 100}};
  RouterBench bench{dut, dice, setup};
  for (int link = 0; link < setup.host(); ++link) {
    for (int i = 0; i < kFloodCycles; ++i) bench.add_for_host(link, i % setup.vcs, flits);
  }
  for (int cycle = 0; cycle < 50; ++cycle) bench.step();
  bench.passages.clear();
  for (int i = 0; i < kFloodCycles; ++i) bench.add_for_host(setup.host(), 0, 1);
  for (int cycle = 0; cycle < kFloodCycles; ++cycle) bench.step();
  REQUIRE(std::ssize(bench.passages) == kFloodCycles);

  int longest = 0;
  for (int wait = 0; const auto& passage : bench.passages) {
    wait = passage.input == setup.host() ? 0 : wait + 1;
    longest = std::max(longest, wait);
  }
  return longest;
}

TEST_CASE("A quiet input waits for 128 flits and a few packets while others flood its output",
          "[wf_router]") {
  for (const Variant& variant : variants_of("wf_router")) {
    DYNAMIC_SECTION(variant.name) {
      Dut dut{variant, 1};
      Dice dice{1, {100, 100}};
      const RouterSetup setup = any_setup(dut, dice, false);
      const int wait = longest_wait(dut, setup, 1);
      CHECK(wait < RouterRules::kPatience + setup.ports());
      // With one VC, every input that asks is crowded.
      if (setup.vcs > 1) CHECK(wait > RouterRules::kPatience - setup.ports());
      // The packets under way end, and then each other input may start one.
      CHECK(longest_wait(dut, setup, setup.packet_flits) <
            RouterRules::kPatience + (setup.vcs + setup.host()) * setup.packet_flits);
    }
  }
}

/// The first line of models.txt, which has wormhole switching, in the middle of a line of three.
struct RouterInALine {
  Dut dut{variants_of("wf_router").front(), 1};
  Dice dice{1, {100, 100}};
  RouterSetup setup = [this] {
    RouterSetup line = any_setup(dut, dice, false);
    line.shape.radices = {3};
    line.here = 1;
    return line;
  }();
  RouterBench bench{dut, dice, setup};
};

TEST_CASE_METHOD(RouterInALine,
                 "A packet keeps its output until its tail, and the next follows at once",
                 "[wf_router]") {
  for (int input = 0; input < setup.ports(); ++input) bench.add_for_host(input, 0, 6);
  bench.run();
  REQUIRE(bench.passages.size() == 18);
  for (int flit = 0; const auto& passage : bench.passages) {
    CHECK(passage.input == flit / 6);
    CHECK(passage.cycle == ++flit);
  }
}

TEST_CASE_METHOD(RouterInALine, "A head for a held output lets the input's other VCs pass",
                 "[wf_router]") {
  const int blocked_vc = GENERATE(0, 1);
  bench.add_for_host(0, 0, 12);
  bench.add_for_host(1, blocked_vc, 1);
  for (int i = 0; i < 4; ++i) bench.add(1, 1 - blocked_vc, setup.here + 1, 1, 0);
  bench.run();
  REQUIRE(bench.passages.size() == 17);
  for (const auto& [cycle, input, vc] : bench.passages) {
    if (input == 1) CHECK((vc == blocked_vc ? cycle == 13 : cycle <= 5));
  }
}

}  // namespace
}  // namespace wormfold::rtl
