#include "wormfold/reproducible.hpp"

#include <algorithm>
#include <limits>

#include "float_formats.hpp"
#include "wormfold/errors.hpp"
#include "wormfold/units.hpp"

namespace wormfold::reproducible {
namespace {

constexpr int kLimbBits = 63 - hw::kNodeBits;
constexpr std::int64_t kLimbMask = (std::int64_t{1} << kLimbBits) - 1;
/// Below the exponent of any bit.
constexpr int kNoBit = -4096;

/// An element's last limb, if the range has special values, counts the operands of these kinds.
enum Tally { kNans, kPlusInfinities, kMinusInfinities, kNotMinusZeros };
constexpr int kTallyBits = hw::kNodeBits + 1;

constexpr std::int64_t one(Tally kind) {
  return std::int64_t{1} << kind * kTallyBits;
}

std::int64_t tally_of(double value) {
  if (std::isnan(value)) return one(kNans);
  if (std::isinf(value)) return one(value > 0 ? kPlusInfinities : kMinusInfinities);
  return value == 0 && std::signbit(value) ? 0 : one(kNotMinusZeros);
}

/// A magnitude of `odd` * 2^`exponent`. For zeros, infinities and NaN, `odd` is 0.
struct Magnitude {
  std::uint64_t odd = 0;
  int exponent = 0;

  explicit Magnitude(double value) {
    if (value == 0 || !std::isfinite(value)) return;
    constexpr std::uint64_t kHiddenBit = std::uint64_t{1} << 52;
    const auto bits = std::bit_cast<std::uint64_t>(std::fabs(value));
    const int biased = static_cast<int>(bits >> 52);
    const std::uint64_t significand = biased == 0 ? bits : bits % kHiddenBit + kHiddenBit;
    const int zeros = std::countr_zero(significand);
    odd = significand >> zeros;
    exponent = std::max(biased, 1) - 1075 + zeros;
  }
};

double value_at(DataType type, std::span<const std::byte> vector, std::size_t index) {
  return type == DataType::f32 ? load<float>(vector, index) : load<double>(vector, index);
}

std::size_t number_limbs(const Range& range) {
  return ceil_div(std::max(1, range.highest_bit + range.fraction_bits + 1), kLimbBits);
}

std::size_t all_limbs(const Range& range) {
  return number_limbs(range) + range.special_values;
}

/// Carries upward, so that only the last limb may be negative or wider than kLimbBits.
void carry(std::span<std::int64_t> limbs) {
  for (std::size_t i = 0; i + 1 < limbs.size(); ++i) {
    limbs[i + 1] += limbs[i] >> kLimbBits;
    limbs[i] &= kLimbMask;
  }
}

/// The number in `limbs`, lowest first, times 2^`exponent`. It overwrites them.
template <typename Float>
Float round_once(std::span<std::int64_t> limbs, int exponent) {
  carry(limbs);
  const bool negative = limbs.back() < 0;
  if (negative) {
    for (auto& limb : limbs) limb = -limb;
    carry(limbs);
  }
  // The leading 63 bits, with the lowest one set if any bit below them is.
  std::uint64_t leading = limbs.back();
  exponent += kLimbBits * static_cast<int>(limbs.size() - 1);
  for (auto limb = limbs.rbegin() + 1; limb != limbs.rend(); ++limb) {
    const int taken = std::min(kLimbBits, std::countl_zero(leading) - 1);
    const bool inexact = (*limb & kLimbMask >> taken) != 0;
    leading = leading << taken | *limb >> (kLimbBits - taken) | (inexact ? 1 : 0);
    exponent -= taken;
  }
  // A subnormal sum is exact, so the scaling never rounds a second time.
  const Float magnitude = std::ldexp(static_cast<Float>(leading), exponent);
  return negative ? -magnitude : magnitude;
}

template <typename Float>
void decode_as(const Range& range, std::span<const std::byte> sums, std::span<std::byte> output) {
  using Limits = std::numeric_limits<Float>;
  std::vector<std::int64_t> limbs(all_limbs(range));
  const auto decode_one = [&]() -> Float {
    if (range.special_values != 0) {
      const auto any = [&](Tally kind) {
        return limbs.back() / one(kind) % (1 << kTallyBits) != 0;
      };
      if (any(kNans) || (any(kPlusInfinities) && any(kMinusInfinities))) return Limits::quiet_NaN();
      if (any(kPlusInfinities)) return Limits::infinity();
      if (any(kMinusInfinities)) return -Limits::infinity();
      if (!any(kNotMinusZeros)) return -0.0;
    }
    return round_once<Float>(std::span{limbs}.first(number_limbs(range)), -range.fraction_bits);
  };
  const std::size_t stride = std::span{limbs}.size_bytes();
  for (std::size_t i = 0; i < output.size() / sizeof(Float); ++i) {
    std::memcpy(limbs.data(), sums.data() + i * stride, stride);
    store(output, i, decode_one());
  }
}

}  // namespace

bool applies(const Call& call) {
  return call.reduces() && !call.user_op && call.op == Op::sum && call.type >= DataType::f32;
}

Range range_of(DataType type, std::span<const std::byte> input) {
  int highest_bit = kNoBit;
  int fraction_bits = kNoBit;
  bool special = false;
  for (std::size_t i = 0; i < input.size() / size_of(type); ++i) {
    const double value = value_at(type, input, i);
    special = special || tally_of(value) != one(kNotMinusZeros);
    const Magnitude magnitude{value};
    if (magnitude.odd == 0) continue;
    highest_bit = std::max(highest_bit, magnitude.exponent + 63 - std::countl_zero(magnitude.odd));
    fraction_bits = std::max(fraction_bits, -magnitude.exponent);
  }
  return {static_cast<std::int16_t>(highest_bit), static_cast<std::int16_t>(fraction_bits), special,
          type == DataType::f32, type == DataType::f64};
}

Call range_call() {
  return {.collective = Collective::allreduce,
          .type = DataType::i16,
          .op = Op::max,
          .count = sizeof(Range) / sizeof(std::int16_t)};
}

Call limb_call(const Call& call, const Range& range) {
  if (range.has_f32 == range.has_f64) {
    throw BadInput{"the members of a reproducible sum disagree on its type: some f32, some f64"};
  }
  Call limbs = call;
  limbs.type = DataType::i64;
  limbs.count *= all_limbs(range);
  for (auto& count : limbs.counts) count *= all_limbs(range);
  return limbs;
}

std::vector<std::byte> encode(DataType type, const Range& range, std::span<const std::byte> input) {
  const std::size_t elements = input.size() / size_of(type);
  const std::size_t limbs = all_limbs(range);
  std::vector<std::byte> encoded(elements * limbs * sizeof(std::int64_t));
  for (std::size_t i = 0; i < elements; ++i) {
    const double value = value_at(type, input, i);
    if (range.special_values != 0) store(encoded, (i + 1) * limbs - 1, tally_of(value));
    const Magnitude magnitude{value};
    const int position = magnitude.exponent + range.fraction_bits;
    std::size_t limb = i * limbs + position / kLimbBits;
    int shift = position % kLimbBits;
    for (auto rest = magnitude.odd; rest != 0; rest >>= kLimbBits - shift, shift = 0) {
      const auto part = static_cast<std::int64_t>(rest << shift & kLimbMask);
      store(encoded, limb++, value < 0 ? -part : part);
    }
  }
  return encoded;
}

void decode(DataType type, const Range& range, std::span<const std::byte> sums,
            std::span<std::byte> output) {
  if (type == DataType::f32) return decode_as<float>(range, sums, output);
  decode_as<double>(range, sums, output);
}

}  // namespace wormfold::reproducible
