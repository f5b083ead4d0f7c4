// What the ranks of one stress run do, drawn before it starts.
#pragma once

#include <cstdint>
#include <vector>

#include "wormfold/stress.hpp"

namespace wormfold::stressing {

struct GroupCall {
  /// A position in Workload::groups.
  int group = 0;
  /// By rank in the group.
  std::vector<Call> calls;
  CallOptions options;
  /// One of `calls` differs from the rest.
  bool disagrees = false;
  /// Of the inputs.
  std::uint64_t seed = 0;
  /// Whether the inputs are mostly zeros, extremes, subnormals and NaN.
  bool extreme_values = false;
};

struct Message {
  int from;
  int to;
  std::size_t bytes;
};

/// Ranks go from one phase to the next on their own, so phases overlap in time.
struct Phase {
  std::vector<int> made;
  std::vector<Message> messages;
  /// If they block, all ranks make them in this order. If not, each rank starts them in an order of
  /// its own, which keeps only each group's calls in turn, and waits for them in yet another.
  std::vector<GroupCall> calls;
  bool blocking = false;
  std::vector<int> freed;
};

struct Workload {
  /// The world ranks of each. The first is the world itself.
  std::vector<std::vector<int>> groups;
  std::vector<Phase> phases;
  /// The longest that a late host keeps the others waiting.
  int lateness = 0;
  /// Of the ranks' own choices.
  std::uint64_t seed = 0;
};

Workload random_workload(const StressSetup& setup);

}  // namespace wormfold::stressing
