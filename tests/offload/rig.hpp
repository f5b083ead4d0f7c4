#pragma once

#include <string_view>

#include "support/catch.hpp"
#include "wormfold/collective_experiment.hpp"
#include "wormfold/names.hpp"

namespace wormfold {

inline NetworkConfig network_of(std::string_view topology) {
  return {.topology = Topology::parse(topology)};
}

/// Hosts that add no time of their own, and an error in place of any fallback to software.
inline DriverConfig offload_only() {
  return {.costs = {.startup = 0}, .algorithm = "offload"};
}

inline CollectiveExperiment offloaded(std::string_view topology, const Call& call) {
  return {.network = network_of(topology), .driver = offload_only(), .call = call};
}

/// The driver checks the results, and throws Mismatch if they are wrong.
inline CollectiveResult measure(const CollectiveExperiment& experiment) {
  Totals totals;
  return measure(experiment, totals);
}

inline constexpr std::array kOffloadedCollectives{
    Collective::barrier,   Collective::broadcast,      Collective::reduce, Collective::allreduce,
    Collective::allgather, Collective::reduce_scatter, Collective::scan,   Collective::exscan};

/// Each operator on each type that has it.
inline std::vector<Call> every_reduction(Collective collective) {
  std::vector<Call> calls;
  for (const auto& type : hw::names<DataType>) {
    for (const auto& op : hw::names<Op>) {
      if (applies(op.first, type.first)) calls.push_back({collective, type.first, op.first});
    }
  }
  return calls;
}

}  // namespace wormfold
