// The patterns, the sources, the scoreboard and the statistics, without a network.
#include <cmath>

#include "networks.hpp"
#include "support/catch.hpp"
#include "wormfold/channel_load.hpp"

namespace wormfold::test {
namespace {

std::size_t partner(std::string_view topology, Pattern pattern, std::size_t source) {
  return index(Destinations{Topology::parse(topology), pattern}.targets(node_at(source)).front());
}

/// A packet as the destination's network interface would hand it over.
struct Sent {
  Sent(Scoreboard& scoreboard, unsigned source, unsigned destination, Cycles created = 0)
      : scoreboard{scoreboard}, source{source}, node{node_at(destination)} {
    const auto packet = scoreboard.send({node_at(source), node, created});
    key = packet.key;
    payload.assign(packet.payload.begin(), packet.payload.end());
  }

  [[nodiscard]] std::optional<Journey> deliver(unsigned flit = 0) const {
    constexpr std::size_t kBytes = 8;
    const hw::Placement placement{.empty = payload.empty(),
                                  .ends_transfer = (flit + 1) * kBytes >= payload.size(),
                                  .offset = flit,
                                  .key = key,
                                  .source = source};
    return scoreboard.receive(
        node, placement, std::span{payload}.subspan(flit * kBytes, payload.empty() ? 0 : kBytes));
  }

  Scoreboard& scoreboard;
  unsigned source;
  NodeId node;
  unsigned key;
  std::vector<std::byte> payload;
};

}  // namespace

TEST_CASE("each permutation sends where its definition says") {
  CHECK(partner("mesh:8x8", Pattern::transpose, 0b001'110) == 0b110'001);
  CHECK(partner("mesh:8x8", Pattern::bitcomp, 0b001'110) == 0b110'001);
  CHECK(partner("mesh:8x8", Pattern::bitcomp, 0) == 63);
  CHECK(partner("hypercube:5", Pattern::bitrev, 0b00110) == 0b01100);
  CHECK(partner("hypercube:5", Pattern::shuffle, 0b10110) == 0b01101);
  CHECK(partner("torus:8x5", Pattern::tornado, 6 + 8 * 1) == 1 + 8 * 3);
  CHECK(partner("mesh:8x5", Pattern::neighbor, 7 + 8 * 1) == 0 + 8 * 2);
  CHECK(partner("hypercube:4", Pattern::tornado, 5) == 5);
  CHECK(partner("hypercube:4", Pattern::neighbor, 5) == 10);
  CHECK(partner("mesh:1", Pattern::shuffle, 0) == 0);
}

TEST_CASE("the channel-load bound follows the routing and the links and the hot spots") {
  const auto bound = [](const NetworkConfig& network, Pattern pattern) {
    return channel_load_bound(network, {network.topology, pattern});
  };
  CHECK(bound(routed("mesh:8x8", Routing::o1turn), Pattern::transpose) == Approx(2.0 / 7));
  CHECK(bound(routed("mesh:8x8", Routing::valiant), Pattern::transpose) == Approx(0.25));
  CHECK(bound(routed("mesh:8x8", Routing::adaptive), Pattern::transpose) == Approx(0.5));
  CHECK(bound(routed("torus:16"), Pattern::tornado) == Approx(1.0 / 7));
  CHECK(bound(routed("mesh:4x4"), Pattern::hotspot) == Approx(1 / (0.9 + 0.1 * 16)));
  CHECK(bound({.link_cycles_per_flit = 4}, Pattern::uniform) == Approx(0.25));
}

TEST_CASE("a source creates packets independently in each cycle at the given load") {
  constexpr Cycles kCycles = 100'000;
  const NetworkConfig network{.topology = Topology::mesh({1}), .packet_flits = 1};
  for (const double load : {0.0, 0.01, 0.5, 1.0}) {
    SyntheticTraffic traffic{network, {network.topology, Pattern::uniform}, load};
    std::vector<NodeId> sources;
    double back_to_back = 0;
    for (Cycles now = 0; now < kCycles;) {
      const Cycles next = traffic.create(now, sources);
      back_to_back += next == now + 1 ? 1 : 0;
      now = next;
    }
    const auto near = [](double mean) { return Approx(mean).margin(5 * std::sqrt(mean)); };
    CHECK(static_cast<double>(traffic.queue(NodeId{}).created) == near(load * kCycles));
    CHECK(back_to_back == near(load * load * kCycles));
  }
}

TEST_CASE("a packet keeps its creation time however long it queues") {
  struct Recorder : SyntheticTraffic {
    using SyntheticTraffic::SyntheticTraffic;
    void arrived(const Journey& journey, Cycles /*now*/) override {
      created.push_back(journey.created);
    }
    std::vector<Cycles> created;
  };
  const auto creation_times = [](Cycles between_takes) {
    const NetworkConfig network{.topology = Topology::mesh({1}), .packet_flits = 1};
    Recorder traffic{network, {network.topology, Pattern::uniform}, 0.2};
    std::vector<NodeId> sources;
    for (Cycles now = 0; traffic.created.size() < 300; now += between_takes) {
      traffic.create(now, sources);
      if (const auto packet = traffic.take(NodeId{}, now)) {
        traffic.receive(NodeId{}, {.empty = true, .ends_transfer = true, .key = packet->key}, {},
                        now);
      }
    }
    return traffic.created;
  };
  CHECK(creation_times(1) == creation_times(4));
  CHECK(creation_times(1) == creation_times(50));
}

TEST_CASE("the scoreboard lets packets overtake and interleave") {
  Scoreboard scoreboard{{.packet_flits = 3}};
  std::vector<Sent> sent;
  for (Cycles i = 0; i < Cycles{3} * TrafficSource::kKeys; ++i)
    sent.emplace_back(scoreboard, 2, 7, i);
  for (const Sent& packet : sent) REQUIRE_FALSE(packet.deliver(0));
  for (Cycles i = sent.size(); i-- > 0;)
    REQUIRE(sent[i].deliver(1).value_or(Journey{}).created == i);
  scoreboard.require_all_arrived();
}

TEST_CASE("the scoreboard catches every kind of wrong delivery") {
  const int flits = GENERATE(1, 2);
  Scoreboard scoreboard{{.packet_flits = flits}};
  Sent packet{scoreboard, 2, 7};
  SECTION("lost") {
    CHECK_THROWS_WITH(scoreboard.require_all_arrived(), ContainsSubstring("node 2 sent to node 7"));
  }
  SECTION("twice") {
    CHECK(packet.deliver());
    CHECK_THROWS_WITH(packet.deliver(), ContainsSubstring("has arrived before"));
  }
  SECTION("to another node") {
    packet.node = node_at(6);
    CHECK_THROWS_WITH(packet.deliver(), ContainsSubstring("for another node"));
  }
  SECTION("from another node") {
    packet.source = GENERATE(3U, 16U);
    CHECK_THROWS_WITH(packet.deliver(), ContainsSubstring("node 7 received"));
  }
  SECTION("with another payload") {
    packet.payload.resize(8);
    packet.payload.back() ^= std::byte{1};
    CHECK_THROWS_WITH(packet.deliver(), ContainsSubstring("not the next flit"));
  }
}

TEST_CASE("the scoreboard catches a flit that is skipped or repeated") {
  Scoreboard scoreboard{{.packet_flits = 4}};
  const Sent packet{scoreboard, 2, 7};
  CHECK_FALSE(packet.deliver(0));
  CHECK_THROWS_WITH(packet.deliver(GENERATE(0U, 2U)), ContainsSubstring("not the next flit"));
}

TEST_CASE("percentiles are exact for short times and close for long ones") {
  Histogram times;
  for (Cycles value = 1; value <= 200; ++value) times.add(value);
  CHECK(times.mean() == 100.5);
  CHECK(times.percentile(50) == 100);
  CHECK(times.percentile(99) == 198);

  for (const Cycles value : {65'535ULL, 65'536ULL, 131'073ULL, 999'999'999'999ULL}) {
    times.add(value);
    CHECK(times.max() == value);
    CHECK(value - times.percentile(100) <= value >> 15);
  }
}

}  // namespace wormfold::test
