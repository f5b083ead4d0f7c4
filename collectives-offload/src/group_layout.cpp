#include "group_layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <unordered_map>

#include "wormfold/embedding.hpp"
#include "wormfold/errors.hpp"

namespace wormfold {

GroupLayout::GroupLayout(Topology network, std::vector<NodeId> members)
    : topology{std::move(network)},
      nodes{std::move(members)},
      rank_at(topology.size(), kNobody),
      ring_position(nodes.size()) {
  if (nodes.empty()) throw BadInput{"a group needs at least one node"};
  for (int rank = 0; rank < size(); ++rank) {
    const std::size_t node = index(nodes[rank]);
    if (node >= topology.size()) {
      throw BadInput{fmt::format("node {} is outside {}, whose nodes are 0 to {}", node,
                                 topology.name(), topology.size() - 1)};
    }
    if (rank_at[node] != kNobody) {
      throw BadInput{fmt::format("node {} is given to ranks {} and {}; a node holds one rank", node,
                                 rank_at[node], rank)};
    }
    rank_at[node] = rank;
  }
  for (const NodeId node : embedded_ring(topology)) {
    const int rank = rank_at[index(node)];
    if (rank == kNobody) continue;
    ring_position[rank] = static_cast<int>(ring.size());
    ring.push_back(rank);
  }
  for (int dim = 0; dim < topology.dims(); ++dim) {
    std::set<int> used;
    for (const NodeId node : nodes) used.insert(topology.coordinate(node, dim));
    coordinates.emplace_back(used.begin(), used.end());
  }
}

bool GroupLayout::is_grid() const {
  std::size_t combinations = 1;
  for (const auto& used : coordinates) combinations *= used.size();
  return combinations == nodes.size();
}

int GroupLayout::eccentricity(int rank) const {
  return remember("eccentricity", rank, [&] {
    int farthest = 0;
    for (const NodeId node : nodes) {
      farthest = std::max(farthest, topology.distance(nodes[rank], node));
    }
    return farthest;
  });
}

int GroupLayout::diameter() const {
  return remember("diameter", 0, [&] {
    int limit = 0;
    for (const int radix : topology.radices()) {
      limit += topology.kind() == Topology::Kind::torus ? radix / 2 : radix - 1;
    }
    int farthest = 0;
    for (int rank = 0; rank < size() && farthest < limit; ++rank) {
      farthest = std::max(farthest, eccentricity(rank));
    }
    return farthest;
  });
}

Traffic GroupLayout::traffic(std::string_view name, int number,
                             const std::function<int(int)>& partner) const {
  return remember(name, number, [&] {
    Traffic traffic{.hops = 0, .mean_hops = 0};
    int messages = 0;
    std::unordered_map<std::size_t, double> on_link;
    for (int rank = 0; rank < size(); ++rank) {
      const int to = partner(rank);
      if (to == kNobody || to == rank) continue;
      traffic.both_ways = traffic.both_ways || partner(to) != kNobody;
      const auto route = topology.route(nodes[rank], nodes[to]);
      const auto hops = static_cast<double>(route.size() - 1);
      traffic.hops = std::max(traffic.hops, hops);
      traffic.mean_hops += (hops - traffic.mean_hops) / ++messages;
      for (std::size_t hop = 1; hop < route.size(); ++hop) {
        const std::size_t link = index(route[hop - 1]) * topology.size() + index(route[hop]);
        traffic.sharing = std::max(traffic.sharing, ++on_link[link]);
      }
    }
    return traffic;
  });
}

Traffic GroupLayout::rotation(int offset) const {
  const int up = wrap(offset, size());
  return traffic("rotation", up, [&](int rank) { return (rank + up) % size(); });
}

Traffic GroupLayout::ring_traffic() const {
  return traffic("ring", 0, [&](int rank) { return ring[(ring_position[rank] + 1) % size()]; });
}

}  // namespace wormfold
