// What every rank must get from one operation.
//
// Data movement, integers, min and max are checked against the collective's plain definition, so
// a wrong algorithm cannot vouch for itself. Floating-point sums and products are replayed bit for
// bit in the order that ran, and must also lie within the rounding bound of the exact result.
// A user's operator is only replayed.
#pragma once

#include <cstddef>
#include <span>
#include <variant>
#include <vector>

#include "wormfold/algorithms.hpp"
#include "wormfold/call.hpp"
#include "wormfold/plan.hpp"

namespace wormfold {

/// Whether the bits of the result depend on how the operands are grouped.
bool order_matters(const Call& call);

/// Operands combined one by one from rank 0, as a scan chain does.
struct InRankOrder {};

/// The bytes of the input vector that one tree reduced.
struct Stripe {
  ByteRange range;
  std::span<const FoldStep> order;
};
using OnTrees = std::vector<Stripe>;

/// The schedules of a software algorithm.
struct BySchedules {
  const Algorithm* algorithm;
  const Group* group;
  /// By rank, if the caller has them already.
  std::span<const Schedule> built;
};

/// The steps of reproducible.hpp, on any path. The reference is the exact sum, rounded once.
struct Reproducibly {};

/// How an operation ran. Unless `order_matters`, it is not read.
using Execution = std::variant<InRankOrder, OnTrees, BySchedules, Reproducibly>;

class Reference {
 public:
  /// `calls` and `inputs` are by rank, and the calls agree. No argument is needed afterwards.
  /// Throws Mismatch if the replayed result is outside the rounding bound.
  Reference(std::span<const Call> calls, std::span<const std::span<const std::byte>> inputs,
            const Execution& execution);

  [[nodiscard]] std::span<const std::byte> expected(int rank) const;
  /// Throws Mismatch, naming the rank, the element, and its expected and actual values.
  void check(int rank, std::span<const std::byte> actual) const;

 private:
  Call call_;
  /// Ranks that expect the same bytes share them.
  std::vector<std::byte> outputs_;
  std::vector<ByteRange> output_of_rank_;
};

}  // namespace wormfold
