#include "wormfold/synthetic_traffic.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "wormfold/errors.hpp"

namespace wormfold {
namespace {

/// The streams below it are the ranks' data and skews.
constexpr std::uint64_t kFirstStream = 2 * Topology::kMaxNodes;
/// Later than any run ends, and early enough to share a word with a node's number.
constexpr Cycles kHorizon = Cycles{1} << 48;

double chance_of_packet(const NetworkConfig& network, double load) {
  network.validate();
  if (load >= 0 && load <= 1) return load / network.longest_packet();
  throw BadInput{fmt::format("the load is {}; it must be 0 to 1 flits per node per cycle", load)};
}

}  // namespace

SyntheticTraffic::SyntheticTraffic(const NetworkConfig& network, Destinations destinations,
                                   double load)
    : destinations_{std::move(destinations)},
      log_of_no_packet_{std::log1p(-chance_of_packet(network, load))},
      scoreboard_{network} {
  for (std::size_t n = 0; n < network.topology.size(); ++n) {
    nodes_.push_back({.gaps = {network.seed, kFirstStream + 2 * n},
                      .destinations = {network.seed, kFirstStream + 2 * n + 1}});
    if (load > 0) schedule(n, 0);
  }
}

// The geometric distribution: one draw for each packet, not one for each cycle.
Cycles SyntheticTraffic::cycles_without_packet(Random& random) const {
  const double cycles = std::log(1 - random.fraction()) / log_of_no_packet_;
  return cycles < kHorizon ? static_cast<Cycles>(cycles) : kHorizon;
}

void SyntheticTraffic::schedule(std::size_t node, Cycles earliest) {
  const Cycles cycle = earliest + cycles_without_packet(nodes_[node].gaps);
  if (cycle < kHorizon) due_.push(cycle * Topology::kMaxNodes + node);
}

Cycles SyntheticTraffic::create(Cycles now, std::vector<NodeId>& sources) {
  while (!due_.empty()) {
    const Cycles cycle = due_.top() / Topology::kMaxNodes;
    if (cycle > now) return cycle;
    const std::size_t n = due_.top() % Topology::kMaxNodes;
    due_.pop();

    Node& node = nodes_[n];
    ++node.queue.created;
    if (node.queue.waiting++ == 0) {
      node.front_created = cycle;
      node.gaps_again = node.gaps;
      sources.push_back(node_at(n));
    }
    schedule(n, cycle + 1);
  }
  return kNever;
}

std::optional<TrafficSource::Packet> SyntheticTraffic::take(NodeId source, Cycles now) {
  Node& node = nodes_[index(source)];
  if (node.queue.waiting == 0) return std::nullopt;
  const Journey journey{source, destinations_.draw(source, node.destinations), node.front_created,
                        now};
  if (--node.queue.waiting > 0) node.front_created += 1 + cycles_without_packet(node.gaps_again);
  return scoreboard_.send(journey);
}

void SyntheticTraffic::receive(NodeId node, const hw::Placement& placement,
                               std::span<const std::byte> flit, Cycles now) {
  if (const auto journey = scoreboard_.receive(node, placement, flit)) arrived(*journey, now);
}

SyntheticTraffic background_traffic(NetworkConfig network, double load) {
  network.packet_flits = std::min(network.longest_packet(), SyntheticTraffic::kUsualPacketFlits);
  return {network, {network.topology, Pattern::uniform}, load};
}

}  // namespace wormfold
