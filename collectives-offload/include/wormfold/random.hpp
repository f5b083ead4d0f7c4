#pragma once

#include <cstdint>

namespace wormfold {

/// SplitMix64. Unlike <random>'s distributions, it gives the same numbers with every library.
class Random {
 public:
  /// Different streams of one seed are unrelated.
  Random(std::uint64_t seed, std::uint64_t stream) : state_{mix(mix(seed) + stream)} {}

  std::uint64_t bits() { return mix(state_ += 0x9E3779B97F4A7C15); }
  /// From 0 up to, but not including, `bound`, which is far below 2^64.
  std::uint64_t below(std::uint64_t bound) { return bits() % bound; }
  /// From 0 up to, but not including, 1.
  double fraction() { return static_cast<double>(bits() >> 11) * 0x1p-53; }

 private:
  static std::uint64_t mix(std::uint64_t x) {
    x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9;
    x = (x ^ (x >> 27)) * 0x94D049BB133111EB;
    return x ^ (x >> 31);
  }

  std::uint64_t state_;
};

}  // namespace wormfold
