#include <algorithm>

#include "algorithms/butterfly.hpp"
#include "algorithms/families.hpp"
#include "algorithms/trees.hpp"

namespace wormfold {
namespace {

/// Strictly from left to right, so even an operator that is not associative gets its meaning.
void serial(ScheduleBuilder& s) {
  if (s.rank() != s.call().root) {
    s.send(s.call().root, s.input());
    return;
  }
  // Two inboxes, so that one fills while the other is combined.
  const std::array inboxes{s.scratch(s.input().bytes), s.scratch(s.input().bytes)};
  for (int rank = 0; rank < s.ranks(); ++rank) {
    const Region operand = rank == s.rank() ? s.input() : inboxes.at(rank % 2);
    if (rank != s.rank()) s.receive(rank, operand);
    if (rank == 0) {
      s.copy(operand, s.output());
    } else {
      s.combine(s.output(), operand, s.output());
    }
  }
}

Estimate serial_cost(const CostModel& model, const Call& call) {
  const double bytes = most_bytes(call);
  const int others = model.group.size() - 1;
  if (others == 0 || bytes == 0) return {};
  const double combining = model.combining(bytes);
  // All ranks push at once, and in no order, before the root can take them in theirs.
  const double pushed = std::min(bytes, static_cast<double>(model.group.machine().bytes_to_push));
  const double rest =
      model.is_pushed(bytes) ? 0.75 * combining : std::max(combining, model.stream(bytes - pushed));
  const Estimate pushes = crowding_cost(model, call.root, pushed);
  const double later = std::max(pushes.cycles + (others - 1) * rest, (others - 1) * combining);
  return model.message(bytes) + Estimate{combining + later, pushes.contended};
}

void binomial(ScheduleBuilder& s) {
  reduce_up(s, BinomialPlace{s.ranks(), s.call().root, s.rank()}.links(), s.output());
}

Estimate binomial_cost(const CostModel& model, const Call& call) {
  return binomial_reduce_cost(model, call.root, most_bytes(call));
}

void neighbors(ScheduleBuilder& s) {
  reduce_up(s, neighbor_tree(s.group(), s.call().root, s.rank()), s.output());
}

Estimate neighbors_cost(const CostModel& model, const Call& call) {
  return neighbor_reduce_cost(model, call.root, most_bytes(call));
}

void pipeline(ScheduleBuilder& s) {
  const int segments = plan_ring_chain(CostModel{s.group()}, most_bytes(s.call()), true).segments;
  reduce_up(s, ring_chain(s.group(), s.call().root, s.rank()), s.output(), segments);
}

Estimate pipeline_cost(const CostModel& model, const Call& call) {
  return plan_ring_chain(model, most_bytes(call), true).cost;
}

void rabenseifner(ScheduleBuilder& s) {
  if (too_short_to_split(s.group(), s.call())) return binomial(s);
  const int root = s.call().root;
  const Butterfly butterfly{s.ranks(), root};
  const Blocks work = Blocks::even(s.rank() == root ? s.output() : s.scratch(s.input().bytes),
                                   butterfly.seats(), s.call().element_size());
  reduce_by_halving(s, butterfly, s.input(), work);
  gather_by_doubling(s, butterfly, work, FirstPartner::farthest, root);
}

Estimate rabenseifner_cost(const CostModel& model, const Call& call) {
  if (too_short_to_split(model.group, call)) return binomial_cost(model, call);
  const double bytes = most_bytes(call);
  return halving_cost(model, bytes, CutBy::seat) +
         doubling_cost(model, bytes, FirstPartner::farthest, CutBy::seat, call.root);
}

}  // namespace

std::vector<Algorithm> reduce_algorithms() {
  constexpr auto kReduce = Collective::reduce;
  return {
      {"binomial", kReduce, binomial, {}, binomial_cost, "log p (T(m) + m t_c)"},
      {"serial", kReduce, serial, {}, serial_cost, "T(m) + m t_c + (p - 2) m (t_w + 0.75 t_c)"},
      {"neighbor-tree", kReduce, neighbors, unless_commutative, neighbors_cost, "S (T(m) + m t_c)"},
      {"pipeline", kReduce, pipeline, unless_commutative, pipeline_cost,
       "(p - 1) (T(m/k) + m t_c / k) + (k - 1) max(t_s + m t_c / k, m t_w / k)"},
      {"rabenseifner",
       kReduce,
       rabenseifner,
       {},
       rabenseifner_cost,
       "sum of C(m / 2^i) + T(m / 2^i) for i = 1 to log p"},
  };
}

}  // namespace wormfold
