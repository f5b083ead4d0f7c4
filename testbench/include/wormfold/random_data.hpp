#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "wormfold/call.hpp"

namespace wormfold {

/// Seeded input of one rank, on which a wrong operand or operator would show in the result:
/// products neither overflow nor vanish, logical results are a mix of 0 and 1, and minloc meets
/// ties.
std::vector<std::byte> random_input(const Call& call, int rank, int ranks, std::uint64_t seed);

}  // namespace wormfold
