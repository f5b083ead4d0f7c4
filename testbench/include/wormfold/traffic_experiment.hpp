// Open-loop experiments with synthetic traffic. docs/traffic.md defines each figure.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "wormfold/histogram.hpp"
#include "wormfold/synthetic_traffic.hpp"
#include "wormfold/totals.hpp"

namespace wormfold {

struct TrafficExperiment {
  static constexpr Cycles kLongestPhase = 1'000'000'000'000;

  /// Every packet has its `longest_packet()` flits.
  NetworkConfig network{.packet_flits = SyntheticTraffic::kUsualPacketFlits};
  Pattern pattern = Pattern::uniform;
  Hotspots hotspots;
  /// Flits per node per cycle, heads included.
  double load = 0.1;
  Cycles warmup = 1000;
  /// The packets created in these cycles, after the warm-up, are the measured ones.
  Cycles cycles = 10'000;
  std::optional<Cycles> max_cycles;
  double stall_rate = 0;
  bool count_vcs = false;
  Observer* observer = nullptr;

  /// Throws BadInput if the pattern does not fit the topology.
  [[nodiscard]] Destinations destinations() const { return {network.topology, pattern, hotspots}; }
};

struct TrafficResult {
  bool saturated = false;
  /// Fewer than were asked for, if overload was plain sooner.
  Cycles measured_cycles = 0;
  // In flits per node per measured cycle.
  double created_load = 0;
  double accepted_load = 0;
  double load_bound = 0;
  /// Mean links of a packet. Empty if no measured packet arrived.
  std::optional<double> hops;
  /// Of the measured packets, from creation to the tail's arrival; and its two parts.
  Histogram latency;
  Histogram source_queueing;
  Histogram network_latency;
  std::vector<TrafficReport::Vc> vcs;
};

/// Runs the experiment and adds it to `totals`, even if it throws Mismatch, Deadlock or CycleLimit.
/// When it returns, every packet that entered the network has left it, and was right.
TrafficResult measure(const TrafficExperiment& experiment, Totals& totals);

struct LoadPoint {
  double load = 0;
  TrafficResult result;
};

/// One of several runs, at `load` in place of the experiment's own.
LoadPoint measure_at(TrafficExperiment experiment, double load, Totals& totals);

/// Finds the highest load that does not saturate, to within 1% of the channel-load bound. Returns
/// every run, by rising load. The experiment's own load plays no part. `on_point` gets each run as
/// it ends, so that a later one that throws loses none.
std::vector<LoadPoint> search_saturation(
    const TrafficExperiment& experiment, Totals& totals,
    const std::function<void(const LoadPoint&)>& on_point = {});

}  // namespace wormfold
