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

double most_bytes(const Call& call) {
  const std::size_t count = call.counts.empty() ? call.count : std::ranges::max(call.counts);
  return static_cast<double>(count * call.element_size());
}

}  // namespace wormfold
