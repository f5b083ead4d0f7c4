#include "wormfold/arithmetic.hpp"

#include <bit>
#include <cmath>
#include <limits>
#include <vector>

#include "support/catch.hpp"
#include "wormfold/errors.hpp"

using namespace wormfold;

namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

/// On enough copies to pass through both the vectorized loop and its tail.
template <typename Element>
Element combined(Op op, DataType type, Element left, Element right) {
  const std::vector lefts(37, left);
  std::vector rights(37, right);
  combine(op, type, std::as_bytes(std::span{lefts}), std::as_writable_bytes(std::span{rights}));
  using Bytes = std::array<std::byte, sizeof(Element)>;
  REQUIRE(std::bit_cast<Bytes>(rights.front()) == std::bit_cast<Bytes>(rights.back()));
  return rights.front();
}

}  // namespace

TEST_CASE("software integers wrap and compare by their own signedness") {
  CHECK(combined<std::int8_t>(Op::sum, DataType::i8, 127, 1) == -128);
  CHECK(combined<std::uint16_t>(Op::prod, DataType::u16, 65535, 65535) == 1);
  CHECK(combined<std::int32_t>(Op::min, DataType::i32, -1, 1) == -1);
  CHECK(combined<std::int32_t>(Op::min, DataType::u32, -1, 1) == 1);
  CHECK(combined<std::int64_t>(Op::max, DataType::i64, -1, 1) == 1);
  CHECK(combined<std::int64_t>(Op::max, DataType::u64, -1, 1) == -1);
  CHECK(combined(Op::land, DataType::i32, 2, 4) == 1);
  CHECK(combined(Op::lor, DataType::i32, 0, 4) == 1);
  CHECK(combined(Op::lxor, DataType::i32, 2, 4) == 0);
  CHECK(combined(Op::band, DataType::i32, 6, 3) == 2);
  CHECK(combined(Op::bor, DataType::i32, 6, 3) == 7);
  CHECK(combined(Op::bxor, DataType::i32, 6, 3) == 5);
  CHECK_THROWS_AS(combined(Op::bor, DataType::f32, 1, 1), BadInput);
}

TEST_CASE("software floats give the canonical NaN and order their zeros") {
  const auto type = GENERATE(DataType::bf16, DataType::f16, DataType::f32, DataType::f64);
  const auto encoded = [&](double value) {
    std::vector<std::byte> bytes(size_of(type));
    store_float(type, bytes, 0, value);
    return bytes;
  };
  const auto result = [&](Op op, const std::vector<std::byte>& left, std::vector<std::byte> right) {
    combine(op, type, left, right);
    return right;
  };
  const std::vector odd_nan(size_of(type), std::byte{0xff});
  for (const Op op : {Op::sum, Op::prod, Op::min, Op::max}) {
    CHECK(result(op, odd_nan, encoded(1)) == encoded(kNan));
    CHECK(result(op, encoded(-kInfinity), odd_nan) == encoded(kNan));
  }
  CHECK(result(Op::sum, encoded(kInfinity), encoded(-kInfinity)) == encoded(kNan));
  CHECK(result(Op::sum, encoded(-0.0), encoded(-0.0)) == encoded(-0.0));
  CHECK(result(Op::prod, encoded(1.5), encoded(-3)) == encoded(-4.5));
  for (const double zero : {0.0, -0.0}) {
    CHECK(result(Op::min, encoded(zero), encoded(-zero)) == encoded(-0.0));
    CHECK(result(Op::max, encoded(zero), encoded(-zero)) == encoded(0.0));
  }
  CHECK(result(Op::min, encoded(2), encoded(-3)) == encoded(-3));
  CHECK(result(Op::max, encoded(2), encoded(-3)) == encoded(2));
}

TEST_CASE("software minloc and maxloc break ties by the lower index") {
  using Pair = Located<float>;
  const auto winner = [](Op op, Pair a, Pair b) {
    const int index = combined(op, DataType::f32, a, b).index;
    CHECK(combined(op, DataType::f32, b, a).index == index);
    return index;
  };
  CHECK(winner(Op::minloc, {1, 5}, {1, -3}) == -3);
  CHECK(winner(Op::minloc, {0.0F, 1}, {-0.0F, 2}) == 2);
  CHECK(winner(Op::maxloc, {-2, 1}, {-1, 2}) == 2);
  for (const Op op : {Op::minloc, Op::maxloc}) {
    CHECK(winner(op, {NAN, 9}, {INFINITY, 2}) == 9);
    CHECK(winner(op, {NAN, 9}, {-INFINITY, 2}) == 9);
    CHECK(winner(op, {NAN, 9}, {-NAN, 2}) == 2);
  }
  CHECK(combined<Located<int>>(Op::minloc, DataType::i32, {-1, 0}, {1, 1}).index == 0);
  CHECK(combined<Located<int>>(Op::minloc, DataType::u32, {-1, 0}, {1, 1}).index == 1);
}

TEST_CASE("doubles round to the nearest even f16 and bf16 at every boundary") {
  const bool is_f16 = GENERATE(true, false);
  const auto widen = is_f16 ? from_f16 : from_bf16;
  const auto narrow = is_f16 ? to_f16 : to_bf16;
  const int infinity = is_f16 ? 0x7c00 : 0x7f80;
  CHECK(widen(1) == (is_f16 ? 0x1p-24 : 0x1p-133));
  CHECK(widen(infinity - 1) == (is_f16 ? 65504 : 0x1.fep127));
  CHECK(widen(infinity) == kInfinity);
  CHECK(narrow(1e300) == infinity);
  CHECK(narrow(-1e-300) == 0x8000);
  CHECK(narrow(-kNan) == (is_f16 ? 0x7e00 : 0x7fc0));
  int wrong = 0;
  for (int bits = 0; bits < infinity; ++bits) {
    const double value = widen(bits);
    const double next = bits + 1 < infinity ? widen(bits + 1) : 2 * value - widen(bits - 1);
    const double middle = (value + next) / 2;
    wrong += narrow(-value) != bits + 0x8000 || narrow(middle) != bits + bits % 2 ||
             narrow(std::nextafter(middle, 0)) != bits ||
             narrow(std::nextafter(middle, kInfinity)) != bits + 1;
  }
  CHECK(wrong == 0);
}
