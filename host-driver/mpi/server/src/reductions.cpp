#include "reductions.hpp"

#include <cmath>
#include <limits>

namespace wormfold::mpi {
namespace {

using Shape = wire::Element::Shape;
/// On one packed element: right = left op right.
using Combine = void (*)(Op op, const std::byte* left, std::byte* right);

template <typename T>
T load(const std::byte* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

/// x87's long double fills only 10 of its bytes, and results must not depend on the rest.
template <typename T>
void store(std::byte* to, T value) {
  std::memset(to, 0, sizeof value);
  std::memcpy(to, &value, std::numeric_limits<T>::digits == 64 ? 10 : sizeof value);
}

/// As in the routers, a NaN beats every number.
template <typename T>
bool beats(T one, T other, bool wants_least) {
  if (std::isnan(one) || std::isnan(other)) return !std::isnan(other);
  return wants_least ? one < other : one > other;
}

void combine_long_doubles(Op op, const std::byte* left, std::byte* right) {
  const auto a = load<long double>(left);
  const auto b = load<long double>(right);
  if (op == Op::sum || op == Op::prod) return store(right, op == Op::sum ? a + b : a * b);
  const bool wants_least = op == Op::min;
  // Of two zeros, the negative one is the lesser.
  const bool left_wins = a == b ? std::signbit(a) == wants_least : beats(a, b, wants_least);
  store(right, left_wins ? a : b);
}

template <typename T>
void multiply_complex(Op /*op*/, const std::byte* left, std::byte* right) {
  const T a = load<T>(left);
  const T b = load<T>(left + sizeof(T));
  const T c = load<T>(right);
  const T d = load<T>(right + sizeof(T));
  store(right, a * c - b * d);
  store(right + sizeof(T), a * d + b * c);
}

template <typename T>
void locate(Op op, const std::byte* left, std::byte* right) {
  const T a = load<T>(left);
  const T b = load<T>(right);
  const bool wants_least = op == Op::minloc;
  const bool comes_first = load<int>(left + sizeof(T)) < load<int>(right + sizeof(T));
  if (beats(a, b, wants_least) || (comes_first && !beats(b, a, wants_least))) {
    std::memcpy(right, left, sizeof(T) + sizeof(int));
  }
}

struct Lack {
  Combine combine = nullptr;
  std::size_t element_bytes = 0;
  const char* what = nullptr;
};

/// Nothing, if the driver has the operator. A complex sum is a sum of twice as many reals.
Lack lack_for(const wire::Reduction& reduction) {
  const auto [type, shape, long_double] = reduction.element;
  const std::size_t bytes = reduction.element_bytes;
  if (shape == Shape::complex && reduction.op == Op::prod) {
    return {long_double             ? multiply_complex<long double>
            : type == DataType::f64 ? multiply_complex<double>
                                    : multiply_complex<float>,
            bytes, "complex products"};
  }
  if (shape == Shape::value_and_index && (long_double || !applies(reduction.op, type))) {
    return {long_double             ? locate<long double>
            : type == DataType::f64 ? locate<double>
            : type == DataType::i64 ? locate<std::int64_t>
                                    : locate<short>,
            bytes, "minloc or maxloc, except on 32-bit values"};
  }
  if (long_double) return {combine_long_doubles, sizeof(long double), "long double arithmetic"};
  return {};
}

}  // namespace

std::string set_predefined_operator(Call& call, const wire::Reduction& reduction) {
  const Lack lack = lack_for(reduction);
  if (lack.combine == nullptr) {
    call.type = reduction.element.type;
    call.op = reduction.op;
    return {};
  }
  const auto combine = [lack, op = reduction.op](std::span<const std::byte> left,
                                                 std::span<std::byte> right) {
    for (std::size_t at = 0; at < right.size(); at += lack.element_bytes) {
      lack.combine(op, &left[at], &right[at]);
    }
  };
  call.user_op = std::make_shared<UserOp>(UserOp{lack.element_bytes, true, combine});
  return std::string{"the routers have no "} + lack.what;
}

}  // namespace wormfold::mpi
