// The formulas of docs/traffic.md, for every pair of nodes.
#include <algorithm>

#include "networks.hpp"
#include "support/catch.hpp"

namespace wormfold::test {
namespace {

Cycles formula(const NetworkConfig& network, int links) {
  const int behind_head = network.longest_packet() - 1;
  const int hop = network.link_latency + network.link_cycles_per_flit;
  const int pace = network.link_cycles_per_flit;
  if (network.switching == Switching::store_and_forward) {
    return links * (hop + behind_head * pace) + 2 * behind_head + 3;
  }
  if (links == 0) return behind_head + 3;
  const int stall = std::max(0, 2 * hop - network.vc_depth * pace);
  return links * hop + behind_head * pace + behind_head / network.vc_depth * stall + 3;
}

/// One packet between each pair of nodes, long after the one before.
class EveryPair : public TrafficSource {
 public:
  explicit EveryPair(const NetworkConfig& network) : network_{network}, scoreboard_{network} {}

  Cycles create(Cycles now, std::vector<NodeId>& sources) override {
    const std::size_t nodes = network_.topology.size();
    const std::size_t pair = now / kGap;
    waiting_ = Journey{node_at(pair / nodes), node_at(pair % nodes), now};
    sources.push_back(waiting_->source);
    return pair + 1 < nodes * nodes ? now + kGap : kNever;
  }

  std::optional<Packet> take(NodeId /*source*/, Cycles /*now*/) override {
    if (!waiting_) return std::nullopt;
    return scoreboard_.send(*std::exchange(waiting_, std::nullopt));
  }

  void receive(NodeId node, const hw::Placement& placement, std::span<const std::byte> flit,
               Cycles now) override {
    const auto journey = scoreboard_.receive(node, placement, flit);
    if (!journey) return;
    CAPTURE(journey->source, node);
    REQUIRE(now - journey->created ==
            formula(network_, network_.topology.distance(journey->source, node)));
    ++arrivals_;
  }

  [[nodiscard]] std::size_t arrivals() const { return arrivals_; }

 private:
  static constexpr Cycles kGap = 10'000;

  const NetworkConfig& network_;
  Scoreboard scoreboard_;
  std::optional<Journey> waiting_;
  std::size_t arrivals_ = 0;
};

void check_every_pair(NetworkConfig network, const std::vector<int>& lengths) {
  for (const auto& [latency, pace] : {std::pair{0, 1}, {1, 1}, {5, 1}, {0, 3}, {7, 2}}) {
    for (const int flits : lengths) {
      CAPTURE(network.topology.name(), name_of(network.routing), latency, pace, flits);
      network.link_latency = latency;
      network.link_cycles_per_flit = pace;
      network.packet_flits = flits;
      EveryPair pairs{network};
      run_traffic(network, pairs);
      CHECK(pairs.arrivals() == network.topology.size() * network.topology.size());
    }
  }
}

}  // namespace

TEST_CASE("zero-load latency equals the formula with wormhole switching") {
  for (const auto* shape : {"mesh:5x3", "torus:4x5", "hypercube:4"}) {
    check_every_pair(routed(shape), {1, 2, 4, 5, 14});
  }
  check_every_pair(shallow("mesh:2x3x2"), {1, 2, 3, 8});
}

TEST_CASE("zero-load latency equals the formula with every minimal routing") {
  for (const Routing routing : {Routing::o1turn, Routing::adaptive}) {
    for (const auto* shape : {"mesh:4x3", "torus:4x3", "hypercube:3"}) {
      check_every_pair(routed(shape, routing), {1, 6});
    }
  }
}

TEST_CASE("zero-load latency equals the formula with cut-through switching") {
  check_every_pair(deep_cut_through("mesh:4x3"), {1, 2, 9, 64});
  check_every_pair(deep_cut_through("torus:5x2"), {4});
}

TEST_CASE("zero-load latency equals the formula with store-and-forward switching") {
  check_every_pair(wide_store_and_forward("mesh:4x3"), {1, 2, 5, 9});
  check_every_pair(wide_store_and_forward("torus:5x2"), {4});
}

}  // namespace wormfold::test
