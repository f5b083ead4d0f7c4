#include "rig/oracle.hpp"
#include "rig/stimulus.hpp"
#include "support/catch.hpp"

namespace wormfold::alu {
namespace {

using Word = std::uint64_t;

constexpr std::array kBuilds{Build::full, Build::no_multipliers, Build::wide_integer};
constexpr std::array kFloats{DataType::bf16, DataType::f16, DataType::f32, DataType::f64};

Word combine(Op op, DataType type, std::array<Word, 3> words, unsigned present = 0b011) {
  const std::array jobs{Job{op, type, {Flit{words[0]}, Flit{words[1]}, Flit{words[2]}}, present}};
  return run(Build::full, jobs)[0].result[0];
}

void check_random_float_arithmetic(int batches, unsigned present) {
  constexpr int kFlitsInBatch = 10'000;
  Random random{present};
  for (const Op op : {Op::sum, Op::prod}) {
    for (const DataType type : kFloats) {
      for (int batch = 0; batch < batches; ++batch) {
        const auto jobs = random_jobs(random, {op, type}, present, kFlitsInBatch);
        REQUIRE(first_mismatch(Build::full, jobs) == kNoMismatch);
      }
    }
  }
}

void check_16_bit_sums(DataType type, unsigned stride) {
  for (unsigned addend = 0; addend <= 0xffff; addend += stride) {
    REQUIRE(first_mismatch_in_sums_with(type, addend) == kNoMismatch);
  }
}

TEST_CASE("The combiner wraps integers inside their lanes") {
  CHECK(combine(Op::sum, DataType::u8, {0x00ff'00ff, 0x0001'0002}) == 0x0000'0001);
  CHECK(combine(Op::sum, DataType::i32, {0xffff'ffff, 1}) == 0);
  CHECK(combine(Op::prod, DataType::i16, {0x0003'ffff, 0x0005'ffff}) == 0x000f'0001);
}

TEST_CASE("The combiner's logical operators give 0 or 1 in each lane") {
  CHECK(combine(Op::land, DataType::u8, {0x80'00'02, 0x01'ff'04}) == 0x01'00'01);
  CHECK(combine(Op::lxor, DataType::u16, {0x0100, 0x0002, 0x8000}, 0b111) == 1);
}

TEST_CASE("The combiner rounds float ties to even") {
  CHECK(combine(Op::sum, DataType::f32, {0x3f80'0000, 0x3380'0000}) == 0x3f80'0000);
  CHECK(combine(Op::sum, DataType::f32, {0x3f80'0001, 0x3380'0000}) == 0x3f80'0002);
  CHECK(combine(Op::sum, DataType::f16, {0x7bff, 0x4c00}) == 0x7c00);
  CHECK(combine(Op::prod, DataType::bf16, {0x0003'0001, 0x3f00'3f00}) == 0x0002'0000);
}

TEST_CASE("The combiner adds its operands in order") {
  constexpr Word kOne = 0x3ff0'0000'0000'0000;
  constexpr Word kHuge = 0x4400'0000'0000'0000;
  constexpr Word kMinusHuge = 0xc400'0000'0000'0000;
  CHECK(combine(Op::sum, DataType::f64, {kHuge, kMinusHuge, kOne}, 0b111) == kOne);
  CHECK(combine(Op::sum, DataType::f64, {kOne, kHuge, kMinusHuge}, 0b111) == 0);
}

TEST_CASE("The combiner keeps the sign of zero") {
  for (unsigned present = 1; present < 8; ++present) {
    CHECK(combine(Op::sum, DataType::f16, {0x8000, 0x8000, 0x8000}, present) == 0x8000);
  }
  CHECK(combine(Op::min, DataType::f16, {0x0000'8000, 0x8000'0000}) == 0x8000'8000);
  CHECK(combine(Op::max, DataType::f16, {0x0000'8000, 0x8000'0000}) == 0);
}

TEST_CASE("The combiner makes NaN canonical unless it stands alone") {
  for (const Op op : {Op::sum, Op::prod, Op::min, Op::max}) {
    CHECK(combine(op, DataType::f32, {0x3f80'0000, 0xff80'0123}) == 0x7fc0'0000);
    CHECK(combine(op, DataType::f32, {0x3f80'0000, 0xff80'0123}, 0b010) == 0xff80'0123);
  }
  CHECK(combine(Op::sum, DataType::f16, {0x7c00, 0xfc00}) == 0x7e00);
  CHECK(combine(Op::prod, DataType::bf16, {0xff80, 0x0000}) == 0x7fc0);
}

TEST_CASE("The combiner's minloc and maxloc prefer NaN and then the lower index") {
  for (const Op op : {Op::minloc, Op::maxloc}) {
    CHECK(combine(op, DataType::i32, {0x1'00000007, 0xffffffff'00000007}) == 0xffffffff'00000007);
    CHECK(combine(op, DataType::f32, {0x1'ff800000, 0x2'7f800001}) == 0x2'7f800001);
    CHECK(combine(op, DataType::f32, {0x2'7fc00000, 0x1'ffc00005}) == 0x1'ffc00005);
  }
  CHECK(combine(Op::minloc, DataType::f32, {0x1'00000000, 0x2'80000000}) == 0x2'80000000);
}

TEST_CASE("A reset empties the combiner") {
  std::vector<Job> jobs(kDeepLatency + 1, {.op = Op::sum, .type = DataType::f64, .present = 0b111});
  jobs[kDeepLatency - 1].reset = true;
  const auto outcomes = run(Build::full, jobs);
  for (int cycle = 0; cycle < kDeepLatency; ++cycle) CHECK(outcomes[cycle].latency == kNoResult);
  CHECK_FALSE(outcomes.back().busy);
  CHECK(outcomes.back().latency == kDeepLatency);
}

TEST_CASE("The combiner matches the oracle on every pair of corner values") {
  for (const Build build : kBuilds) {
    for (const Operation operation : operations_of(build)) {
      REQUIRE(first_mismatch(build, corner_jobs(operation)) == kNoMismatch);
    }
  }
}

TEST_CASE("The combiner matches the oracle for every operation and presence pattern") {
  Random random{1};
  for (const Build build : kBuilds) {
    for (const Operation operation : operations_of(build)) {
      for (unsigned present = 1; present < 8; ++present) {
        REQUIRE(first_mismatch(build, random_jobs(random, operation, present, 200)) == kNoMismatch);
      }
    }
  }
}

TEST_CASE("The combiner takes a different operation in every cycle") {
  Random random{2};
  for (const Build build : kBuilds) {
    REQUIRE(first_mismatch(build, mixed_jobs(random, build, 100'000)) == kNoMismatch);
  }
}

TEST_CASE("The combiner matches the oracle on random floats", "[slow]") {
  check_random_float_arithmetic(5, 0b011);
  check_random_float_arithmetic(5, 0b111);
}

TEST_CASE("The combiner adds a sample of 16-bit floats to all the others", "[slow]") {
  check_16_bit_sums(DataType::f16, 1021);
  check_16_bit_sums(DataType::bf16, 1021);
}

TEST_CASE("The combiner matches the oracle on 10 million pairs in each float lane", "[.long]") {
  check_random_float_arithmetic(1000, 0b011);
}

TEST_CASE("The combiner adds every pair of f16 values", "[.long]") {
  check_16_bit_sums(DataType::f16, 1);
}

TEST_CASE("The combiner adds every pair of bf16 values", "[.long]") {
  check_16_bit_sums(DataType::bf16, 1);
}

}  // namespace
}  // namespace wormfold::alu
