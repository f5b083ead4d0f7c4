#include <algorithm>

#include "algorithms/butterfly.hpp"
#include "algorithms/families.hpp"
#include "algorithms/segments.hpp"

namespace wormfold {
namespace {

/// With a few segments to a block, a host combines one while the next is on the wire.
Segmented plan_ring(const CostModel& model, double block) {
  constexpr int kMostSegments = 4;
  const int steps = model.group.size() - 1;
  if (steps == 0) return {};
  const Traffic traffic = model.group.layout().ring_traffic().in_turn();
  return best_segments(model, block, kMostSegments, traffic, [&](int segments, double segment) {
    const double combining = model.combining(segment);
    const double one = model.message(segment, traffic).cycles + combining;
    const double period = std::max(model.t.startup + combining, model.stream(segment, traffic));
    return (steps - 1) * std::max(one, segments * period) + one + (segments - 1) * period;
  });
}

void ring(ScheduleBuilder& s) {
  const Blocks work = Blocks::by_rank(s, s.scratch(s.input().bytes));
  ring_reduce_scatter(s, work);
  s.copy(work[s.rank()], s.output());
}

Estimate ring_cost(const CostModel& model, const Call& call) {
  return ring_reduce_scatter_cost(model, most_bytes(call));
}

void recursive_halving(ScheduleBuilder& s) {
  const Butterfly butterfly{s.ranks()};
  const Blocks by_rank = Blocks::by_rank(s, s.input());
  // Halving leaves seat i with block reversed(i), so the blocks go in reversed.
  const Blocks own = pack(s, butterfly.by_seat(by_rank), butterfly.reversed_seats());
  const Blocks work = own.in(s.scratch(s.input().bytes));
  reduce_by_halving(s, butterfly, own.whole(), work);

  const int mate = butterfly.mate(s.rank());
  if (!butterfly.is_seated(s.rank())) {
    s.receive(mate, s.output());
    return;
  }
  const Region result = work[butterfly.reversed(butterfly.seat_of(s.rank()))];
  if (mate != GroupLayout::kNobody) s.send(mate, result.from(s.output().bytes));
  s.copy(result.slice(0, s.output().bytes), s.output());
}

Estimate recursive_halving_cost(const CostModel& model, const Call& call) {
  return halving_cost(model, mean_bytes(model, call) * model.group.size(), CutBy::rank) +
         pair_message_cost(model, most_bytes(call));
}

}  // namespace

void ring_reduce_scatter(ScheduleBuilder& s, const Blocks& work) {
  const int position = s.group().ring_position(s.rank());
  const auto behind = [&](int steps) {
    return s.group().ring()[wrap(position - steps, s.ranks())];
  };
  const int segments =
      plan_ring(CostModel{s.group()}, static_cast<double>(work.largest())).segments;
  const auto cut = [&](const Region& block) {
    return Blocks::even(block, segments, s.call().element_size());
  };
  const Blocks own = work.in(s.input());
  if (s.ranks() == 1) return s.copy(own.whole(), work.whole());

  // A block starts at the rank after its owner, and gains an operand at each rank on its way round.
  const Blocks first = cut(own[behind(1)]);
  for (int part = 0; part < segments; ++part) s.send(behind(-1), first[part]);
  for (int step = 2; step <= s.ranks(); ++step) {
    const Blocks sum = cut(work[behind(step)]);
    const Blocks mine = cut(own[behind(step)]);
    for (int part = 0; part < segments; ++part) {
      s.receive(behind(1), sum[part]);
      s.combine(mine[part], sum[part], sum[part]);
      if (step < s.ranks()) s.send(behind(-1), sum[part]);
    }
  }
}

Estimate ring_reduce_scatter_cost(const CostModel& model, double block) {
  return plan_ring(model, block).cost;
}

std::vector<Algorithm> reduce_scatter_algorithms() {
  constexpr auto kReduceScatter = Collective::reduce_scatter;
  return {{"recursive-halving",
           kReduceScatter,
           recursive_halving,
           {},
           recursive_halving_cost,
           "sum of C(p m / 2^i) for i = 1 to log p"},
          {"ring", kReduceScatter, ring, unless_commutative, ring_cost, "(p - 1) R(m)"}};
}

}  // namespace wormfold
