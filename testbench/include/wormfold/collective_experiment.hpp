#pragma once

#include <cstdint>

#include "wormfold/call.hpp"
#include "wormfold/group.hpp"
#include "wormfold/rank_csv.hpp"
#include "wormfold/simulation.hpp"
#include "wormfold/totals.hpp"

namespace wormfold {

/// One collective call, by all ranks, on a network fresh from reset.
struct CollectiveExperiment {
  static constexpr Cycles kMaxSkew = 1'000'000'000;

  NetworkConfig network;
  /// Its `algorithm` chooses the path.
  DriverConfig driver;
  RunOptions run;
  Call call;
  /// Ranks call at random times up to this far apart.
  Cycles skew = 0;
  /// Uniform traffic from every node alongside, in flits per node per cycle.
  double background_load = 0;
  /// Of the sizes that `call` gives. Empty means random data from the network's seed.
  RankData inputs;

  [[nodiscard]] int ranks() const;
  [[nodiscard]] Group group() const;
  /// Room in bytes for the data of a valid call, and for what a built-in algorithm and the checker
  /// add to it.
  [[nodiscard]] std::size_t memory_needed() const;
  /// Throws BadInput for what `measure` would refuse. It builds and runs nothing.
  void validate() const;
};

struct CollectiveResult {
  Path path;
  /// From the first call to the last return.
  Cycles cycles = 0;
  /// Setting up the group beforehand. It is not part of `cycles` or `link_flits`.
  Cycles setup_cycles = 0;
  Cycles lower_bound_cycles = 0;
  std::uint64_t link_flits = 0;
  RankData outputs;
  LinkErrors link_errors;
  /// Of all ranks together.
  BroadcastCounters protocol;

  /// By a protocol's root and by the links.
  [[nodiscard]] std::uint64_t retransmissions() const {
    return protocol.repairs + link_errors.repeated;
  }
};

/// Runs the experiment and adds it to `totals`, even if it throws Mismatch, Deadlock or CycleLimit.
CollectiveResult measure(const CollectiveExperiment& experiment, Totals& totals);

}  // namespace wormfold
