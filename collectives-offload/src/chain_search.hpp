#pragma once

#include <optional>
#include <span>
#include <vector>

#include "router_graph.hpp"
#include "wormfold/topology.hpp"

namespace wormfold::planning {

using Leg = std::vector<Hop>;

/// The way from each member to the next. A member takes one unit of its router's room, and so does
/// each leg that passes through. The busiest link or engine sets the chain's rate, so that load is
/// kept low.
std::optional<std::vector<Leg>> find_chain(const Topology& topology, const RouterGraph& graph,
                                           std::span<const int> members);

}  // namespace wormfold::planning
