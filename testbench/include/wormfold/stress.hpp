// Seeded random workloads, in which the driver's checker compares every result and message.
#pragma once

#include <cstdint>
#include <optional>

#include "wormfold/simulation.hpp"
#include "wormfold/totals.hpp"

namespace wormfold {

struct StressSetup {
  /// Its seed also chooses the workload.
  NetworkConfig network;
  DriverConfig driver;
  RunOptions run;
  /// Of uniform traffic, in flits per node per cycle.
  double background_load = 0;
};

/// Draws a small network, its links, hosts, stalls, losses, traffic and placement of ranks from
/// `hardware.seed`. Each new set of RTL parameters costs a build, so it keeps those of `hardware`,
/// except that link errors on a mesh or torus bring link retry.
StressSetup random_setup(const NetworkConfig& hardware,
                         const std::optional<Topology>& topology = {});

/// What the runs so far have covered.
struct StressCounts {
  std::uint64_t groups = 0;
  /// That ended with a checked result.
  std::uint64_t collectives = 0;
  std::uint64_t offloaded = 0;
  /// Calls that would have been offloaded, had channels been free.
  std::uint64_t out_of_channels = 0;
  /// Calls in which one member differed on purpose, and every member got the error.
  std::uint64_t disagreements = 0;
  std::uint64_t messages = 0;
  /// Collectives by a broadcast protocol, and what the protocols met with.
  std::uint64_t by_protocol = 0;
  BroadcastCounters protocol;
  std::uint64_t link_errors = 0;
};

/// One run. Throws Mismatch, Deadlock or CycleLimit if it fails.
void stress(const StressSetup& setup, StressCounts& counts, Totals& totals);

}  // namespace wormfold
