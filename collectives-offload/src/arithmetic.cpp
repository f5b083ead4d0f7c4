#include "wormfold/arithmetic.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <functional>
#include <type_traits>

#include "float_formats.hpp"
#include "wormfold/errors.hpp"
#include "wormfold/names.hpp"

namespace wormfold {
namespace {

struct Operands {
  std::span<const std::byte> left;
  std::span<std::byte> right;

  /// In blocks of a fixed size, which compilers vectorize at -O2 too.
  template <typename Element, typename Step>
  void apply(Step step) const {
    using Block = std::array<Element, 32 / sizeof(Element)>;
    const std::size_t blocks = right.size() / sizeof(Block);
    for (std::size_t block = 0; block < blocks; ++block) {
      const auto a = load<Block>(left, block);
      auto b = load<Block>(right, block);
      for (std::size_t i = 0; i < b.size(); ++i) b[i] = step(a[i], b[i]);
      store(right, block, b);
    }
    for (auto i = blocks * std::tuple_size_v<Block>; i < right.size() / sizeof(Element); ++i) {
      store<Element>(right, i, step(load<Element>(left, i), load<Element>(right, i)));
    }
  }
};

template <typename Integer>
void combine_ordered(Op op, Operands operands) {
  if (op == Op::min) return operands.apply<Integer>([](auto a, auto b) { return a < b ? a : b; });
  operands.apply<Integer>([](auto a, auto b) { return a < b ? b : a; });
}

template <typename Unsigned>
void combine_integers(Op op, bool is_signed, Operands operands) {
  switch (op) {
    case Op::sum:
      return operands.apply<Unsigned>(std::plus{});
    case Op::prod:
      // 1U keeps two u16 from being multiplied as signed ints.
      return operands.apply<Unsigned>([](auto a, auto b) { return 1U * a * b; });
    case Op::land:
      return operands.apply<Unsigned>([](auto a, auto b) { return (a != 0) & (b != 0); });
    case Op::lor:
      return operands.apply<Unsigned>([](auto a, auto b) { return (a | b) != 0; });
    case Op::lxor:
      return operands.apply<Unsigned>([](auto a, auto b) { return (a != 0) != (b != 0); });
    case Op::band:
      return operands.apply<Unsigned>(std::bit_and{});
    case Op::bor:
      return operands.apply<Unsigned>(std::bit_or{});
    case Op::bxor:
      return operands.apply<Unsigned>(std::bit_xor{});
    default:
      if (is_signed) return combine_ordered<std::make_signed_t<Unsigned>>(op, operands);
      return combine_ordered<Unsigned>(op, operands);
  }
}

/// IEEE 754-2019 minimum. The two choices differ only for zeros of both signs and for a NaN, and
/// there the union of their bits is -0 or a NaN.
template <typename Float>
Float minimum(Float a, Float b) {
  using Bits = std::conditional_t<sizeof(Float) == 4, std::uint32_t, std::uint64_t>;
  return std::bit_cast<Float>(std::bit_cast<Bits>(a < b ? a : b) |
                              std::bit_cast<Bits>(b < a ? b : a));
}

template <typename Format>
void combine_floats(Op op, Operands operands) {
  const auto apply = [&](auto step) {
    operands.apply<typename Format::Stored>([step](auto a, auto b) {
      return Format::narrow(step(Format::widen(a), Format::widen(b)));
    });
  };
  if (op == Op::sum) return apply(std::plus{});
  if (op == Op::prod) return apply(std::multiplies{});
  if (op == Op::min) return apply([](auto a, auto b) { return minimum(a, b); });
  apply([](auto a, auto b) { return -minimum(-a, -b); });
}

/// `standing` maps a value's bits to a number, and the lowest number wins.
template <typename Standing>
void combine_located(Operands operands, Standing standing) {
  using Pair = Located<std::uint32_t>;
  operands.apply<Pair>([standing](Pair a, Pair b) {
    const auto of_a = standing(a.value);
    const auto of_b = standing(b.value);
    const bool right_wins = (of_b < of_a) | ((of_b == of_a) & (b.index < a.index));
    return Pair{select(right_wins, b.value, a.value),
                static_cast<std::int32_t>(select(right_wins, b.index, a.index))};
  });
}

void combine_located(Op op, DataType type, Operands operands) {
  constexpr std::uint32_t kSign = 1U << 31;
  const std::uint32_t reverse = op == Op::maxloc ? ~0U : 0U;
  if (type != DataType::f32) {
    const std::uint32_t flip = reverse ^ (type == DataType::i32 ? kSign : 0U);
    return combine_located(operands, [flip](std::uint32_t bits) { return bits ^ flip; });
  }
  combine_located(operands, [reverse](std::uint32_t bits) {
    const auto ascending = select(bits >= kSign, ~bits, bits | kSign);
    return select(std::isnan(std::bit_cast<float>(bits)), 0, ascending ^ reverse);
  });
}

/// Rounds to the odd neighbor, which keeps what a second, coarser rounding needs to be correct.
float round_to_odd(double value) {
  const auto nearest = static_cast<float>(value);
  if (nearest == value || std::isnan(value)) return nearest;
  const bool overshot = std::fabs(nearest) > std::fabs(value);
  return std::bit_cast<float>((std::bit_cast<std::uint32_t>(nearest) - overshot) | 1U);
}

}  // namespace

void combine(Op op, DataType type, std::span<const std::byte> left, std::span<std::byte> right) {
  if (!applies(op, type) || left.size() != right.size()) {
    throw BadInput{fmt::format("cannot take the {} of {} and {} bytes of {}", name_of(op),
                               left.size(), right.size(), name_of(type))};
  }
  const Operands operands{left, right};
  if (has_location(op)) return combine_located(op, type, operands);
  if (is_floating(type)) {
    return with_format(type, [&](auto format) { combine_floats<decltype(format)>(op, operands); });
  }
  const bool is_signed = type <= DataType::i64;
  switch (size_of(type)) {
    case 1:
      return combine_integers<std::uint8_t>(op, is_signed, operands);
    case 2:
      return combine_integers<std::uint16_t>(op, is_signed, operands);
    case 4:
      return combine_integers<std::uint32_t>(op, is_signed, operands);
    default:
      return combine_integers<std::uint64_t>(op, is_signed, operands);
  }
}

void combine(const Call& call, std::span<const std::byte> left, std::span<std::byte> right) {
  if (call.user_op) return call.user_op->combine(left, right);
  combine(call.op, call.type, left, right);
}

double from_f16(std::uint16_t bits) {
  return F16Format::widen(bits);
}

double from_bf16(std::uint16_t bits) {
  return Bf16Format::widen(bits);
}

std::uint16_t to_f16(double value) {
  return F16Format::narrow(round_to_odd(value));
}

std::uint16_t to_bf16(double value) {
  return Bf16Format::narrow(round_to_odd(value));
}

double load_float(DataType type, std::span<const std::byte> vector, std::size_t index) {
  return with_format(type, [&]<typename Format>(Format) -> double {
    return Format::widen(load<typename Format::Stored>(vector, index));
  });
}

void store_float(DataType type, std::span<std::byte> vector, std::size_t index, double value) {
  with_format(type, [&]<typename Format>(Format) {
    using Stored = typename Format::Stored;
    store(vector, index, Format::narrow(sizeof(Stored) == 2 ? round_to_odd(value) : value));
  });
}

}  // namespace wormfold
