#pragma once

#include <optional>
#include <string>
#include <vector>

#include "wormfold/collective_experiment.hpp"
#include "wormfold/cost_model.hpp"

namespace wormfold {

/// One algorithm, or offload, on one call.
struct Contender {
  std::string algorithm;
  /// Why it was not run. If empty, the figures below are measured and the result was verified.
  std::string skipped;
  Cycles cycles = 0;
  std::uint64_t link_flits = 0;
  /// Empty for an algorithm that does not apply or has no formula.
  std::optional<Estimate> estimate;
  std::uint64_t retransmissions = 0;
  /// Of a broadcast protocol: the most payload that the root's send queues held.
  std::optional<std::size_t> root_buffer_bytes;

  [[nodiscard]] bool ran() const { return skipped.empty(); }
  [[nodiscard]] bool is_offload() const { return algorithm == "offload"; }
  [[nodiscard]] bool is_protocol() const { return broadcast_protocol(algorithm).has_value(); }
};

struct Comparison {
  Cycles lower_bound_cycles = 0;
  std::vector<Contender> contenders;
  /// The name that `auto` takes for this call.
  std::string automatic;

  /// Null unless it ran.
  [[nodiscard]] const Contender* find(std::string_view algorithm) const;
  /// The fastest that ran, or null. Broadcast protocols do not count.
  [[nodiscard]] const Contender* best_software() const;
  /// The best software's cycles over offload's.
  [[nodiscard]] std::optional<double> speed_up() const;
};

struct ComparisonOptions {
  /// Empty means offload and every software algorithm.
  std::vector<std::string> algorithms;
  /// Skips software whose estimate is more than this many times the lowest.
  std::optional<double> prune;
  /// For the estimates, in place of those of the design.
  std::optional<CostParameters> parameters;
  /// Whether an empty `algorithms` includes the broadcast protocols.
  bool protocols = false;
};

/// Offload, the software algorithms and, if asked for, the broadcast protocols.
std::vector<std::string> contender_names(Collective collective, bool protocols);

/// Runs the experiment's call by each algorithm in turn. Its own `driver.algorithm` is not used.
Comparison compare(CollectiveExperiment experiment, const ComparisonOptions& options,
                   Totals& totals);

}  // namespace wormfold
