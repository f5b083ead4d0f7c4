// Spanning trees over ranks, and what flows down and up them.
#pragma once

#include <vector>

#include "algorithms/segments.hpp"
#include "group_layout.hpp"
#include "wormfold/schedule_builder.hpp"

namespace wormfold {

/// One rank's place in a tree.
struct TreeLinks {
  int parent = GroupLayout::kNobody;
  /// The one whose subtree takes longest comes first.
  std::vector<int> children;
};

/// The ranks from `first` up to `end`, under `leader`.
struct Subtree {
  int leader;
  int first;
  int end;
};

/// A binomial tree that halves the range of ranks at each level. Whatever the root, each subtree is
/// a range, so operands stay in rank order and blocks stay together.
struct BinomialPlace {
  BinomialPlace(int ranks, int root, int rank);
  [[nodiscard]] TreeLinks links() const;

  int parent = GroupLayout::kNobody;
  Subtree own;
  /// The rounds of a broadcast before this rank sends.
  int first_round = 0;
  /// The largest first.
  std::vector<Subtree> children;
};

/// The slowest way from the root to a leaf of a tree, for one direction and one length of message.
Estimate binomial_broadcast_cost(const CostModel& model, int root, double bytes);
Estimate binomial_reduce_cost(const CostModel& model, int root, double bytes);
/// Up to rank 0 and down again.
Estimate binomial_signals_cost(const CostModel& model);
Estimate binomial_scatter_cost(const CostModel& model, int root, double block);
Estimate binomial_gather_cost(const CostModel& model, int root, double block);

/// A rank's parent is the first rank on its route to the root. In a whole mesh, torus or hypercube
/// that is a neighbor, and the tree covers one dimension after another.
TreeLinks neighbor_tree(const Group& group, int root, int rank);
struct NeighborTreeShape {
  /// Sends on the slowest way down, if each parent serves one child at a time.
  int rounds = 0;
  int depth = 0;
  /// Links on the longest way down.
  int hops = 0;
};
NeighborTreeShape neighbor_tree_shape(const Group& group, int root);
Estimate neighbor_reduce_cost(const CostModel& model, int root, double bytes);

/// The embedded ring, cut open before the root.
TreeLinks ring_chain(const Group& group, int root, int rank);
Segmented plan_ring_chain(const CostModel& model, double bytes, bool combines);

/// Fills `data` from the parent and passes it on; the root has it already.
void broadcast_down(ScheduleBuilder& s, const TreeLinks& tree, const Region& data,
                    int segments = 1);
/// Combines the inputs, the last child's first, into `result` at the root. A child of lower rank
/// goes on the left.
void reduce_up(ScheduleBuilder& s, const TreeLinks& tree, const Region& result, int segments = 1);

}  // namespace wormfold
