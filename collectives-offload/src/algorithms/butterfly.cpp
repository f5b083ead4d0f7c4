#include "algorithms/butterfly.hpp"

#include <bit>
#include <cmath>

#include "algorithms/segments.hpp"

namespace wormfold {
namespace {

/// The largest part of a vector that `width` seats hold, once doubling has joined them.
double largest_share(const Group& group, int width, FirstPartner first, CutBy cut) {
  const int seats = Butterfly{group.size()}.seats();
  const double share = 1.0 * width / seats;
  if (cut == CutBy::seat) return share;
  const int pairs = group.size() - seats;
  const double with_mates =
      first == FirstPartner::nearest ? std::min(width, pairs) : std::ceil(share * pairs);
  return (width + with_mates) / group.size();
}

/// A round of a gather, in which only the seats that match the root's in the `crossed` bits are
/// left.
Traffic rootward_traffic(const Group& group, int root, int crossed, int bit) {
  const Butterfly butterfly{group.size(), root};
  const int number = root * butterfly.seats() + (crossed | bit);
  return group.layout().traffic("rootward", number, [&](int rank) {
    const int differing = butterfly.seat_of(rank) ^ butterfly.seat_of(root);
    const bool sends = butterfly.is_seated(rank) && (differing & (crossed | bit)) == bit;
    return sends ? butterfly.partner(rank, bit) : GroupLayout::kNobody;
  });
}

}  // namespace

Butterfly::Butterfly(int ranks, int seated)
    : seats_{static_cast<int>(std::bit_floor(static_cast<unsigned>(ranks)))},
      pairs_{ranks - seats_},
      seated_{seated} {}

int Butterfly::rank_in(int seat) const {
  return seat == seat_of(seated_) ? seated_ : first_rank(seat);
}

int Butterfly::mate(int rank) const {
  return rank < 2 * pairs_ ? rank ^ 1 : GroupLayout::kNobody;
}

int Butterfly::reversed(int seat) const {
  int mirror = 0;
  for (int bit = 1; bit < seats_; bit *= 2) mirror = 2 * mirror + ((seat & bit) != 0 ? 1 : 0);
  return mirror;
}

std::vector<int> Butterfly::reversed_seats() const {
  std::vector<int> order(seats_);
  for (int seat = 1; seat < seats_; ++seat) order[seat] = (order[seat / 2] + seat % 2 * seats_) / 2;
  return order;
}

Blocks Butterfly::by_seat(const Blocks& by_rank) const {
  std::vector<int> firsts(seats_);
  for (int seat = 0; seat < seats_; ++seat) firsts[seat] = first_rank(seat);
  return by_rank.merged(firsts);
}

Traffic Butterfly::round_traffic(const Group& group, int bit) {
  const Butterfly butterfly{group.size()};
  return group.layout().traffic("butterfly", bit, [&](int rank) {
    return butterfly.is_seated(rank) ? butterfly.partner(rank, bit) : GroupLayout::kNobody;
  });
}

Traffic Butterfly::to_seats_traffic(const Group& group) {
  const Butterfly butterfly{group.size()};
  // Ranks without a mate are in their first round meanwhile.
  const Traffic traffic = group.layout().traffic("to the seats", 0, [&](int rank) {
    if (butterfly.mate(rank) == GroupLayout::kNobody) return butterfly.partner(rank, 1);
    return butterfly.is_seated(rank) ? GroupLayout::kNobody : butterfly.mate(rank);
  });
  return {from_seats_traffic(group).hops, traffic.sharing};
}

Traffic Butterfly::from_seats_traffic(const Group& group) {
  const Butterfly butterfly{group.size()};
  return group.layout().traffic("from the seats", 0, [&](int rank) {
    return butterfly.is_seated(rank) ? butterfly.mate(rank) : GroupLayout::kNobody;
  });
}

void exchange_and_combine(ScheduleBuilder& s, int peer, const Traffic& traffic,
                          const Region& outgoing, const Region& own, const Region& inbox,
                          const Region& target) {
  const CostModel model{s.group()};
  const auto cut = [&](const Region& region) {
    const auto plan = plan_combined_message(model, static_cast<double>(region.bytes), traffic);
    return Blocks::even(region, plan.segments, s.call().element_size());
  };
  const Blocks sent = cut(outgoing);
  for (int part = 0; part < sent.size(); ++part) s.send(peer, sent[part]);

  const Blocks mine = cut(own);
  const Blocks theirs = mine.in(inbox.slice(0, own.bytes));
  const Blocks sum = mine.in(target);
  for (int part = 0; part < mine.size(); ++part) {
    s.receive(peer, theirs[part]);
    const bool lower = s.rank() < peer;
    s.combine((lower ? mine : theirs)[part], (lower ? theirs : mine)[part], sum[part]);
  }
}

Region combine_pairs(ScheduleBuilder& s, const Butterfly& butterfly, const Region& own,
                     const Region& sum) {
  const int mate = butterfly.mate(s.rank());
  if (mate == GroupLayout::kNobody) return own;
  const Traffic traffic = Butterfly::to_seats_traffic(s.group());
  if (butterfly.is_seated(s.rank())) {
    exchange_and_combine(s, mate, traffic, {}, own, sum, sum);
  } else {
    exchange_and_combine(s, mate, traffic, own, {}, {}, {});
  }
  return sum;
}

Estimate combine_pairs_cost(const CostModel& model, double bytes) {
  if (!Butterfly{model.group.size()}.has_pairs()) return {};
  return plan_combined_message(model, bytes, Butterfly::to_seats_traffic(model.group)).cost;
}

void keep_in_step(ScheduleBuilder& s, const Butterfly& butterfly) {
  if (butterfly.has_pairs()) s.fence();
}

void return_to_mate(ScheduleBuilder& s, const Butterfly& butterfly, const Region& data) {
  const int mate = butterfly.mate(s.rank());
  if (mate == GroupLayout::kNobody) return;
  if (butterfly.is_seated(s.rank())) {
    s.send(mate, data);
  } else {
    s.receive(mate, data);
  }
}

Estimate pair_message_cost(const CostModel& model, double bytes) {
  if (!Butterfly{model.group.size()}.has_pairs()) return {};
  return model.message(bytes, Butterfly::from_seats_traffic(model.group));
}

void reduce_by_halving(ScheduleBuilder& s, const Butterfly& butterfly, const Region& own,
                       const Blocks& work) {
  Blocks operand = work.in(combine_pairs(s, butterfly, own, work.whole()));
  if (!butterfly.is_seated(s.rank())) return;
  if (butterfly.seats() == 1) s.copy(own, work.whole());
  int first = 0;
  for (int bit = 1, half = butterfly.seats() / 2; half > 0; bit *= 2, half /= 2) {
    keep_in_step(s, butterfly);
    const bool upper = (butterfly.seat_of(s.rank()) & bit) != 0;
    const int given = upper ? first : first + half;
    first = upper ? first + half : first;
    const Region sum = work.range(first, first + half);
    const Region kept = operand.range(first, first + half);
    exchange_and_combine(
        s, butterfly.partner(s.rank(), bit), Butterfly::round_traffic(s.group(), bit),
        operand.range(given, given + half), kept, kept == sum ? s.scratch(sum.bytes) : sum, sum);
    operand = work;
  }
}

Estimate halving_cost(const CostModel& model, double bytes, CutBy cut) {
  const int seats = Butterfly{model.group.size()}.seats();
  Estimate total = combine_pairs_cost(model, bytes);
  for (int bit = 1; bit < seats; bit *= 2) {
    const double share = largest_share(model.group, seats / (2 * bit), FirstPartner::farthest, cut);
    const Traffic traffic = Butterfly::round_traffic(model.group, bit);
    total += plan_combined_message(model, bytes * share, traffic).cost;
  }
  // Seats without a mate run ahead, and their pushes share a port with a mate's long vector.
  total.contended = total.contended || (seats < model.group.size() && !model.is_pushed(bytes));
  return total;
}

void gather_by_doubling(ScheduleBuilder& s, const Butterfly& butterfly, const Blocks& all,
                        FirstPartner first, int root) {
  if (!butterfly.is_seated(s.rank())) return;
  const bool to_all = root == GroupLayout::kNobody;
  const bool nearest = first == FirstPartner::nearest;
  const int seat = butterfly.seat_of(s.rank());
  const int block = nearest ? seat : butterfly.reversed(seat);
  for (int width = 1; width < butterfly.seats(); width *= 2) {
    keep_in_step(s, butterfly);
    const int bit = nearest ? width : butterfly.seats() / (2 * width);
    const int peer = butterfly.partner(s.rank(), bit);
    const int mine = block / width * width;
    const int theirs = mine ^ width;
    const bool leaves = !to_all && ((seat ^ butterfly.seat_of(root)) & bit) != 0;
    if (to_all || leaves) s.send(peer, all.range(mine, mine + width));
    if (leaves) return;
    s.receive(peer, all.range(theirs, theirs + width));
  }
}

Estimate doubling_cost(const CostModel& model, double bytes, FirstPartner first, CutBy cut,
                       int root) {
  const int seats = Butterfly{model.group.size()}.seats();
  Estimate total;
  int crossed = 0;
  for (int width = 1; width < seats; width *= 2) {
    const int bit = first == FirstPartner::nearest ? width : seats / (2 * width);
    const Traffic traffic = root == GroupLayout::kNobody
                                ? Butterfly::round_traffic(model.group, bit)
                                : rootward_traffic(model.group, root, crossed, bit);
    total += model.message(bytes * largest_share(model.group, width, first, cut), traffic);
    crossed |= bit;
  }
  return total;
}

}  // namespace wormfold
