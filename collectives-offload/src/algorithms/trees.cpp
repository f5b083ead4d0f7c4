#include "algorithms/trees.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <memory>

#include "algorithms/blocks.hpp"

namespace wormfold {
namespace {

constexpr int kNobody = GroupLayout::kNobody;

int top_half(int ranks) {
  return static_cast<int>(std::bit_ceil(static_cast<unsigned>(ranks))) / 2;
}

/// Halves a subtree at `first + half`. Returns the part that its leader keeps, and the part that it
/// hands to a child. On a hypercube that child is a neighbor.
std::pair<Subtree, Subtree> split(const Subtree& whole, int half) {
  const int middle = whole.first + half;
  const int mirror = whole.leader ^ half;
  const Subtree lower{whole.leader, whole.first, middle};
  const Subtree upper{whole.leader, middle, whole.end};
  if (whole.leader >= middle) return {upper, {mirror, lower.first, lower.end}};
  // An incomplete half is shallowest under its first rank.
  return {lower, {middle + half == whole.end ? mirror : middle, upper.first, upper.end}};
}

/// The messages on the way from the root to the last rank that a broadcast reaches: in each round,
/// the largest subtree that is left splits.
struct BinomialRound {
  Traffic traffic;
  /// Whether the way goes on at the child, or stays with the parent.
  bool descends;
  /// Ranks in the child's subtree.
  int ranks;
};

enum class Flow { down, up };

/// The most messages on one link, in the round in which a complete subtree splits at `half`. An
/// incomplete one has fewer rounds, and takes them as early as it can.
double binomial_sharing(const Group& group, int root, int half, Flow flow) {
  const int round = std::countr_zero(static_cast<unsigned>(top_half(group.size()) / half));
  const auto partner = [&](int rank) {
    const BinomialPlace place{group.size(), root, rank};
    if (flow == Flow::up) {
      return top_half(place.own.end - place.own.first) == half / 2 ? place.parent : kNobody;
    }
    const int turn = round - place.first_round;
    return turn >= 0 && turn < std::ssize(place.children) ? place.children[turn].leader : kNobody;
  };
  const int number = root * group.size() + half;
  return group.layout()
      .traffic(flow == Flow::up ? "tree up" : "tree down", number, partner)
      .sharing;
}

std::vector<BinomialRound> binomial_rounds(const Group& group, int root, Flow flow) {
  std::vector<BinomialRound> rounds;
  Subtree tree{root, 0, group.size()};
  for (int half = top_half(group.size()); half > 0; half /= 2) {
    const auto [kept, given] = split(tree, half);
    const bool descends = given.end - given.first >= kept.end - kept.first;
    const Traffic traffic{1.0 * group.distance(kept.leader, given.leader),
                          binomial_sharing(group, root, half, flow)};
    rounds.push_back({traffic, descends, given.end - given.first});
    tree = descends ? given : kept;
  }
  return rounds;
}

/// Each message holds `bytes`, and a `block` for each rank below it.
Estimate cost_down(const CostModel& model, int root, double bytes, double block) {
  Estimate total;
  if (bytes + block == 0) return total;
  for (const BinomialRound& round : binomial_rounds(model.group, root, Flow::down)) {
    const double length = bytes + block * round.ranks;
    total += round.descends
                 ? model.message(length, round.traffic)
                 : Estimate{model.turn(length, round.traffic), round.traffic.contended()};
  }
  return total;
}

/// Until a subtree's leader has all of its blocks. Messages that overlap take turns at its port.
Estimate gathering(const CostModel& model, int root, Subtree tree, double block) {
  std::vector<std::pair<double, double>> starts_and_lengths;
  Estimate total;
  for (int half = top_half(tree.end - tree.first); half > 0; half /= 2) {
    if (tree.first + half >= tree.end) continue;
    const auto [kept, given] = split(tree, half);
    const int ranks = given.end - given.first;
    const double bytes = block * ranks;
    const auto sends_at = static_cast<int>(std::bit_ceil(static_cast<unsigned>(ranks)));
    const Traffic traffic{1.0 * model.group.distance(kept.leader, given.leader),
                          binomial_sharing(model.group, root, sends_at, Flow::up)};
    const Estimate arrived = gathering(model, root, given, block) + model.message(bytes, traffic);
    total = {std::max(total.cycles, arrived.cycles), total.contended || arrived.contended};
    starts_and_lengths.emplace_back(arrived.cycles - model.stream(bytes, traffic),
                                    model.port(bytes));
    tree = kept;
  }
  std::ranges::sort(starts_and_lengths);
  double port_free = 0;
  for (const auto& [start, length] : starts_and_lengths) {
    port_free = std::max(port_free, start) + length;
  }
  return {std::max(total.cycles, port_free), total.contended};
}

struct NeighborTree {
  int root = kNobody;
  std::vector<TreeLinks> links;
  NeighborTreeShape shape;
  /// Every child before its parent.
  std::vector<int> upward;
};

NeighborTree make_neighbor_tree(const Group& group, int root) {
  const GroupLayout& layout = group.layout();
  NeighborTree tree{root, std::vector<TreeLinks>(group.size())};
  std::vector<std::pair<int, int>> farthest_first;
  farthest_first.reserve(group.size());
  for (int rank = 0; rank < group.size(); ++rank) {
    farthest_first.emplace_back(-group.distance(rank, root), rank);
  }
  std::ranges::sort(farthest_first);

  std::vector<NeighborTreeShape> below(group.size());
  for (const auto& entry : farthest_first) {
    const int rank = entry.second;
    tree.upward.push_back(rank);
    auto& children = tree.links[rank].children;
    std::ranges::stable_sort(children,
                             [&](int a, int b) { return below[a].rounds > below[b].rounds; });
    int turn = 0;
    for (const int child : children) {
      below[rank] = {std::max(below[rank].rounds, ++turn + below[child].rounds),
                     std::max(below[rank].depth, 1 + below[child].depth)};
    }
    if (rank == root) break;
    const auto route = layout.topology.route(layout.nodes[rank], layout.nodes[root]);
    const auto member = std::find_if(route.begin() + 1, route.end(), [&](NodeId node) {
      return layout.rank_at[index(node)] != kNobody;
    });
    tree.links[rank].parent = layout.rank_at[index(*member)];
    tree.links[tree.links[rank].parent].children.push_back(rank);
  }
  tree.shape = below[root];
  tree.shape.hops = -farthest_first.front().first;
  return tree;
}

std::shared_ptr<const NeighborTree> latest_neighbor_tree(const Group& group, int root) {
  // Ranks may be in calls with different roots, but a tree for every root would take O(p^2) memory.
  constexpr int kKept = 61;
  using Latest = std::shared_ptr<const NeighborTree>;
  Latest& latest = group.layout().remember("neighbor tree", root % kKept, [] { return Latest{}; });
  Latest tree = std::atomic_load(&latest);
  if (!tree || tree->root != root) {
    tree = std::make_shared<const NeighborTree>(make_neighbor_tree(group, root));
    std::atomic_store(&latest, tree);
  }
  return tree;
}

}  // namespace

BinomialPlace::BinomialPlace(int ranks, int root, int rank) : own{root, 0, ranks} {
  Subtree tree = own;
  int round = 0;
  for (int half = top_half(ranks); half > 0; half /= 2) {
    if (tree.first + half >= tree.end) continue;
    const auto [kept, given] = split(tree, half);
    ++round;
    if (rank == kept.leader) children.push_back(given);
    if (rank == given.leader) {
      parent = kept.leader;
      own = given;
      first_round = round;
    }
    tree = rank >= given.first && rank < given.end ? given : kept;
  }
}

TreeLinks BinomialPlace::links() const {
  TreeLinks tree{parent};
  for (const Subtree& child : children) tree.children.push_back(child.leader);
  return tree;
}

Estimate binomial_broadcast_cost(const CostModel& model, int root, double bytes) {
  return cost_down(model, root, bytes, 0);
}

Estimate binomial_scatter_cost(const CostModel& model, int root, double block) {
  return cost_down(model, root, 0, block);
}

Estimate binomial_reduce_cost(const CostModel& model, int root, double bytes) {
  Estimate total;
  int half = top_half(model.group.size());
  for (const BinomialRound& round : binomial_rounds(model.group, root, Flow::up)) {
    // A smaller subtree has sent by the time that its parent is ready, but through the same port.
    // That shows if the message is long, or comes together with the parent's last.
    if (round.descends) {
      total += model.message(bytes, round.traffic);
    } else if (model.stream(bytes) > model.t.startup || 4 * round.ranks > half) {
      total += {model.stream(bytes), true};
    }
    total.cycles += model.combining(bytes);
    half /= 2;
  }
  return total;
}

Estimate binomial_signals_cost(const CostModel& model) {
  Estimate total;
  for (const BinomialRound& round : binomial_rounds(model.group, 0, Flow::down)) {
    total += round.descends ? 2 * model.signal(round.traffic) : Estimate{model.period(0)};
  }
  return total;
}

Estimate binomial_gather_cost(const CostModel& model, int root, double block) {
  return block == 0 ? Estimate{} : gathering(model, root, {root, 0, model.group.size()}, block);
}

TreeLinks neighbor_tree(const Group& group, int root, int rank) {
  return latest_neighbor_tree(group, root)->links[rank];
}

Estimate neighbor_reduce_cost(const CostModel& model, int root, double bytes) {
  if (bytes == 0) return {};
  const auto tree = latest_neighbor_tree(model.group, root);
  const double port = model.port(bytes);
  std::vector<double> done(model.group.size());
  bool contended = false;
  for (const int rank : tree->upward) {
    const auto& children = tree->links[rank].children;
    double port_free = 0;
    for (std::size_t left = children.size(); left > 0; --left) {
      const int child = children[left - 1];
      const Traffic way{1.0 * model.group.distance(child, rank)};
      const double alone = done[child] + model.message(bytes, way).cycles;
      const double start = alone - model.stream(bytes);
      // Two messages that meet at the port hold each other up.
      const double overlap = std::clamp(port_free - start, 0.0, port);
      contended = contended || overlap > 0;
      port_free = std::max(port_free, start) + port;
      done[rank] = std::max({done[rank] + overlap, alone, port_free}) + model.combining(bytes);
    }
  }
  return {done[root], contended};
}

NeighborTreeShape neighbor_tree_shape(const Group& group, int root) {
  return group.layout().remember("neighbor tree's shape", root,
                                 [&] { return latest_neighbor_tree(group, root)->shape; });
}

TreeLinks ring_chain(const Group& group, int root, int rank) {
  const int position = group.ring_position(rank);
  TreeLinks tree;
  if (rank != root) tree.parent = group.ring()[wrap(position - 1, group.size())];
  const int next = group.ring()[wrap(position + 1, group.size())];
  if (next != root) tree.children.push_back(next);
  return tree;
}

Segmented plan_ring_chain(const CostModel& model, double bytes, bool combines) {
  const Traffic traffic = model.group.layout().ring_traffic().in_turn();
  return plan_pipeline(model, bytes, model.group.size() - 1, traffic, combines);
}

void broadcast_down(ScheduleBuilder& s, const TreeLinks& tree, const Region& data, int segments) {
  const Blocks parts = Blocks::even(data, segments, 1);
  for (int part = 0; part < segments; ++part) {
    if (tree.parent != kNobody) s.receive(tree.parent, parts[part]);
    // One at a time, or a later child's pushed bytes would delay the child with the most to do.
    for (const int child : tree.children) {
      segments == 1 ? s.send_next(child, parts[part]) : s.send(child, parts[part]);
    }
  }
}

void reduce_up(ScheduleBuilder& s, const TreeLinks& tree, const Region& result, int segments) {
  const std::size_t bytes = s.input().bytes;
  const bool is_root = tree.parent == kNobody;
  const Blocks own = Blocks::even(s.input(), segments, s.call().element_size());
  const Blocks sum = own.in(is_root ? result : s.scratch(tree.children.empty() ? 0 : bytes));
  // The first child's vector lands in `sum`. The others take turns with two buffers, so that one
  // arrives while another is combined.
  const std::array inboxes{own.in(s.scratch(tree.children.size() > 1 ? bytes : 0)),
                           own.in(s.scratch(tree.children.size() > 2 ? bytes : 0))};
  for (int part = 0; part < segments; ++part) {
    Region so_far = own[part];
    for (std::size_t turn = 0; turn < tree.children.size(); ++turn) {
      const int child = tree.children[tree.children.size() - 1 - turn];
      const Region inbox = (turn == 0 ? sum : inboxes.at((turn - 1) % 2))[part];
      s.receive(child, inbox);
      s.combine(child < s.rank() ? inbox : so_far, child < s.rank() ? so_far : inbox, sum[part]);
      so_far = sum[part];
    }
    if (is_root) {
      s.copy(so_far, sum[part]);
    } else {
      s.send(tree.parent, so_far);
    }
  }
}

}  // namespace wormfold
