// How each data type lays out a lane.
#pragma once

#include <cstdint>

#include "combiner.hpp"

namespace wormfold::alu {

struct Format {
  int bits;
  int fraction_bits = 0;  ///< of a float

  [[nodiscard]] constexpr bool is_float() const { return fraction_bits != 0; }
  [[nodiscard]] constexpr std::uint64_t mask() const { return ~0ULL >> (64 - bits); }
  [[nodiscard]] constexpr std::uint64_t sign() const { return 1ULL << (bits - 1); }
  [[nodiscard]] constexpr std::uint64_t least_normal() const { return 1ULL << fraction_bits; }
  [[nodiscard]] constexpr std::uint64_t infinity() const { return sign() - least_normal(); }
  [[nodiscard]] constexpr std::uint64_t nan() const { return infinity() | least_normal() / 2; }
  [[nodiscard]] constexpr int bias() const { return (1 << (bits - fraction_bits - 2)) - 1; }
};

constexpr Format format_of(DataType type) {
  switch (type) {
    case DataType::bf16:
      return {16, 7};
    case DataType::f16:
      return {16, 10};
    case DataType::f32:
      return {32, 23};
    case DataType::f64:
      return {64, 52};
    default:
      return {8 << static_cast<int>(type) % 4};
  }
}

constexpr bool has_location(Op op) {
  return op == Op::minloc || op == Op::maxloc;
}

}  // namespace wormfold::alu
