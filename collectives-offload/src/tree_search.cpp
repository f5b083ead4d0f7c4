// The shallowest tree of bounded degree is NP-hard to find, so this is rip-up and reroute, as in
// circuit routing. Members join one by one, the farthest first, by the cheapest path that keeps
// them within a depth limit. A path may cut branches off, whose members then join again, and places
// that are fought over get dearer. The limit starts at the lower bound, and rises whenever a share
// of work in proportion to the network has not been enough.
#include "tree_search.hpp"

#include <array>
#include <bit>
#include <optional>
#include <queue>
#include <random>

namespace wormfold::planning {
namespace {

constexpr int kCenterGuesses = 12;
constexpr int kDepthLimits = 16;
constexpr int kHopsWorthSharing = 2;

/// Links from `start` to each router, through routers that have room.
std::vector<int> distances_from(const RouterGraph& graph, int start) {
  std::vector<int> distance(graph.size(), kUnreachable);
  std::vector<int> reached{start};
  distance[start] = 0;
  for (std::size_t i = 0; i < reached.size(); ++i) {
    const int router = reached[i];
    graph.for_each_neighbor(router, [&](int next, int) {
      if (graph.room[next] == 0 || distance[next] != kUnreachable) return;
      distance[next] = distance[router] + 1;
      reached.push_back(next);
    });
  }
  return distance;
}

struct Center {
  int router = kNone;
  int radius = kUnreachable;
  std::vector<int> distance;
};

/// Each guess's farthest member rules out the routers that are far from it too. A few guesses
/// settle it, except where many routers are equally central.
Center find_center(const RouterGraph& graph, std::span<const int> members,
                   const std::vector<bool>& is_member) {
  Center best;
  std::vector<int> least_radius(graph.size());
  int guess = members.front();
  for (int tries = 0; tries < kCenterGuesses && least_radius[guess] < best.radius; ++tries) {
    auto distance = distances_from(graph, guess);
    const int farthest = std::ranges::max(members, {}, [&](int m) { return distance[m]; });
    const int radius = distance[farthest];
    if (radius == kUnreachable) break;
    if (radius < best.radius) best = {guess, radius, std::move(distance)};

    const auto from_farthest = distances_from(graph, farthest);
    const auto merit = [&](int router) {
      return std::tuple{least_radius[router], !is_member[router], -graph.room[router]};
    };
    guess = 0;
    for (int router = 0; router < graph.size(); ++router) {
      least_radius[router] = std::max(least_radius[router], from_farthest[router]);
      if (merit(router) < merit(guess)) guess = router;
    }
  }
  return best;
}

/// No two-child tree over this many members, with one of them this far away, is shallower.
int least_depth(std::size_t members, int radius) {
  return std::max(radius, static_cast<int>(std::bit_width(members)) - 1);
}

class Growth {
 public:
  Growth(const RouterGraph& graph, std::span<const int> members, const std::vector<bool>& is_member,
         Center center)
      : graph_{graph},
        is_member_{is_member},
        center_{std::move(center)},
        limit_{least_depth(members.size(), center_.radius)},
        most_room_{std::ranges::max(graph.room)},
        places_(graph.size()),
        frontier_{graph.size()} {
    places_[center_.router].depth = 0;
    for (const int member : members) waiting_.emplace(center_.distance[member], member);
  }

  std::optional<Tree> run() {
    const int share = 20'000 + 40 * graph_.size();
    for (int round = 1; round <= kDepthLimits; ++round) {
      while (!waiting_.empty() && frontier_.work() < round * share) {
        const int member = waiting_.top().second;
        waiting_.pop();
        if (!in_tree(member)) attach(find_anchor(member));
      }
      if (waiting_.empty()) return result();
      limit_ += 1 << round / 4;
    }
    return std::nullopt;
  }

 private:
  static constexpr int kHopCost = 4;
  static constexpr int kDetourCost = 2;
  static constexpr int kCutCost = 16;

  struct Place {
    int depth = kNone;

    Hop uplink;
    std::array<int, 2> children{kNone, kNone};
    /// Routers in the branch that starts here.
    int size = 0;
    int times_cut = 0;
  };

  [[nodiscard]] bool in_tree(int router) const { return places_[router].depth != kNone; }

  [[nodiscard]] int cut_cost(int router) const {
    return router == kNone ? 0 : kCutCost * (places_[router].size + places_[router].times_cut);
  }

  /// The child that gives way to a new one, or kNone if a place is free.
  [[nodiscard]] int weaker_child(int router) const {
    return std::ranges::min(places_[router].children, {}, [&](int c) { return cut_cost(c); });
  }

  [[nodiscard]] bool can_anchor(int router, int links) const {
    return in_tree(router) && places_[router].depth + links <= limit_;
  }

  int cost_of_entering(int router, int links) {
    const Place& place = places_[router];
    if (can_anchor(router, links)) {
      return kDetourCost * (place.depth - center_.distance[router]) +
             cut_cost(weaker_child(router));
    }
    const int borrowed = is_member_[router] ? 0 : kHopCost + most_room_ - graph_.room[router];
    return kHopCost + borrowed + (in_tree(router) ? cut_cost(router) : 0) + (noise_() & 1);
  }

  /// The router of the tree from which `member` can hang most cheaply. The top always serves.
  int find_anchor(int member) {
    frontier_.start(member);
    for (;;) {
      const int router = frontier_.next();
      const auto here = frontier_.label(router);
      if (can_anchor(router, here.links)) return router;
      graph_.for_each_neighbor(router, [&](int next, int port) {
        const int links = here.links + 1;
        if (links + center_.distance[next] > limit_) return;
        const int detour = center_.distance[next] + 1 - center_.distance[router];
        const int cost = here.cost + kDetourCost * detour + cost_of_entering(next, links);
        frontier_.offer(next, {cost, links, {router, port}}, cost);
      });
    }
  }

  /// Adds the path that the search found, and cuts off what is in its way.
  void attach(int anchor) {
    const auto path = frontier_.path_back_from(anchor);
    std::vector<int> bereft;
    for (const Hop hop : path) {
      if (in_tree(hop.from)) bereft.push_back(cut(hop.from));
    }
    if (const int child = weaker_child(anchor); child != kNone) cut(child);

    int parent = anchor;
    int size = static_cast<int>(path.size());
    add_to_sizes(anchor, size);
    for (const Hop hop : path) {
      Place& place = places_[hop.from];
      place = {places_[parent].depth + 1, hop, {kNone, kNone}, size--, place.times_cut};
      *std::ranges::find(places_[parent].children, kNone) = hop.from;
      parent = hop.from;
    }
    for (int router : bereft) {
      while (is_spare_leaf(router)) router = cut(router);
    }
  }

  [[nodiscard]] int parent_of(int router) const {
    return router == center_.router ? kNone : graph_.across(places_[router].uplink);
  }

  [[nodiscard]] bool is_spare_leaf(int router) const {
    return places_[router].depth > 0 && places_[router].size == 1 && !is_member_[router];
  }

  void add_to_sizes(int router, int change) {
    for (; router != kNone; router = parent_of(router)) places_[router].size += change;
  }

  /// Removes a branch, and returns the router that it hung from.
  int cut(int branch) {
    const int parent = parent_of(branch);
    add_to_sizes(parent, -places_[branch].size);
    *std::ranges::find(places_[parent].children, branch) = kNone;
    ++places_[branch].times_cut;
    for (std::vector<int> rest{branch}; !rest.empty();) {
      const int router = rest.back();
      rest.pop_back();
      places_[router].depth = kNone;
      if (is_member_[router]) waiting_.emplace(center_.distance[router], router);
      for (const int child : places_[router].children) {
        if (child != kNone) rest.push_back(child);
      }
    }
    return parent;
  }

  [[nodiscard]] Tree result() const {
    Tree tree{.top = center_.router};
    // A top outside the group that joins nothing is only a longer way.
    while (!is_member_[tree.top] && weaker_child(tree.top) == kNone) {
      tree.top = std::ranges::max(places_[tree.top].children);
    }
    const int top_depth = places_[tree.top].depth;
    for (const Place& place : places_) {
      if (place.depth > top_depth) tree.uplinks.push_back(place.uplink);
      tree.depth = std::max(tree.depth, place.depth - top_depth);
    }
    return tree;
  }

  const RouterGraph& graph_;
  const std::vector<bool>& is_member_;
  Center center_;
  int limit_;
  int most_room_;
  std::vector<Place> places_;
  /// Members that may be outside the tree, the farthest from the center first.
  std::priority_queue<std::pair<int, int>> waiting_;
  Frontier frontier_;
  std::minstd_rand noise_;
};

/// The top has only two links, so it cannot be a fork that the tree needs all three ways of. Then
/// a router next to it has to do.
std::optional<Tree> grow_near(const Center& center, const RouterGraph& graph,
                              std::span<const int> members, const std::vector<bool>& is_member) {
  auto tree = Growth{graph, members, is_member, center}.run();
  graph.for_each_neighbor(center.router, [&](int next, int) {
    if (tree || graph.room[next] == 0) return;
    tree = Growth{graph, members, is_member, {next, center.radius + 1, distances_from(graph, next)}}
               .run();
  });
  return tree;
}

std::optional<Tree> find_tree(const RouterGraph& graph, std::span<const int> members) {
  std::vector<bool> is_member(graph.size());
  RouterGraph members_only = graph;
  std::ranges::fill(members_only.room, 0);
  for (const int member : members) {
    is_member[member] = true;
    members_only.room[member] = graph.room[member];
  }

  std::optional<Tree> best;
  for (const RouterGraph* within : {&std::as_const(members_only), &graph}) {
    const auto beats_best = [&](int depth) {
      return !best || depth + kHopsWorthSharing < best->depth;
    };
    if (!beats_best(least_depth(members.size(), 0))) break;
    const auto center = find_center(*within, members, is_member);
    if (center.router != kNone && beats_best(least_depth(members.size(), center.radius))) {
      auto tree = grow_near(center, *within, members, is_member);
      if (tree && beats_best(tree->depth)) best = std::move(tree);
    }
    if (members_only.room == graph.room) break;
  }
  return best;
}

void close_link(const Topology& topology, RouterGraph& graph, Hop hop) {
  graph.closed_ports[hop.from] |= 1U << hop.port;
  graph.closed_ports[graph.across(hop)] |= 1U << topology.opposite(hop.port);
}

/// Leaves no link of `tree` to later ones, and less room in its routers.
void occupy(const Topology& topology, RouterGraph& graph, const Tree& tree) {
  --graph.room[tree.top];
  for (const Hop uplink : tree.uplinks) {
    --graph.room[uplink.from];
    close_link(topology, graph, uplink);
  }
}

/// Two trees over a 2-D torus need all its links but two, so a first tree that is free to choose
/// leaves no room for a second. This keeps one of two combs for it: the ring of column 0 is the
/// spine, the other rows are the teeth, and row 0 hangs from the last row.
RouterGraph without_one_comb(const Topology& torus, RouterGraph graph) {
  for (int router = 0; router < graph.size(); ++router) {
    const int x = torus.coordinate(node_at(router), 0);
    const int y = torus.coordinate(node_at(router), 1);
    if (y != 0 && x != torus.radices()[0] - 1) close_link(torus, graph, {router, 0});
    if (x == 0 || y == torus.radices()[1] - 1) close_link(torus, graph, {router, 2});
  }
  return graph;
}

/// The first tree keeps within `for_first`, and the others take what is left of `graph`.
std::vector<Tree> pack(const Topology& topology, const RouterGraph& for_first, RouterGraph graph,
                       std::span<const int> members, int most) {
  std::vector<Tree> trees;
  const auto has_room = [&](int member) { return graph.room[member] > 0; };
  while (std::ssize(trees) < most && std::ranges::all_of(members, has_room)) {
    auto tree = find_tree(trees.empty() ? for_first : graph, members);
    if (!tree) break;
    occupy(topology, graph, *tree);
    trees.push_back(std::move(*tree));
  }
  return trees;
}

}  // namespace

std::vector<Tree> find_trees(const Topology& topology, const RouterGraph& graph,
                             std::span<const int> members, int most) {
  auto trees = pack(topology, graph, graph, members, most);
  const bool is_plane_torus = topology.kind() == Topology::Kind::torus && topology.dims() == 2 &&
                              std::ranges::min(topology.radices()) > 1;
  if (trees.size() == 1 && most > 1 && is_plane_torus) {
    auto combs = pack(topology, without_one_comb(topology, graph), graph, members, most);
    if (combs.size() > 1) trees = std::move(combs);
  }
  std::ranges::stable_sort(trees, {}, &Tree::depth);
  return trees;
}

}  // namespace wormfold::planning
