// What the combiner should give, worked out one lane at a time by the host's FPU and MPFR.
#pragma once

#include <span>
#include <string>

#include "combiner.hpp"

namespace wormfold::alu {

inline constexpr auto kNoMismatch = "no mismatch";

/// Runs the jobs, and describes the first whose result, latency or busy flag is wrong.
std::string first_mismatch(Build build, std::span<const Job> jobs);

/// Likewise for the sums of one 16-bit float with every other. It uses a faster oracle than MPFR.
std::string first_mismatch_in_sums_with(DataType type, std::uint16_t addend);

}  // namespace wormfold::alu
