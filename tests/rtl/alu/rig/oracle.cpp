#include "oracle.hpp"

#include <fmt/format.h>
#include <mpfr.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <compare>

#include "format.hpp"

namespace wormfold::alu {
namespace {

using Word = std::uint64_t;

double power_of_two(int exponent) {
  return std::bit_cast<double>(static_cast<Word>(exponent + 1023) << 52);
}

double decode(Format format, Word bits) {
  if (format.bits == 64) return std::bit_cast<double>(bits);
  if (format.bits == 32) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  const Word magnitude = bits & ~format.sign();
  if (magnitude > format.infinity()) return NAN;
  const int field = static_cast<int>(magnitude >> format.fraction_bits);
  const Word significand = magnitude % format.least_normal() + (field ? format.least_normal() : 0);
  const int exponent = std::max(field, 1) - format.bias() - format.fraction_bits;
  const double value = static_cast<double>(significand) * power_of_two(exponent);
  return (magnitude == format.infinity() ? INFINITY : value) * (magnitude == bits ? 1 : -1);
}

/// The FPU does the rounding, to nearest even.
Word encode(Format format, double value) {
  if (std::isnan(value)) return format.nan();
  if (format.bits == 64) return std::bit_cast<Word>(value);
  if (format.bits == 32) return std::bit_cast<std::uint32_t>(static_cast<float>(value));
  const Word sign = std::signbit(value) ? format.sign() : 0;
  if (std::isinf(value)) return sign | format.infinity();
  const int least = 1 - format.bias();
  const int exponent =
      std::max(static_cast<int>(std::bit_cast<Word>(std::abs(value)) >> 52) - 1023, least);
  const Word units = std::llrint(std::abs(value) * power_of_two(format.fraction_bits - exponent));
  return sign | std::min((exponent - least) * format.least_normal() + units, format.infinity());
}

double mpfr_arithmetic(Op op, Format format, double a, double b) {
  // MPFR's significands lie in [1/2, 1), so its exponents are one above those of IEEE 754.
  mpfr_set_emin(2 - format.bias() - format.fraction_bits);
  mpfr_set_emax(format.bias() + 1);
  mpfr_t x, y;
  mpfr_inits2(format.fraction_bits + 1, x, y, static_cast<mpfr_ptr>(nullptr));
  mpfr_set_d(x, a, MPFR_RNDN);
  mpfr_set_d(y, b, MPFR_RNDN);
  mpfr_subnormalize(x, (op == Op::sum ? mpfr_add : mpfr_mul)(x, x, y, MPFR_RNDN), MPFR_RNDN);
  const double result = mpfr_get_d(x, MPFR_RNDN);
  mpfr_clears(x, y, static_cast<mpfr_ptr>(nullptr));
  return result;
}

template <typename Number>
Number arithmetic(Op op, Number a, Number b) {
  return op == Op::sum ? a + b : a * b;
}

bool is_nan(Format format, Word bits) {
  return format.is_float() && std::isnan(decode(format, bits));
}

std::partial_ordering compare(DataType type, Word a, Word b) {
  const Format format = format_of(type);
  if (format.is_float()) {
    const double x = decode(format, a);
    const double y = decode(format, b);
    return x == y ? std::signbit(y) <=> std::signbit(x) : x <=> y;
  }
  if (type >= DataType::u8) return a <=> b;
  const int unused = 64 - format.bits;
  return static_cast<std::int64_t>(a << unused) <=> static_cast<std::int64_t>(b << unused);
}

Word combine_lane(Op op, DataType type, Word a, Word b) {
  const Format format = format_of(type);
  switch (op) {
    case Op::sum:
    case Op::prod: {
      if (!format.is_float()) return arithmetic(op, a, b) & format.mask();
      const double x = decode(format, a);
      const double y = decode(format, b);
      if (format.bits == 64) return encode(format, arithmetic(op, x, y));
      if (format.bits == 16) return encode(format, mpfr_arithmetic(op, format, x, y));
      return encode(format, arithmetic(op, static_cast<float>(x), static_cast<float>(y)));
    }
    case Op::min:
    case Op::max:
      if (is_nan(format, a) || is_nan(format, b)) return format.nan();
      return std::is_lt(compare(type, a, b)) == (op == Op::min) ? a : b;
    case Op::land:
      return a != 0 && b != 0;
    case Op::lor:
      return a != 0 || b != 0;
    case Op::lxor:
      return (a != 0) != (b != 0);
    case Op::band:
      return a & b;
    case Op::bor:
      return a | b;
    default:
      return a ^ b;
  }
}

Word combine_pairs(Op op, DataType type, Word a, Word b) {
  const Format format = format_of(type);
  const Word x = a & format.mask();
  const Word y = b & format.mask();
  if (is_nan(format, x) != is_nan(format, y)) return is_nan(format, x) ? a : b;
  const auto order = compare(type, x, y);
  if (std::is_lt(order)) return op == Op::minloc ? a : b;
  if (std::is_gt(order)) return op == Op::minloc ? b : a;
  return static_cast<std::int32_t>(b >> 32) < static_cast<std::int32_t>(a >> 32) ? b : a;
}

Word combine_words(Op op, DataType type, Word a, Word b) {
  if (has_location(op)) return combine_pairs(op, type, a, b);
  const Format format = format_of(type);
  Word result = 0;
  for (int at = 0; at < 64; at += format.bits) {
    result |= combine_lane(op, type, a >> at & format.mask(), b >> at & format.mask()) << at;
  }
  return result;
}

Outcome expected_outcome(const Job& job, int words) {
  Outcome outcome;
  if (!job.valid) return outcome;
  int seen = 0;
  for (int i = 0; i < 3; ++i) {
    if ((job.present >> i & 1) == 0) continue;
    for (int word = 0; word < words; ++word) {
      const Word operand = job.operands[i][word];
      Word& result = outcome.result[word];
      result = seen == 0 ? operand : combine_words(job.op, job.type, result, operand);
    }
    ++seen;
  }
  const bool deep = job.op == Op::prod || (job.op == Op::sum && format_of(job.type).is_float());
  outcome.latency = deep && seen > 1 ? kDeepLatency : 0;
  return outcome;
}

std::string describe(const Flit& flit) {
  return fmt::format("{:016x}_{:016x}", flit[1], flit[0]);
}

std::string describe(const Outcome& outcome) {
  return fmt::format("{} after {} edges, busy {}", describe(outcome.result), outcome.latency,
                     outcome.busy);
}

std::string describe(const Job& job, const Outcome& expected, const Outcome& actual) {
  return fmt::format("{} of {}, present {:03b}\n{}\n{}\n{}\nexpected {}\nactual   {}",
                     hw::names<Op>[static_cast<int>(job.op)].second,
                     hw::names<DataType>[static_cast<int>(job.type)].second, job.present,
                     describe(job.operands[0]), describe(job.operands[1]),
                     describe(job.operands[2]), describe(expected), describe(actual));
}

}  // namespace

std::string first_mismatch(Build build, std::span<const Job> jobs) {
  const auto outcomes = run(build, jobs);
  std::size_t idle_from = 0;
  for (std::size_t cycle = 0; cycle < jobs.size(); ++cycle) {
    Outcome expected = expected_outcome(jobs[cycle], words_in(build));
    expected.busy = cycle < idle_from;
    if (expected.latency == kDeepLatency) idle_from = cycle + kDeepLatency + 1;
    if (outcomes[cycle] != expected) return describe(jobs[cycle], expected, outcomes[cycle]);
  }
  return kNoMismatch;
}

// A double has more than twice the precision of either format, so rounding twice does no harm.
std::string first_mismatch_in_sums_with(DataType type, std::uint16_t addend) {
  const Format format = format_of(type);
  constexpr Word kEachLane = 0x0001'0001'0001'0001;
  std::vector<Job> jobs(0x4000, {Op::sum, type, {Flit{addend * kEachLane}}});
  for (Word i = 0; i < jobs.size(); ++i) {
    jobs[i].operands[1][0] = i * kEachLane + 0xc000'8000'4000'0000;
  }
  const auto outcomes = run(Build::full, jobs);
  const double x = decode(format, addend);
  for (Word i = 0; i < jobs.size(); ++i) {
    Outcome expected{.latency = kDeepLatency, .busy = i > 0};
    for (int at = 0; at < 64; at += 16) {
      const double y = decode(format, jobs[i].operands[1][0] >> at & format.mask());
      expected.result[0] |= encode(format, x + y) << at;
    }
    if (outcomes[i] != expected) return describe(jobs[i], expected, outcomes[i]);
  }
  return kNoMismatch;
}

}  // namespace wormfold::alu
