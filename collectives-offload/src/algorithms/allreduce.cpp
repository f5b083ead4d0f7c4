// In each algorithm, either one rank computes an element and the others copy it, or all ranks
// combine the same operands in the same order. So all get the same floating-point bits.
#include "algorithms/butterfly.hpp"
#include "algorithms/families.hpp"
#include "algorithms/trees.hpp"

namespace wormfold {
namespace {

void reduce_broadcast(ScheduleBuilder& s) {
  const TreeLinks tree = BinomialPlace{s.ranks(), 0, s.rank()}.links();
  reduce_up(s, tree, s.output());
  broadcast_down(s, tree, s.output());
}

Estimate reduce_broadcast_cost(const CostModel& model, const Call& call) {
  return binomial_reduce_cost(model, 0, most_bytes(call)) +
         binomial_broadcast_cost(model, 0, most_bytes(call));
}

void recursive_doubling(ScheduleBuilder& s) {
  const Butterfly butterfly{s.ranks()};
  Region sum = combine_pairs(s, butterfly, s.input(), s.output());
  if (butterfly.is_seated(s.rank())) {
    const Region inbox = s.scratch(sum.bytes);
    for (int bit = 1; bit < butterfly.seats(); bit *= 2) {
      exchange_and_combine(s, butterfly.partner(s.rank(), bit),
                           Butterfly::round_traffic(s.group(), bit), sum, sum, inbox, s.output());
      sum = s.output();
    }
    s.copy(sum, s.output());
  }
  return_to_mate(s, butterfly, s.output());
}

Estimate recursive_doubling_cost(const CostModel& model, const Call& call) {
  const double bytes = most_bytes(call);
  const int seats = Butterfly{model.group.size()}.seats();
  const int pairs = model.group.size() - seats;
  // The seats with a mate start late, and only they send at the end. Once their partners have no
  // mates, a short message is already waiting for them.
  Estimate at_any = combine_pairs_cost(model, bytes);
  Estimate at_a_mate = at_any + pair_message_cost(model, bytes);
  for (int bit = 1; bit < seats; bit *= 2) {
    const Traffic traffic = Butterfly::round_traffic(model.group, bit);
    const Segmented round = plan_combined_message(model, bytes, traffic, 2 * bit < seats);
    at_any += round.cost;
    at_a_mate += bit >= pairs && model.is_pushed(bytes)
                     ? Estimate{round.segments * model.t.startup + model.combining(bytes)}
                     : round.cost;
  }
  return {pairs == 0 ? at_any.cycles : std::max(at_any.cycles, at_a_mate.cycles),
          at_any.contended || at_a_mate.contended};
}

void ring(ScheduleBuilder& s) {
  const Blocks blocks = Blocks::even(s.output(), s.ranks(), s.call().element_size());
  ring_reduce_scatter(s, blocks);
  ring_allgather(s, blocks);
}

Estimate ring_cost(const CostModel& model, const Call& call) {
  const auto block =
      static_cast<double>(ceil_div(call.count, model.group.size()) * call.element_size());
  return ring_reduce_scatter_cost(model, block) + ring_allgather_cost(model, block);
}

void rabenseifner(ScheduleBuilder& s) {
  if (too_short_to_split(s.group(), s.call())) return recursive_doubling(s);
  const Butterfly butterfly{s.ranks()};
  const Blocks blocks = Blocks::even(s.output(), butterfly.seats(), s.call().element_size());
  reduce_by_halving(s, butterfly, s.input(), blocks);
  gather_by_doubling(s, butterfly, blocks, FirstPartner::farthest);
  return_to_mate(s, butterfly, s.output());
}

Estimate rabenseifner_cost(const CostModel& model, const Call& call) {
  if (too_short_to_split(model.group, call)) return recursive_doubling_cost(model, call);
  const double bytes = most_bytes(call);
  return halving_cost(model, bytes, CutBy::seat) +
         doubling_cost(model, bytes, FirstPartner::farthest, CutBy::seat) +
         pair_message_cost(model, bytes);
}

}  // namespace

std::vector<Algorithm> allreduce_algorithms() {
  constexpr auto kAllreduce = Collective::allreduce;
  return {
      {"recursive-doubling",
       kAllreduce,
       recursive_doubling,
       {},
       recursive_doubling_cost,
       "log p C(m)"},
      {"reduce-broadcast",
       kAllreduce,
       reduce_broadcast,
       {},
       reduce_broadcast_cost,
       "log p (2 T(m) + m t_c)"},
      {"ring", kAllreduce, ring, unless_commutative, ring_cost, "(p - 1) (R(m/p) + T(m/p))"},
      {"rabenseifner",
       kAllreduce,
       rabenseifner,
       {},
       rabenseifner_cost,
       "sum of C(m / 2^i) + T(m / 2^i) for i = 1 to log p"},
  };
}

}  // namespace wormfold
