#include "wormfold/reference.hpp"

#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <random>

#include "support/catch.hpp"
#include "wormfold/arithmetic.hpp"
#include "wormfold/errors.hpp"
#include "wormfold/reproducible.hpp"

using namespace wormfold;
using enum Collective;

namespace {

template <typename Element>
using Rows = std::vector<std::vector<Element>>;

template <typename Element>
Reference reference_of(const Call& call, const Rows<Element>& rows, const Execution& how = {}) {
  std::vector<std::span<const std::byte>> inputs(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) inputs[i] = std::as_bytes(std::span{rows[i]});
  return {std::vector(rows.size(), call), inputs, how};
}

template <typename Element>
Rows<Element> expected_of(const Call& call, const Rows<Element>& rows, const Execution& how = {}) {
  const Reference reference = reference_of(call, rows, how);
  Rows<Element> outputs(rows.size());
  for (std::size_t rank = 0; rank < rows.size(); ++rank) {
    const auto bytes = reference.expected(static_cast<int>(rank));
    outputs[rank].resize(bytes.size() / sizeof(Element));
    std::ranges::copy(bytes, std::as_writable_bytes(std::span{outputs[rank]}).begin());
  }
  return outputs;
}

/// The steps of reproducible.hpp over one value from each rank, held against the reference.
template <typename Float>
Float reproducible_sum(const std::vector<Float>& values) {
  const Call call{allreduce, sizeof(Float) == 4 ? DataType::f32 : DataType::f64, Op::sum, {}, 1};
  const auto bytes = [](const auto& value) { return std::as_bytes(std::span{&value, 1}); };
  auto range = reproducible::range_of(call.type, {});
  Rows<Float> rows;
  for (const Float value : values) {
    combine(reproducible::range_call(), bytes(reproducible::range_of(call.type, bytes(value))),
            std::as_writable_bytes(std::span{&range, 1}));
    rows.push_back({value});
  }
  const Call limbs = reproducible::limb_call(call, range);
  std::vector<std::byte> sums(limbs.block_bytes(0));
  for (const Float value : values) {
    combine(limbs, reproducible::encode(call.type, range, bytes(value)), sums);
  }
  Float sum = 0;
  reproducible::decode(call.type, range, sums, std::as_writable_bytes(std::span{&sum, 1}));
  reference_of(call, rows, Reproducibly{}).check(0, bytes(sum));
  return sum;
}

}  // namespace

TEST_CASE("the reference follows the definition of each collective") {
  const auto on = [](Collective collective, std::size_t count, const Rows<int>& rows) {
    return expected_of(
        {.collective = collective, .type = DataType::i32, .count = count, .root = 1, .shift = -4},
        rows);
  };
  using R = Rows<int>;
  const R singles{{1}, {2}, {4}};
  const R triples{{1, 2, 3}, {10, 20, 30}, {100, 200, 300}};
  CHECK(on(barrier, 0, R(3)) == R(3));
  CHECK(on(broadcast, 1, {{}, {7}, {}}) == R{{7}, {7}, {7}});
  CHECK(on(reduce, 1, singles) == R{{}, {7}, {}});
  CHECK(on(allreduce, 1, singles) == R{{7}, {7}, {7}});
  CHECK(on(scan, 1, singles) == R{{1}, {3}, {7}});
  CHECK(on(exscan, 1, singles) == R{{}, {1}, {3}});
  CHECK(on(shift, 1, singles) == R{{2}, {4}, {1}});
  CHECK(on(scatter, 1, {{}, {1, 2, 4}, {}}) == singles);
  CHECK(on(gather, 1, singles) == R{{}, {1, 2, 4}, {}});
  CHECK(on(allgather, 1, singles) == R(3, {1, 2, 4}));
  CHECK(on(reduce_scatter, 1, triples) == R{{111}, {222}, {333}});
  CHECK(on(alltoall, 1, triples) == R{{1, 10, 100}, {2, 20, 200}, {3, 30, 300}});
  CHECK(expected_of({.collective = reduce_scatter, .type = DataType::i32, .counts = {2, 0, 1}},
                    triples) == R{{111, 222}, {}, {333}});
}

TEST_CASE("a mismatch names rank and element and both values") {
  const auto reference =
      reference_of<std::int8_t>({allreduce, DataType::i8, Op::sum, {}, 2}, {{1, 100}, {2, 100}});
  CHECK_THROWS_WITH(reference.check(1, std::array{std::byte{3}, std::byte{127}}),
                    "allreduce: rank 1, element 1: expected -56, actual 127");
  CHECK_THROWS_AS(reference.check(1, std::array{std::byte{3}}), Mismatch);
}

TEST_CASE("the reference replays each stripe in the order of its tree") {
  const Call call{allreduce, DataType::f64, Op::sum, {}, 2};
  const Rows<double> rows{{1e16, 1e16}, {1, 1}, {-1e16, -1e16}};
  const FoldOrder in_order{{0, 1}, {1, 2}};
  const FoldOrder ends_first{{0, 2}, {2, 1}};
  CHECK(expected_of(call, rows, OnTrees{{{0, 8}, in_order}, {{8, 8}, ends_first}}) ==
        Rows<double>(3, {0, 1}));
}

TEST_CASE("the reference replays a schedule for floats and distrusts it for integers") {
  const Group group{Machine{{.topology = Topology::mesh({4})}}};
  const Algorithm& doubling = find_algorithm(allreduce, "recursive-doubling");
  const Call floats{allreduce, DataType::f64, Op::sum, {}, 1};
  const Rows<double> rows{{1e16}, {1}, {-1e16}, {1}};
  CHECK(expected_of(floats, rows) == Rows<double>(4, {1}));
  CHECK(expected_of(floats, rows, BySchedules{&doubling, &group}) == Rows<double>(4, {0}));

  const Algorithm selfish{"selfish", allreduce,
                          [](ScheduleBuilder& s) { s.copy(s.input(), s.output()); }};
  const BySchedules wrong{&selfish, &group};
  CHECK(expected_of<int>({allreduce, DataType::i32, Op::sum, {}, 1}, {{1}, {2}, {3}, {4}}, wrong) ==
        Rows<int>(4, {10}));
  CHECK_THROWS_AS(reference_of(floats, rows, wrong), Mismatch);
}

TEST_CASE("an order that drops an operand falls outside the rounding bound") {
  const Call call{allreduce, DataType::f64, GENERATE(Op::sum, Op::prod), {}, 1};
  const double nearly_neutral = (call.op == Op::sum ? 0 : 1) + 0x1p-48;
  const FoldOrder forgetful{{0, 1}};
  CHECK_THROWS_WITH(
      reference_of<double>(call, {{1.5}, {1.25}, {nearly_neutral}}, OnTrees{{{0, 8}, forgetful}}),
      ContainsSubstring("rounding bound"));
}

TEST_CASE("the rounding bound raises no false alarm at the ends of a format") {
  const auto [type, least, most] =
      GENERATE(table<DataType, int, int>({{DataType::f16, -25, 16},
                                          {DataType::bf16, -134, 128},
                                          {DataType::f32, -150, 128},
                                          {DataType::f64, -1075, 1024}}));
  const Call call{scan, type, GENERATE(Op::sum, Op::prod), {}, 2000};
  std::mt19937_64 random{1};
  const std::array exponents{least, least + 8, least / 2, 0, 0, most / 2, most - 2};
  Rows<std::byte> rows(5, std::vector<std::byte>(call.block_bytes(0)));
  for (auto& row : rows) {
    for (std::size_t i = 0; i < call.count; ++i) {
      const int exponent = exponents[(i + random() % 2 * random()) % exponents.size()];
      store_float(type, row, i,
                  std::ldexp(std::uniform_real_distribution{-4.1, 4.1}(random), exponent));
    }
  }
  CHECK_NOTHROW(reference_of(call, rows));
}

TEMPLATE_TEST_CASE("reproducible sums are exact until one rounding", "", float, double) {
  using Limits = std::numeric_limits<TestType>;
  const auto sum = reproducible_sum<TestType>;
  const TestType half_place = Limits::epsilon() / 2;
  const TestType tiny = Limits::denorm_min();
  CHECK(sum({1e16, 1, -1e16}) == 1);
  CHECK(sum({Limits::max(), Limits::max(), tiny, -Limits::max(), -Limits::max()}) == tiny);
  CHECK(sum({1, half_place}) == 1);
  CHECK(sum({1, half_place, tiny}) == 1 + 2 * half_place);
  CHECK(sum({-1, -3 * half_place, tiny}) == -1 - 2 * half_place);
  CHECK(sum({Limits::max(), Limits::max()}) == Limits::infinity());
  CHECK(sum({1, -Limits::infinity()}) == -Limits::infinity());
  CHECK(std::isnan(sum({Limits::infinity(), -Limits::infinity()})));
  CHECK(std::isnan(sum({1, -Limits::quiet_NaN()})));
  CHECK(std::signbit(sum({-0.0, -0.0})));
  CHECK(!std::signbit(sum({-0.0, 0.0})));
  CHECK(!std::signbit(sum({-0.0, 1, -1})));
  const TestType all_ones = 2 * half_place - 2;
  CHECK(sum(std::vector(Topology::kMaxNodes, all_ones)) == all_ones * Topology::kMaxNodes);

  // Few bits each, so that ties and cancellation are common.
  std::mt19937 random{1};
  for (int run = 0; run < 3000; ++run) {
    const int span = Limits::max_exponent - Limits::min_exponent;
    const int base = Limits::min_exponent - Limits::digits + random() % span;
    std::vector<TestType> values(1 + random() % 8);
    for (auto& value : values) {
      value = std::ldexp(TestType(random() % 15) - 7,
                         base + random() % 4 * (Limits::digits - random() % 3));
    }
    sum(values);
  }
}

TEST_CASE("a reproducible sum refuses a mix of f32 and f64") {
  auto range = reproducible::range_of(DataType::f32, {});
  range.has_f64 = 1;
  CHECK_THROWS_AS(reproducible::limb_call({allreduce, DataType::f32}, range), BadInput);
}
