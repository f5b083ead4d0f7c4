// Drives a Verilated wf_combiner.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include <wormfold/hardware.hpp>

namespace wormfold::alu {

using hw::DataType;
using hw::Op;

/// The parameter sets under test, in the order of models.txt.
enum class Build { full, no_multipliers, wide_integer };

/// A 64-bit build uses only the first word.
using Flit = std::array<std::uint64_t, 2>;

constexpr int words_in(Build build) {
  return build == Build::wide_integer ? 2 : 1;
}

/// One cycle's inputs.
struct Job {
  Op op{};
  DataType type{};
  std::array<Flit, 3> operands{};
  unsigned present = 0b011;
  bool valid = true;
  bool reset = false;
};

inline constexpr int kDeepLatency = 5;
inline constexpr int kNoResult = -1;

struct Outcome {
  Flit result{};
  int latency = kNoResult;  ///< in clock edges
  bool busy = false;        ///< in the job's own cycle

  bool operator==(const Outcome&) const = default;
};

/// Resets the combiner, applies one job a cycle, and matches results to jobs by their tags.
std::vector<Outcome> run(Build build, std::span<const Job> jobs);

}  // namespace wormfold::alu
