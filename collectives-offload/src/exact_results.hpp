// Floating-point sums and products as mathematics defines them, whatever the order.
//
// `results` holds one vector, which reduces all `inputs`, or several: then vector k reduces the
// first k + 1 inputs, as in a scan.
#pragma once

#include <cstddef>
#include <span>

#include "wormfold/datatype.hpp"

namespace wormfold {

using Inputs = std::span<const std::span<const std::byte>>;

/// Throws Mismatch for an element that no order of roundings could have given.
void check_rounding_bound(Op op, DataType type, Inputs inputs, std::span<const std::byte> results);

/// The exact f32 or f64 sums, each rounded once.
void sum_exactly(DataType type, Inputs inputs, std::span<std::byte> results);

}  // namespace wormfold
