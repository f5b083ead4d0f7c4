#include <algorithm>
#include <cmath>
#include <numeric>

#include "group_layout.hpp"
#include "wormfold/cost_model.hpp"

namespace wormfold {
namespace {

using enum Collective;

/// The bytes that must leave and enter the busiest host.
struct PortLoad {
  std::size_t out = 0;
  std::size_t in = 0;
};

std::size_t smallest_block_of(const Call& call) {
  if (call.collective == barrier) return 0;
  return (call.counts.empty() ? call.count : std::ranges::min(call.counts)) * call.element_size();
}

PortLoad busiest_port(const Call& call, int ranks) {
  const std::size_t smallest_block = smallest_block_of(call);
  const auto all_but = [&](std::size_t own) { return call.block_offset(ranks) - own; };
  switch (call.collective) {
    case barrier:
      return {};
    case broadcast:
    case reduce:
    case scan:
    case exscan:
      return {.out = smallest_block};
    case scatter:
    case gather:
      return {.out = all_but(call.block_bytes(call.root))};
    case allgather:
    case reduce_scatter:
      return {all_but(smallest_block), smallest_block};
    case alltoall:
      // With per-rank counts, one rank's call says what it sends, but not which block it keeps.
      if (!call.counts.empty()) {
        return {.out = all_but(std::ranges::max(call.counts) * call.element_size())};
      }
      return {all_but(smallest_block), all_but(smallest_block)};
    default:
      return {smallest_block, smallest_block};
  }
}

/// Of all planes across the network, the most blocks of an alltoall that one link must carry.
double alltoall_blocks_per_link(const GroupLayout& layout) {
  const Topology& topology = layout.topology;
  double most = 0;
  for (int dim = 0; dim < topology.dims(); ++dim) {
    const int side = topology.radices()[dim];
    const std::size_t lines = topology.size() / side;
    const std::size_t links = topology.kind() == Topology::Kind::torus ? 2 * lines : lines;
    std::vector<double> at(side);
    for (const NodeId node : layout.nodes) ++at[topology.coordinate(node, dim)];
    std::partial_sum(at.begin(), at.end(), at.begin());
    for (const double below : at) {
      most = std::max(most, below * (layout.size() - below) / static_cast<double>(links));
    }
  }
  return most;
}

double longest_way(const GroupLayout& layout, const Call& call) {
  // Blocks that differ may be empty, so that only one link is certain.
  if (!call.counts.empty() && std::ranges::min(call.counts) == 0) return 1;
  if (call.collective == shift) return layout.rotation(call.shift).hops;
  return call.has_root() ? layout.eccentricity(call.root) : layout.diameter();
}

}  // namespace

Cycles lower_bound_cycles(const Group& group, const Call& call) {
  const CostModel model{group};
  const GroupLayout& layout = group.layout();
  const NetworkConfig& network = group.machine().network;
  const PortLoad load = busiest_port(call, group.size());
  const double links = longest_way(layout, call);
  if (group.size() == 1 || links == 0 || (call.collective != barrier && load.out == 0)) return 0;

  const auto flits = [&](std::size_t bytes) { return model.flits(static_cast<double>(bytes)); };
  const auto through_a_node = [&](PortLoad bytes) {
    return std::max(flits(bytes.out) + (network.host_full_duplex ? 0 : flits(bytes.in)),
                    flits(bytes.out) / group.topology().ports() * network.link_cycles_per_flit);
  };
  double busiest = through_a_node(load);
  if (call.collective == alltoall && call.counts.empty()) {
    const double bytes =
        alltoall_blocks_per_link(layout) * static_cast<double>(call.block_bytes(0));
    busiest = std::max(busiest, model.flits(bytes) * network.link_cycles_per_flit);
  }
  // Other blocks pass through the busiest place while the farthest one travels.
  const double farthest = links * model.t.hop + through_a_node({.out = smallest_block_of(call)});
  return static_cast<Cycles>(model.t.startup + std::max(farthest, model.t.hop + busiest));
}

}  // namespace wormfold
