#include <map>

#include "links.hpp"

namespace wormfold::rtl {
namespace {

/// wf_router in the middle of a mesh or hypercube, with a sender and a receiver on every port. The
/// assertions check each head's turn.
class RouterBench {
 public:
  RouterBench(Dut& dut, Dice& dice) : dut_{dut}, dice_{dice} {
    shape_.strap(dut);
    dut["address_i"].set(here_);
    dut["packet_flits_i"].set(longest_);
    dut.reset();
  }

  /// Returns the packet's number.
  unsigned add(int port, int vc, unsigned destination, int flits, unsigned via = 0) {
    std::vector<Word> words(flits);
    for (Word& word : words) word = dice_.word();
    auto head = dice_.any<hw::PacketHead>();
    head.offset = packets_++;
    head.destination = destination;
    words[0] = head.pack();
    senders_[port].add(vc, words, via);
    under_way_[head.offset] = {{words.begin(), words.end()}, via};
    return head.offset;
  }

  void add_random_packets(int count) {
    while (count > 0) {
      const int port = dice_.below(ports_);
      const unsigned destination = shape_.any_address(dice_);
      if (!valiant_ && port < links_ && lies_behind(port, destination)) continue;
      add(port, dice_.below(vcs_), destination, 1 + dice_.below(longest_),
          valiant_ ? shape_.any_address(dice_) : 0);
      --count;
    }
  }

  void run(bool with_interference) {
    for (; !under_way_.empty(); ++cycle_) {
      REQUIRE(cycle_ < kMostCycles);
      if (with_interference) {
        dut_["paused_i"].set(dice_.takes() ? 0 : dice_.word());
        dut_["taken_i"].set(dice_.takes() ? 0 : dice_.word());
      }
      for (int p = 0; p < ports_; ++p) send(p);
      dut_.settle();
      for (int p = 0; p < ports_; ++p) receive(p);
      dut_.tick();
    }
  }

  [[nodiscard]] int links() const { return links_; }
  [[nodiscard]] unsigned here() const { return here_; }

  struct Passage {
    int head_cycle;
    int tail_cycle;
  };
  std::map<unsigned, Passage> passages;

 private:
  struct Packet {
    std::deque<Word> words;
    unsigned via;
  };

  [[nodiscard]] bool lies_behind(int link, unsigned address) const {
    const int dim = hypercube_ ? link : link / 2;
    const int offset = shape_.coordinate(address, dim) - shape_.coordinate(here_, dim);
    return hypercube_ ? offset != 0 : link % 2 == 0 ? offset > 0 : offset < 0;
  }

  // The further words of a wide flit repeat the first, each with its number added.
  void send(int port) {
    const auto [tag, data] = senders_[port].next(dice_);
    dut_["tag_i"].put(tag, port);
    for (int w = 0; w < words_; ++w) dut_["data_i"].field(port * words_ + w, 64).set(data + w);
  }

  void receive(int port) {
    if (dut_["freed_o"].bit(port)) {
      senders_[port].credit(dut_["freed_vc_o"].field(port, hw::kVcBits).get());
    }
    const auto tag = dut_["tag_o"].as<hw::FlitTag>(port);
    if (tag.first && !wormhole_ && port < links_) {
      REQUIRE(depth_ - receivers_[port].held(tag.lane.channel) >= longest_);
    }
    if (port < links_) dut_["credit_i"].field(port, vcs_).set(receivers_[port].drain(dice_));
    if (!tag.packet) {
      REQUIRE(tag.pack() == 0);
      return;
    }
    receivers_[port].fill(tag.lane.channel);
    const Pin data = dut_["data_o"].field(port, 64 * words_);
    unsigned& number = owners_[{port, tag.lane.channel}];
    if (tag.first) number = hw::PacketHead::unpack(data.get()).offset;
    Packet& packet = under_way_.at(number);
    for (int w = 0; w < words_; ++w) REQUIRE(data.field(w, 64).get() == packet.words.front() + w);
    REQUIRE(tag.via == packet.via);
    packet.words.pop_front();
    REQUIRE(tag.last == packet.words.empty());
    if (tag.first) passages[number].head_cycle = cycle_;
    passages[number].tail_cycle = cycle_;
    if (tag.last) under_way_.erase(number);
  }

  Dut& dut_;
  Dice& dice_;
  bool hypercube_ = dut_.parameter("Hypercube") != 0;
  bool valiant_ = hw::Routing(dut_.parameter("Routing")) == hw::Routing::valiant;
  bool wormhole_ = hw::Switching(dut_.parameter("Switching")) == hw::Switching::wormhole;
  int links_ = dut_.parameter("Dims") * (hypercube_ ? 1 : 2);
  int ports_ = links_ + 1;
  int vcs_ = dut_.parameter("Vcs");
  int depth_ = dut_.parameter("Depth");
  int words_ = dut_.parameter("FlitBits") / 64;
  int longest_ = wormhole_ ? 3 * depth_ : std::max(2, depth_ - 1);
  Shape shape_{.radices = std::vector<int>(dut_.parameter("Dims"), hypercube_ ? 2 : 3),
               .backwards = dice_.coin()};
  unsigned here_ = 0b0101 & low_bits(shape_.shift(shape_.dims()));
  std::vector<PacketSender> senders_ = std::vector(ports_, PacketSender{vcs_, depth_});
  std::vector<PacketBuffers> receivers_ = std::vector(ports_, PacketBuffers{vcs_});
  std::map<unsigned, Packet> under_way_;
  std::map<std::pair<int, unsigned>, unsigned> owners_;
  unsigned packets_ = 0;
  int cycle_ = 0;
};

TEST_CASE("The router delivers each packet whole, on a VC of its own", "[wf_router]") {
  on_each("wf_router", [](Dut& dut, Dice& dice) {
    RouterBench bench{dut, dice};
    bench.add_random_packets(200);
    bench.run(true);
  });
}

/// The first line of models.txt: wormhole switching in one dimension.
Dut router_in_a_line() {
  return {variants_of("wf_router").front(), 1};
}

TEST_CASE("A packet keeps its output until its tail, and the next follows at once", "[wf_router]") {
  Dut dut = router_in_a_line();
  Dice dice{1, {100, 100}};
  RouterBench bench{dut, dice};
  for (int port = 0; port <= bench.links(); ++port) bench.add(port, 0, bench.here(), 6);
  bench.run(false);
  for (const auto& [port, passage] : bench.passages) {
    CHECK(passage.head_cycle == 1 + 6 * int(port));
    CHECK(passage.tail_cycle == passage.head_cycle + 5);
  }
}

TEST_CASE("A head for a held output lets the input's other VCs pass", "[wf_router]") {
  for (const int blocked_vc : {0, 1}) {
    Dut dut = router_in_a_line();
    Dice dice{1, {100, 100}};
    RouterBench bench{dut, dice};
    const unsigned onwards = bench.here() + 1;
    bench.add(1, 0, bench.here(), 1);  // an input's first packet has no regard for held outputs
    bench.add(1, 0, onwards, 1);
    bench.run(false);
    const unsigned holder = bench.add(0, 0, bench.here(), 12);
    bench.add(1, blocked_vc, bench.here(), 1);
    unsigned passer = 0;
    for (int i = 0; i < 4; ++i) passer = bench.add(1, 1 - blocked_vc, onwards, 1);
    bench.run(false);
    CHECK(bench.passages[passer].tail_cycle < bench.passages[holder].tail_cycle - 4);
  }
}

}  // namespace
}  // namespace wormfold::rtl
