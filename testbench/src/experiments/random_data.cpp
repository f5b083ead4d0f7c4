#include "wormfold/random_data.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "wormfold/arithmetic.hpp"
#include "wormfold/random.hpp"

namespace wormfold {
namespace {

class Operands {
 public:
  Operands(const Call& call, int ranks, Random random)
      : op_{call.reduces() ? call.op : Op::sum},
        lane_bits_{8 * size_of(call.type)},
        ranks_{static_cast<std::uint64_t>(ranks)},
        rare_{std::min(0.5, 1.0 / ranks)},
        factor_spread_{std::min(1.0, 4 / std::sqrt(ranks))},
        random_{random} {}

  std::uint64_t integer() {
    switch (op_) {
      case Op::prod:
        return random_.bits() | 1;  // Odd factors wrap, but never reach 0.
      case Op::land:
        return is_rare() ? 0 : one_bit();
      case Op::lor:
        return is_rare() ? one_bit() : 0;
      case Op::lxor:
        return random_.below(2) == 0 ? 0 : one_bit();
      case Op::band:
        return is_rare() ? random_.bits() : ~std::uint64_t{0};
      case Op::bor:
        return is_rare() ? random_.bits() : 0;
      case Op::minloc:
      case Op::maxloc:
        return static_cast<std::uint64_t>(often_tied());
      default:
        return random_.bits();
    }
  }

  double real() {
    if (has_location(op_)) return static_cast<double>(often_tied()) / 4;
    const std::uint64_t bits = random_.bits();
    const double sign = (bits & 1) == 0 ? 1 : -1;
    // So near 1 that the product of all ranks stays within the range of f16.
    if (op_ == Op::prod) return sign * (1 + (random_.fraction() - 0.5) * factor_spread_);
    // Eight binades, so that sums have to align, round and cancel.
    return sign * (1 + random_.fraction()) * static_cast<double>(1U << (bits >> 61)) / 16;
  }

 private:
  /// True at about one rank for each element, so that this rank decides the result.
  bool is_rare() { return random_.fraction() < rare_; }
  std::uint64_t one_bit() { return std::uint64_t{1} << (random_.bits() & (lane_bits_ - 1)); }
  std::int64_t often_tied() {
    return static_cast<std::int64_t>(random_.below(ranks_ + 1) - (ranks_ + 1) / 2);
  }

  Op op_;
  std::size_t lane_bits_;
  std::uint64_t ranks_;
  double rare_;
  double factor_spread_;
  Random random_;
};

}  // namespace

std::vector<std::byte> random_input(const Call& call, int rank, int ranks, std::uint64_t seed) {
  Operands operands{call, ranks, Random{seed, static_cast<std::uint64_t>(rank)}};
  const std::size_t value_size = size_of(call.type);
  const std::size_t element_size = call.user_op ? value_size : call.element_size();
  std::vector<std::byte> input(call.input_bytes(rank, ranks));
  for (std::size_t at = 0; at + element_size <= input.size(); at += element_size) {
    const auto element = std::span{input}.subspan(at, element_size);
    if (is_floating(call.type)) {
      store_float(call.type, element, 0, operands.real());
    } else {
      const std::uint64_t value = operands.integer();
      std::memcpy(element.data(), &value, value_size);
    }
    if (element_size > value_size) std::memcpy(&element[value_size], &rank, sizeof rank);
  }
  return input;
}

}  // namespace wormfold
