#include <algorithm>

#include "algorithms/families.hpp"
#include "algorithms/trees.hpp"

namespace wormfold {
namespace {

void dissemination(ScheduleBuilder& s) {
  for (int offset = 1; offset < s.ranks(); offset *= 2) {
    s.signal(wrap(s.rank() + offset, s.ranks()));
    s.await(wrap(s.rank() - offset, s.ranks()));
  }
}

Estimate dissemination_cost(const CostModel& model, const Call& /*call*/) {
  Estimate total;
  for (int offset = 1; offset < model.group.size(); offset *= 2) {
    total += model.signal(model.group.layout().rotation(offset).at_offset(offset));
  }
  return total;
}

void tree(ScheduleBuilder& s) {
  const TreeLinks links = BinomialPlace{s.ranks(), 0, s.rank()}.links();
  std::for_each(links.children.rbegin(), links.children.rend(), [&](int child) { s.await(child); });
  if (links.parent != GroupLayout::kNobody) {
    s.signal(links.parent);
    s.await(links.parent);
  }
  for (const int child : links.children) s.signal(child);
}

Estimate tree_cost(const CostModel& model, const Call& /*call*/) {
  return binomial_signals_cost(model);
}

}  // namespace

std::vector<Algorithm> barrier_algorithms() {
  constexpr auto kBarrier = Collective::barrier;
  return {{"dissemination", kBarrier, dissemination, {}, dissemination_cost, "log p T(0)"},
          {"tree", kBarrier, tree, {}, tree_cost, "2 log p T(0)"}};
}

}  // namespace wormfold
