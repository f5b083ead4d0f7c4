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
    const double sign = 1 - 2 * static_cast<int>(bits & 1);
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

/// `operands` is a copy, which the stores cannot alias, so that it stays in registers.
template <typename Draw>
[[gnu::flatten]] std::vector<std::byte> drawn(std::size_t bytes, Operands operands, Draw draw) {
  using Element = decltype(draw(operands));
  std::vector<std::byte> input(bytes);
  std::byte* next = input.data();
  for (std::size_t left = bytes / sizeof(Element); left > 0; --left, next += sizeof(Element)) {
    const Element element = draw(operands);
    std::memcpy(next, &element, sizeof element);
  }
  return input;
}

}  // namespace

std::vector<std::byte> random_input(const Call& call, int rank, int ranks, std::uint64_t seed) {
  const auto of = [&](auto draw) {
    return drawn(call.input_bytes(rank, ranks),
                 {call, ranks, Random{seed, static_cast<std::uint64_t>(rank)}}, draw);
  };
  const auto of_located = [&](auto draw) {
    if (call.user_op || !call.reduces() || !has_location(call.op)) return of(draw);
    return of([=](Operands& from) { return Located<decltype(draw(from))>{draw(from), rank}; });
  };
  switch (call.type) {
    case DataType::i8:
    case DataType::u8:
      return of([](Operands& from) -> std::uint8_t { return from.integer(); });
    case DataType::i16:
    case DataType::u16:
      return of([](Operands& from) -> std::uint16_t { return from.integer(); });
    case DataType::i32:
    case DataType::u32:
      return of_located([](Operands& from) -> std::uint32_t { return from.integer(); });
    case DataType::bf16:
      return of([](Operands& from) { return to_bf16(from.real()); });
    case DataType::f16:
      return of([](Operands& from) { return to_f16(from.real()); });
    case DataType::f32:
      return of_located([](Operands& from) { return static_cast<float>(from.real()); });
    case DataType::f64:
      return of([](Operands& from) { return from.real(); });
    default:
      return of([](Operands& from) { return from.integer(); });
  }
}

}  // namespace wormfold
