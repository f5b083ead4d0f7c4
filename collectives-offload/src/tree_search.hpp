#pragma once

#include <span>
#include <vector>

#include "router_graph.hpp"
#include "wormfold/topology.hpp"

namespace wormfold::planning {

/// Each router has at most two children, and every leaf is a member.
struct Tree {
  int top = kNone;
  int depth = 0;
  /// Each router's link to its parent.
  std::vector<Hop> uplinks;
};

/// Up to `most` shallow trees over `members` that share no link, through routers that have room.
/// Each stays among the members unless leaving them saves several hops, so that disjoint groups
/// keep out of each other's way.
std::vector<Tree> find_trees(const Topology& topology, const RouterGraph& graph,
                             std::span<const int> members, int most);

}  // namespace wormfold::planning
