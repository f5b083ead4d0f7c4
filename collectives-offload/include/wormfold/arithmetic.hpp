// The operators in software, on the host's FPU. They share nothing with the RTL but these rules:
//
// - Integers wrap. land, lor and lxor give 0 or 1.
// - Floating point rounds to nearest even, and every NaN result is the positive quiet NaN with no
//   payload. min and max are IEEE 754-2019 minimum and maximum: NaN wins, and -0 < +0.
// - minloc and maxloc pass on the winning pair unchanged, and ties go to the lower index. An f32
//   NaN beats every number and ties with another NaN.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "wormfold/call.hpp"

namespace wormfold {

/// right[i] = left[i] op right[i]. The spans have one size, need no alignment and do not overlap.
void combine(Op op, DataType type, std::span<const std::byte> left, std::span<std::byte> right);
/// Likewise with the call's operator, which may be the user's own.
void combine(const Call& call, std::span<const std::byte> left, std::span<std::byte> right);

double from_f16(std::uint16_t bits);
double from_bf16(std::uint16_t bits);
/// One rounding, to nearest even.
std::uint16_t to_f16(double value);
std::uint16_t to_bf16(double value);

/// Element `index` of a vector of any floating-point type.
double load_float(DataType type, std::span<const std::byte> vector, std::size_t index);
/// Rounds `value` to `type`.
void store_float(DataType type, std::span<std::byte> vector, std::size_t index, double value);

}  // namespace wormfold
