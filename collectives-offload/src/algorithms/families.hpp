// The built-in algorithms, and the pieces that one family lends to another. In a list, the earlier
// algorithm wins a tie.
#pragma once

#include <string>
#include <vector>

#include "algorithms/blocks.hpp"
#include "group_layout.hpp"
#include "wormfold/algorithms.hpp"

namespace wormfold {

std::vector<Algorithm> barrier_algorithms();
std::vector<Algorithm> broadcast_algorithms();
std::vector<Algorithm> reduce_algorithms();
std::vector<Algorithm> allreduce_algorithms();
std::vector<Algorithm> scatter_gather_algorithms();
std::vector<Algorithm> allgather_algorithms();
std::vector<Algorithm> alltoall_algorithms();
std::vector<Algorithm> reduce_scatter_algorithms();
std::vector<Algorithm> scan_algorithms();
std::vector<Algorithm> shift_algorithms();

// Obstacles.
std::string unless_commutative(const Group& group, const Call& call);
std::string unless_power_of_two(const Group& group, const Call& call);
std::string unless_equal_blocks(const Group& group, const Call& call);

/// With fewer elements than ranks, an algorithm that deals out blocks of a vector has none for
/// some, and runs its whole-vector relative instead.
inline bool too_short_to_split(const Group& group, const Call& call) {
  return call.count < group.nodes().size();
}

/// The bytes of a vector, or of an average block.
double mean_bytes(const CostModel& model, const Call& call);
/// The bytes of a vector, or of the largest block.
double most_bytes(const Call& call);

/// A round in which each rank sends to one 2^k ranks away.
struct Round {
  /// Until the receiver can use the data.
  Estimate whole;
  /// Until the sender can send again.
  double send;
  /// What it adds at a receiver that is already late.
  double receive;
};
/// The last round's messages hold data from only the first `needed` rounds. Between powers of two
/// that is not all of them, and the last round starts early.
Estimate overlapping_rounds(const std::vector<Round>& rounds, std::size_t needed);

/// Sends each rank its block of `all`, which is read at the root only. Elsewhere, `all` says where
/// to keep the blocks that pass through.
void binomial_scatter(ScheduleBuilder& s, const Blocks& all);
/// The root sends a vector or a block to each other rank.
Estimate sequential_send_cost(const CostModel& model, const Call& call);

/// All other ranks send to the root at once: from the first arrival to the last.
Estimate crowding_cost(const CostModel& model, int root, double bytes);

/// Each of these fills `all`, in which this rank's own block is already in place.
void ring_allgather(ScheduleBuilder& s, const Blocks& all);
Estimate ring_allgather_cost(const CostModel& model, double block);
void fastest_allgather(ScheduleBuilder& s, const Blocks& all);
Estimate fastest_allgather_cost(const CostModel& model, double block);

/// Leaves this rank's block of the reduced input in `work`, which is as long as the input.
void ring_reduce_scatter(ScheduleBuilder& s, const Blocks& work);
Estimate ring_reduce_scatter_cost(const CostModel& model, double block);

}  // namespace wormfold
