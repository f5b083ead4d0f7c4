// Rounds in which rank i exchanges with rank i XOR 2^k: a hypercube's dimensions, one by one.
#pragma once

#include <vector>

#include "algorithms/blocks.hpp"
#include "group_layout.hpp"

namespace wormfold {

/// The largest power of two of ranks take a seat. The ranks that are too many pair up with a
/// neighbor at the low end, so that seats stay in rank order.
class Butterfly {
 public:
  /// `seated` is a rank that must have a seat.
  explicit Butterfly(int ranks, int seated = 0);

  [[nodiscard]] int seats() const { return seats_; }
  [[nodiscard]] bool has_pairs() const { return pairs_ > 0; }
  /// The seat of this rank, or of its mate.
  [[nodiscard]] int seat_of(int rank) const { return rank < 2 * pairs_ ? rank / 2 : rank - pairs_; }
  [[nodiscard]] int first_rank(int seat) const { return seat + std::min(seat, pairs_); }
  [[nodiscard]] int rank_in(int seat) const;
  [[nodiscard]] bool is_seated(int rank) const { return rank_in(seat_of(rank)) == rank; }
  /// The other rank of its pair, or kNobody.
  [[nodiscard]] int mate(int rank) const;
  [[nodiscard]] int partner(int rank, int bit) const { return rank_in(seat_of(rank) ^ bit); }
  /// The seat with its bits in reverse: the block that it owns after `reduce_by_halving`.
  [[nodiscard]] int reversed(int seat) const;
  /// `reversed` of each seat.
  [[nodiscard]] std::vector<int> reversed_seats() const;
  /// A block for each seat, from a block for each rank.
  [[nodiscard]] Blocks by_seat(const Blocks& by_rank) const;

  [[nodiscard]] static Traffic round_traffic(const Group& group, int bit);
  /// Between mates.
  [[nodiscard]] static Traffic to_seats_traffic(const Group& group);
  [[nodiscard]] static Traffic from_seats_traffic(const Group& group);

 private:
  int seats_;
  int pairs_;
  int seated_;
};

/// Sends `outgoing` to `peer`, and combines `own` with what `peer` sends, in rank order, into
/// `target`. `inbox` is at least as long as `own`. Either direction may be empty.
void exchange_and_combine(ScheduleBuilder& s, int peer, const Traffic& traffic,
                          const Region& outgoing, const Region& own, const Region& inbox,
                          const Region& target);

/// An unseated rank sends `own` to its mate, which combines it into `sum`. Returns where a seated
/// rank's operand now is.
Region combine_pairs(ScheduleBuilder& s, const Butterfly& butterfly, const Region& own,
                     const Region& sum);
Estimate combine_pairs_cost(const CostModel& model, double bytes);
/// Ranks without a mate run ahead. Before a round, this keeps their later messages from taking the
/// port of a rank that still needs its earlier ones.
void keep_in_step(ScheduleBuilder& s, const Butterfly& butterfly);
/// A seated rank sends `data` to its mate.
void return_to_mate(ScheduleBuilder& s, const Butterfly& butterfly, const Region& data);
Estimate pair_message_cost(const CostModel& model, double bytes);

/// Reduces the ranks' vectors `own`, so that seat i ends with block `reversed(i)` in `work`. The
/// nearest partner comes first, which keeps rank order and gives the longest message the shortest
/// way. Unseated ranks take part through their mates.
void reduce_by_halving(ScheduleBuilder& s, const Butterfly& butterfly, const Region& own,
                       const Blocks& work);
/// A vector is cut in equal blocks, or else in one for each rank, of which some seats hold two.
enum class CutBy { seat, rank };
Estimate halving_cost(const CostModel& model, double bytes, CutBy cut);

enum class FirstPartner { nearest, farthest };
/// Gives all blocks to each seated rank, or only to `root`. If the nearest partner is first, seat i
/// starts with block i, otherwise with block `reversed(i)`.
void gather_by_doubling(ScheduleBuilder& s, const Butterfly& butterfly, const Blocks& all,
                        FirstPartner first, int root = GroupLayout::kNobody);
Estimate doubling_cost(const CostModel& model, double bytes, FirstPartner first, CutBy cut,
                       int root = GroupLayout::kNobody);

}  // namespace wormfold
