#include "stimulus.hpp"

#include <algorithm>

#include "format.hpp"

namespace wormfold::alu {
namespace {

using Word = std::uint64_t;

bool is_defined(Op op, DataType type) {
  if (has_location(op)) return format_of(type).bits == 32;
  return op <= Op::max || !format_of(type).is_float();
}

std::vector<Word> corners_of(Format format) {
  std::vector<Word> landmarks{0, 2, format.sign() / 2, 1ULL << format.bits / 2};
  if (format.is_float()) {
    const Word step = format.least_normal();
    const Word one = format.bias() * step;
    const Word half_ulp_of_one = one - (format.fraction_bits + 1) * step;
    landmarks.insert(landmarks.end(),
                     {step / 2, step, 2 * step, half_ulp_of_one - step, half_ulp_of_one, one - step,
                      one, one + step / 2, format.infinity() - (format.fraction_bits + 2) * step,
                      format.infinity() - step, format.infinity(), format.nan()});
  }
  std::vector<Word> corners;
  for (const Word landmark : landmarks) {
    for (const Word value : {landmark - 1, landmark, landmark + 1}) {
      corners.push_back(value & format.mask());
      corners.push_back((value ^ format.sign()) & format.mask());
    }
  }
  return corners;
}

int between(Random& random, int low, int high) {
  return low + static_cast<int>(random() % (high - low + 1));
}

/// Runs of zeros and ones make ties and long carries.
Word random_bits(Random& random, int bits) {
  const Word mask = ~0ULL >> (64 - bits);
  const Word high_run = mask << between(random, 0, bits - 1) & mask;
  switch (random() % 6) {
    case 0:
      return random() & high_run;
    case 1:
      return (random() | ~high_run) & mask;
    case 2:
      return random() & ~high_run & mask;
    case 3:
      return high_run ^ 1ULL << between(random, 0, bits - 1);
    default:
      return random() & mask;
  }
}

Word random_float(Random& random, Format format, Word other) {
  const int top = 2 * format.bias() + 1;
  const int others = static_cast<int>(other >> format.fraction_bits) & top;
  const int reach = between(random, -format.fraction_bits - 4, format.fraction_bits + 4);
  const std::array exponents{
      0,
      between(random, 0, top),
      between(random, 0, top),
      top - between(random, 0, 3),
      others + between(random, -2, 2),
      others + reach,
      format.bias() - others + reach,                         // the product underflows, or nearly
      top + format.bias() - others + between(random, -2, 0),  // it overflows, or nearly
  };
  int exponent = exponents[random() % exponents.size()];
  if (exponent < 0 || exponent > top) exponent = between(random, 0, top);
  return (random() & format.sign()) | exponent * format.least_normal() |
         random_bits(random, format.fraction_bits);
}

Word random_lane(Random& random, Format format, Word other) {
  switch (random() % 16) {
    case 0:
      return random() & format.sign();
    case 1:
    case 2:
      return ((other + between(random, -2, 2)) ^ (random() & format.sign())) & format.mask();
    default:
      return format.is_float() ? random_float(random, format, other)
                               : random_bits(random, format.bits);
  }
}

Job random_job(Random& random, Operation operation, unsigned present) {
  const Format format = format_of(operation.type);
  Job job{.op = operation.op, .type = operation.type, .present = present};
  for (std::size_t word = 0; word < Flit{}.size(); ++word) {
    for (int at = 0; at < 64; at += format.bits) {
      Word lane = random() & format.mask();
      for (Flit& operand : job.operands) {
        lane = random_lane(random, format, lane);
        operand[word] |= lane << at;
      }
    }
  }
  return job;
}

}  // namespace

std::vector<Operation> operations_of(Build build) {
  std::vector<Operation> operations;
  for (const auto& [op, op_name] : hw::names<Op>) {
    for (const auto& [type, type_name] : hw::names<DataType>) {
      if (build == Build::no_multipliers && op == Op::prod) continue;
      if (build == Build::wide_integer && format_of(type).is_float()) continue;
      if (is_defined(op, type)) operations.push_back({op, type});
    }
  }
  return operations;
}

std::vector<Job> corner_jobs(Operation operation) {
  const Format format = format_of(operation.type);
  const auto corners = corners_of(format);
  // Neighbouring lanes differ, so that a leak between them shows.
  const auto flit_from = [&](std::size_t index, std::size_t stride) {
    Flit flit{};
    for (int at = 0; at < 128; at += format.bits, index += stride) {
      flit[at / 64] |= corners[index % corners.size()] << at % 64;
    }
    return flit;
  };
  std::vector<Job> jobs;
  for (std::size_t a = 0; a < corners.size(); ++a) {
    for (std::size_t b = 0; b < corners.size(); ++b) {
      jobs.push_back({operation.op, operation.type, {flit_from(a, 1), flit_from(b, 5)}});
    }
  }
  return jobs;
}

std::vector<Job> random_jobs(Random& random, Operation operation, unsigned present, int count) {
  std::vector<Job> jobs(count);
  std::generate(jobs.begin(), jobs.end(), [&] { return random_job(random, operation, present); });
  return jobs;
}

std::vector<Job> mixed_jobs(Random& random, Build build, int count) {
  const auto operations = operations_of(build);
  std::vector<Job> jobs(count);
  for (Job& job : jobs) {
    Operation operation = operations[random() % operations.size()];
    // Draw again, so that deep operations often follow each other.
    for (int draws = between(random, 0, 8); draws > 0 && operation.op > Op::prod; --draws) {
      operation = operations[random() % operations.size()];
    }
    job = random_job(random, operation, std::min(between(random, 1, 10), 7));
    job.valid = random() % 5 != 0;
  }
  return jobs;
}

}  // namespace wormfold::alu
