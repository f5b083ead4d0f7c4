// f32 and f64 sums that are exact until one last rounding, so their bits depend on the values
// alone. They are two integer collectives, which may take any path:
//
//   Range range = range_of(call.type, input);
//   run range_call() in place on the bytes of `range`
//   run limb_call(call, range) on encode(call.type, range, input), giving `sums`
//   decode(call.type, range, sums, output);
//
// Each element travels as a fixed-point number just wide enough for the group's values, in i64
// limbs that leave room for the carries of 8,192 ranks.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "wormfold/call.hpp"

namespace wormfold::reproducible {

/// Whether `call` is a sum of f32 or f64: a reduce, allreduce, reduce-scatter, scan or exscan.
bool applies(const Call& call);

/// What the fixed-point format must hold. Ranges join by the maximum of each field.
struct Range {
  std::int16_t highest_bit;     ///< the exponent of the highest bit set in any value
  std::int16_t fraction_bits;   ///< minus that of the lowest
  std::int16_t special_values;  ///< 1 if there is a NaN, an infinity or a -0
  std::int16_t has_f32;
  std::int16_t has_f64;
};

Range range_of(DataType type, std::span<const std::byte> input);
/// The allreduce that joins the ranks' ranges.
Call range_call();

/// `call` as a sum of limbs. Throws BadInput, on every rank alike, if the ranks' types differ.
Call limb_call(const Call& call, const Range& range);
std::vector<std::byte> encode(DataType type, const Range& range, std::span<const std::byte> input);
void decode(DataType type, const Range& range, std::span<const std::byte> sums,
            std::span<std::byte> output);

}  // namespace wormfold::reproducible
