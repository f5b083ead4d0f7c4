#include "algorithms/families.hpp"

#include <algorithm>
#include <bit>

namespace wormfold {

std::string unless_commutative(const Group& /*group*/, const Call& call) {
  if (!call.user_op || call.user_op->commutative) return {};
  return "it combines out of rank order, and the operator is not commutative";
}

std::string unless_power_of_two(const Group& group, const Call& /*call*/) {
  if (std::has_single_bit(group.nodes().size())) return {};
  return "it needs a power of two of ranks, not " + std::to_string(group.size());
}

std::string unless_equal_blocks(const Group& /*group*/, const Call& call) {
  if (call.counts.empty()) return {};
  return "it forwards other ranks' blocks, whose counts a rank does not know";
}

double mean_bytes(const CostModel& model, const Call& call) {
  return static_cast<double>(call.block_offset(model.group.size())) / model.group.size();
}

Estimate overlapping_rounds(const std::vector<Round>& rounds, std::size_t needed) {
  if (rounds.empty()) return {};
  Estimate at_receiver{rounds.back().receive};
  Estimate at_sender = rounds.back().whole;
  for (std::size_t i = 0; i + 1 < rounds.size(); ++i) {
    at_receiver += rounds[i].whole;
    at_sender += i < needed ? rounds[i].whole : Estimate{rounds[i].send};
  }
  return {std::max(at_receiver.cycles, at_sender.cycles),
          at_receiver.contended || at_sender.contended};
}

double most_bytes(const Call& call) {
  const std::size_t count = call.counts.empty() ? call.count : std::ranges::max(call.counts);
  return static_cast<double>(count * call.element_size());
}

}  // namespace wormfold
