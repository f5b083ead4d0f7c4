// The four floating-point formats, for loops that the compiler can vectorize.
#pragma once

#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <span>

#include "wormfold/datatype.hpp"

namespace wormfold {

template <typename Element>
Element load(std::span<const std::byte> vector, std::size_t index) {
  Element element;
  std::memcpy(&element, vector.data() + index * sizeof element, sizeof element);
  return element;
}

template <typename Element>
void store(std::span<std::byte> vector, std::size_t index, Element element) {
  std::memcpy(vector.data() + index * sizeof element, &element, sizeof element);
}

/// `condition ? yes : no` without a branch, which would stop the vectorizer.
constexpr std::uint32_t select(bool condition, std::uint32_t yes, std::uint32_t no) {
  return no ^ ((yes ^ no) & (0U - condition));
}

// Each format widens exactly to `Wide`, and narrows with one rounding and the canonical NaN.
// A float has over twice the precision of the 16-bit formats, so a sum or product rounded first to
// float and then to one of them is the correctly rounded one.

template <typename Float>
struct NativeFormat {
  using Stored = Float;
  using Wide = Float;
  static constexpr int kPrecision = std::numeric_limits<Float>::digits;
  static constexpr int kMaxExponent = std::numeric_limits<Float>::max_exponent - 1;

  static Float widen(Float value) { return value; }
  static Float narrow(Float value) {
    return std::isnan(value) ? std::numeric_limits<Float>::quiet_NaN() : value;
  }
};

struct Bf16Format {
  using Stored = std::uint16_t;
  using Wide = float;
  static constexpr int kPrecision = 8;
  static constexpr int kMaxExponent = 127;

  static float widen(Stored bits) { return std::bit_cast<float>(std::uint32_t{bits} << 16); }
  static Stored narrow(float value) {
    const auto bits = std::bit_cast<std::uint32_t>(value);
    return select(std::isnan(value), 0x7fc0, (bits + 0x7fff + (bits >> 16 & 1)) >> 16);
  }
};

struct F16Format {
  using Stored = std::uint16_t;
  using Wide = float;
  static constexpr int kPrecision = 11;
  static constexpr int kMaxExponent = 15;
  static constexpr std::uint32_t kBiasGap = (127 - 15) << 23;

  static float widen(Stored bits) {
    const int magnitude = bits & 0x7fff;
    const std::uint32_t normal = (magnitude << 13) + kBiasGap;
    const auto subnormal = std::bit_cast<std::uint32_t>(static_cast<float>(magnitude) * 0x1p-24F);
    const auto finite = select(magnitude < 0x400, subnormal, normal);
    return std::bit_cast<float>(select(magnitude < 0x7c00, finite, normal + kBiasGap) |
                                (bits & 0x8000U) << 16);
  }
  static Stored narrow(float value) {
    const float size = std::fabs(value);
    const auto bits = std::bit_cast<std::uint32_t>(size);
    const std::uint32_t normal = (bits - kBiasGap + 0xfff + (bits >> 13 & 1)) >> 13;
    // The last place of 0.5 is the smallest f16, so this addition rounds to a multiple of it.
    const auto subnormal = std::bit_cast<std::uint32_t>(size + 0.5F) & 0x7ff;
    const auto magnitude =
        select(size >= 0x1p16F, 0x7c00, select(size < 0x1p-14F, subnormal, normal));
    const auto sign = std::bit_cast<std::uint32_t>(value) >> 16 & 0x8000;
    return select(std::isnan(value), 0x7e00, sign | magnitude);
  }
};

/// Calls `visit` with the format of a floating-point `type`.
template <typename Visit>
decltype(auto) with_format(DataType type, Visit visit) {
  if (type == DataType::bf16) return visit(Bf16Format{});
  if (type == DataType::f16) return visit(F16Format{});
  if (type == DataType::f32) return visit(NativeFormat<float>{});
  return visit(NativeFormat<double>{});
}

}  // namespace wormfold
