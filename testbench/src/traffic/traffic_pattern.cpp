#include "wormfold/traffic_pattern.hpp"

#include <fmt/core.h>

#include <bit>

#include "wormfold/errors.hpp"
#include "wormfold/names.hpp"

namespace wormfold {
namespace {

NodeId step_in_every_dimension(const Topology& topology, Pattern pattern, NodeId node) {
  for (int dim = 0; dim < topology.dims(); ++dim) {
    const int radix = topology.radices()[dim];
    const int step = pattern == Pattern::tornado ? (radix + 1) / 2 - 1 : 1;
    node = topology.with_coordinate(node, dim, (topology.coordinate(node, dim) + step) % radix);
  }
  return node;
}

int bits_of_node_numbers(const Topology& topology, Pattern pattern) {
  const int bits = std::countr_zero(topology.size());
  const bool swaps_halves = pattern == Pattern::transpose;
  if (std::has_single_bit(topology.size()) && (!swaps_halves || bits % 2 == 0)) return bits;
  throw BadInput{fmt::format(
      "{} works on the bits of node numbers, so it needs a power of {} nodes, but {} has {}; "
      "uniform, tornado, neighbor and hotspot fit any topology",
      name_of(pattern), swaps_halves ? "four" : "two", topology.name(), topology.size())};
}

NodeId partner(const Topology& topology, Pattern pattern, NodeId node) {
  if (pattern == Pattern::tornado || pattern == Pattern::neighbor) {
    return step_in_every_dimension(topology, pattern, node);
  }
  const int bits = bits_of_node_numbers(topology, pattern);
  if (pattern == Pattern::bitcomp) return node_at(topology.size() - 1 - index(node));

  const int rotation = pattern == Pattern::transpose ? bits / 2 : 1;
  std::size_t moved = 0;
  for (int bit = 0; bit < bits; ++bit) {
    const int to = pattern == Pattern::bitrev ? bits - 1 - bit : (bit + rotation) % bits;
    moved |= (index(node) >> bit & 1U) << to;
  }
  return node_at(moved);
}

void check(const Hotspots& hotspots, const Topology& topology) {
  if (hotspots.nodes.empty() || !(hotspots.fraction >= 0 && hotspots.fraction <= 1)) {
    throw BadInput{"hotspot traffic needs at least one hot node, and a fraction from 0 to 1"};
  }
  for (const NodeId node : hotspots.nodes) {
    if (index(node) < topology.size()) continue;
    throw BadInput{fmt::format("the hot spot {} is outside {}, whose nodes are 0 to {}",
                               index(node), topology.name(), topology.size() - 1)};
  }
}

}  // namespace

Destinations::Destinations(const Topology& topology, Pattern pattern, const Hotspots& hotspots)
    : nodes_{topology.size()} {
  if (pattern == Pattern::uniform) {
    uniform_share_ = 1;
    targets_.emplace_back();
  } else if (pattern == Pattern::hotspot) {
    check(hotspots, topology);
    uniform_share_ = 1 - hotspots.fraction;
    targets_.push_back(hotspots.nodes);
  } else {
    for (std::size_t n = 0; n < nodes_; ++n) {
      targets_.push_back({partner(topology, pattern, node_at(n))});
    }
  }
}

NodeId Destinations::draw(NodeId source, Random& random) const {
  const auto& choices = targets(source);
  if (is_permutation()) return choices.front();
  if (choices.empty() || random.fraction() < uniform_share_) return node_at(random.below(nodes_));
  return choices[random.below(choices.size())];
}

}  // namespace wormfold
