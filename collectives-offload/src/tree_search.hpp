#pragma once

#include <optional>
#include <span>
#include <vector>

#include "router_graph.hpp"

namespace wormfold::planning {

/// Each router has at most two children, and every leaf is a member.
struct Tree {
  int top = kNone;
  int depth = 0;
  /// Each router's link to its parent.
  std::vector<Hop> uplinks;
};

/// A shallow tree over `members`, through routers that have room. It stays among the members
/// unless leaving them saves several hops, so that disjoint groups keep out of each other's way.
std::optional<Tree> find_tree(const RouterGraph& graph, std::span<const int> members);

}  // namespace wormfold::planning
