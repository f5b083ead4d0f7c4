// Each part prints a table, a row at a time, and returns how many rows missed their target.
#pragma once

#include <vector>

#include "programs.hpp"

namespace wormfold::benchmark {

/// Simulation speed beside BookSim's, on three meshes at three loads.
int compare_speed(const Programs& programs, int repeats);
/// Hops, latency and saturation beside BookSim's, for every pattern that fits each topology.
int compare_figures(const Programs& programs, const std::vector<Topology>& topologies);
/// Simulation speed of an offloaded allreduce. It has no target here.
void time_offload(const Programs& programs, int repeats);

}  // namespace wormfold::benchmark
