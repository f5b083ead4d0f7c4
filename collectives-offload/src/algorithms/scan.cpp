#include <array>
#include <bit>

#include "algorithms/families.hpp"
#include "algorithms/segments.hpp"

namespace wormfold {
namespace {

bool is_exclusive(const Call& call) {
  return call.collective == Collective::exscan;
}

/// Each rank sends to the one `offset` above it, if there is one.
Traffic upward(const Group& group, int offset) {
  return group.layout().traffic("upward", offset, [&](int rank) {
    return rank + offset < group.size() ? rank + offset : GroupLayout::kNobody;
  });
}

Segmented plan_chain(const CostModel& model, const Call& call) {
  const int stages = model.group.size() - 1;
  const Traffic traffic = upward(model.group, 1).in_turn();
  // The last rank of an exclusive scan combines nothing.
  const bool exclusive = is_exclusive(call);
  Segmented plan =
      plan_pipeline(model, most_bytes(call), stages, traffic, !exclusive || stages > 1);
  if (exclusive && stages > 1)
    plan.cost.cycles -= model.combining(most_bytes(call) / plan.segments);
  return plan;
}

void chain(ScheduleBuilder& s) {
  const bool exclusive = is_exclusive(s.call());
  const bool is_last = s.rank() + 1 == s.ranks();
  const int segments = plan_chain(CostModel{s.group()}, s.call()).segments;
  const Blocks own = Blocks::even(s.input(), segments, s.call().element_size());
  if (s.rank() == 0) {
    for (int part = 0; part < segments && !is_last; ++part) s.send(1, own[part]);
    if (!exclusive) s.copy(s.input(), s.output());
    return;
  }
  const Blocks below = own.in(s.output());
  const Blocks sum = exclusive ? own.in(s.scratch(s.input().bytes)) : below;
  for (int part = 0; part < segments; ++part) {
    s.receive(s.rank() - 1, below[part]);
    if (!exclusive || !is_last) s.combine(below[part], own[part], sum[part]);
    if (!is_last) s.send(s.rank() + 1, sum[part]);
  }
}

Estimate chain_cost(const CostModel& model, const Call& call) {
  return plan_chain(model, call).cost;
}

/// After the round with `offset`, a rank's sum covers the 2 * offset ranks that end with it.
void recursive_doubling(ScheduleBuilder& s) {
  const bool exclusive = is_exclusive(s.call());
  const std::size_t bytes = s.input().bytes;
  const Region sum = exclusive ? s.scratch(bytes) : s.output();
  // With two inboxes a sender need not wait for its receiver to combine the round before. But a
  // long message that comes early delays the one that is needed first.
  const Region spare = s.scratch(bytes);
  std::array spares{spare,
                    bytes < 2 * s.group().machine().bytes_to_push ? s.scratch(bytes) : spare};
  s.copy(s.input(), sum);
  for (int offset = 1; offset < s.ranks(); offset *= 2) {
    if (s.rank() + offset < s.ranks()) s.send_next(s.rank() + offset, sum);
    if (s.rank() < offset) continue;
    std::swap(spares[0], spares[1]);
    const Region inbox = exclusive && offset == 1 ? s.output() : spares[0];
    s.receive(s.rank() - offset, inbox);
    if (!exclusive || s.rank() + 2 * offset < s.ranks()) s.combine(inbox, sum, sum);
    if (exclusive && offset > 1) s.combine(inbox, s.output(), s.output());
  }
}

Estimate recursive_doubling_cost(const CostModel& model, const Call& call) {
  const double bytes = most_bytes(call);
  const int ranks = model.group.size();
  std::vector<Round> rounds;
  unsigned last_sender = 0;
  for (int offset = 1; offset < ranks && bytes > 0; offset *= 2) {
    const int combines =
        is_exclusive(call) ? (offset > 1 ? 1 : 0) + (3 * offset < ranks ? 1 : 0) : 1;
    const double combining = combines * model.combining(bytes);
    const Traffic traffic = upward(model.group, offset).at_offset(offset);
    const double late = model.is_pushed(bytes) ? 0 : model.stream(bytes, traffic);
    rounds.push_back({model.message(bytes, traffic) + Estimate{combining},
                      model.turn(bytes, traffic), late + combining});
    last_sender = ranks - 1 - offset;
  }
  return overlapping_rounds(rounds, std::bit_width(last_sender));
}

}  // namespace

std::vector<Algorithm> scan_algorithms() {
  std::vector<Algorithm> algorithms;
  for (const Collective collective : {Collective::scan, Collective::exscan}) {
    algorithms.push_back(
        {"recursive-doubling",
         collective,
         recursive_doubling,
         {},
         recursive_doubling_cost,
         collective == Collective::scan ? "log p (T(m) + m t_c)" : "log p (T(m) + 2 m t_c)"});
    algorithms.push_back(
        {"chain",
         collective,
         chain,
         {},
         chain_cost,
         "(p - 1) (T(m/k) + m t_c / k) + (k - 1) max(t_s + m t_c / k, m t_w / k)"});
  }
  return algorithms;
}

}  // namespace wormfold
