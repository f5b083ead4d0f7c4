// Runs all ranks' schedules in memory, with no network and no clock.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "wormfold/algorithms.hpp"

namespace wormfold {

/// Of one call for each rank, or one for all.
inline const Call& call_of(std::span<const Call> calls, int rank) {
  return calls[calls.size() == 1 ? 0 : rank];
}

/// Every rank's output, bit for bit as the driver computes it. `calls` has one call for each rank,
/// or one for all, and `inputs` has each rank's input.
///
/// Every send is synchronous here, so schedules that pass cannot hang on any network. Throws
/// Deadlock if they get stuck, Mismatch for a message with no partner or one of another length, and
/// BadInput if the algorithm does not apply or an input has the wrong size.
std::vector<std::vector<std::byte>> replay(const Algorithm& algorithm, const Group& group,
                                           std::span<const Call> calls,
                                           std::span<const std::span<const std::byte>> inputs);

/// Likewise for schedules that are already built, one for each rank.
std::vector<std::vector<std::byte>> replay(std::span<const Schedule> schedules,
                                           std::span<const Call> calls,
                                           std::span<const std::span<const std::byte>> inputs);

}  // namespace wormfold
