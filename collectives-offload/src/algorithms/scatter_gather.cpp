#include <algorithm>

#include "algorithms/families.hpp"
#include "algorithms/trees.hpp"

namespace wormfold {
namespace {

void sequential_scatter(ScheduleBuilder& s) {
  if (s.rank() != s.call().root) return s.receive(s.call().root, s.output());
  const Blocks blocks = Blocks::by_rank(s, s.input());
  s.copy(blocks[s.rank()], s.output());
  for (const int rank : rotated(s.ranks(), s.rank())) {
    if (rank != s.rank()) s.send(rank, blocks[rank]);
  }
}

void sequential_gather(ScheduleBuilder& s) {
  if (s.rank() != s.call().root) return s.send(s.call().root, s.input());
  const Blocks blocks = Blocks::by_rank(s, s.output());
  s.copy(s.input(), blocks[s.rank()]);
  for (const int rank : rotated(s.ranks(), s.rank())) {
    if (rank != s.rank()) s.receive(rank, blocks[rank]);
  }
}

/// Blocks numbered by rank, of which only this rank's subtree exists: in `at_root`, or in scratch.
Blocks subtree_blocks(ScheduleBuilder& s, const Subtree& own, const Region& at_root) {
  if (s.rank() == s.call().root) return Blocks::by_rank(s, at_root);
  const std::size_t block = s.call().block_bytes(0);
  Region all = s.scratch(block * (own.end - own.first));
  // This may wrap below zero, and comes back in every block that exists.
  all.offset -= block * own.first;
  all.bytes = block * s.ranks();
  return Blocks::by_rank(s, all);
}

void scatter_down_tree(ScheduleBuilder& s) {
  const BinomialPlace place{s.ranks(), s.call().root, s.rank()};
  const Blocks blocks = subtree_blocks(s, place.own, s.input());
  binomial_scatter(s, blocks);
  s.copy(blocks[s.rank()], s.output());
}

void gather_up_tree(ScheduleBuilder& s) {
  const BinomialPlace place{s.ranks(), s.call().root, s.rank()};
  const Blocks blocks = subtree_blocks(s, place.own, s.output());
  s.copy(s.input(), blocks[s.rank()]);
  for (const Subtree& child : place.children) {
    s.receive(child.leader, blocks.range(child.first, child.end));
  }
  if (s.rank() != s.call().root) s.send(place.parent, blocks.range(place.own.first, place.own.end));
}

Estimate sequential_receive_cost(const CostModel& model, const Call& call) {
  const double bytes = mean_bytes(model, call);
  if (model.group.size() == 1 || bytes == 0) return {};
  return model.message(bytes) + crowding_cost(model, call.root, bytes);
}

Estimate scatter_tree_cost(const CostModel& model, const Call& call) {
  return binomial_scatter_cost(model, call.root, most_bytes(call));
}

Estimate gather_tree_cost(const CostModel& model, const Call& call) {
  return binomial_gather_cost(model, call.root, most_bytes(call));
}

}  // namespace

void binomial_scatter(ScheduleBuilder& s, const Blocks& all) {
  const BinomialPlace place{s.ranks(), s.call().root, s.rank()};
  if (s.rank() != s.call().root) s.receive(place.parent, all.range(place.own.first, place.own.end));
  for (const Subtree& child : place.children) {
    s.send_next(child.leader, all.range(child.first, child.end));
  }
}

Estimate crowding_cost(const CostModel& model, int root, double bytes) {
  const int others = model.group.size() - 1;
  const Traffic inward =
      model.group.layout().traffic("to the root", root, [&](int) { return root; });
  const double all =
      std::max(others * model.port(bytes), model.stream(bytes, {.sharing = inward.sharing}));
  return {all - model.stream(bytes), others > 1};
}

Estimate sequential_send_cost(const CostModel& model, const Call& call) {
  const double bytes = mean_bytes(model, call);
  const int ranks = model.group.size();
  if (ranks == 1 || bytes == 0) return {};
  const Traffic last{.hops = 1.0 * model.group.distance(call.root, wrap(call.root - 1, ranks))};
  return model.message(bytes, last) + Estimate{(ranks - 2) * model.period(bytes)};
}

std::vector<Algorithm> scatter_gather_algorithms() {
  using enum Collective;
  constexpr const char* kTreeFormula = "log p T(0) + (p - 1) m t_w";
  return {
      {"binomial", scatter, scatter_down_tree, unless_equal_blocks, scatter_tree_cost,
       kTreeFormula},
      {"sequential",
       scatter,
       sequential_scatter,
       {},
       sequential_send_cost,
       "T(m) + (p - 2) max(t_s, m t_w)"},
      {"binomial", gather, gather_up_tree, unless_equal_blocks, gather_tree_cost, kTreeFormula},
      {"sequential",
       gather,
       sequential_gather,
       {},
       sequential_receive_cost,
       "T(m) + (p - 2) m t_w"},
  };
}

}  // namespace wormfold
