// Each part prints a table, a row at a time, and returns how many rows missed their target.
#pragma once

#include <string_view>
#include <vector>

#include "programs.hpp"

namespace wormfold::benchmark {

/// Simulation speed beside BookSim's, on three meshes at three loads, and of an allreduce.
int compare_speed(const Programs& programs, int repeats);
/// Hops, latency and saturation beside BookSim's, for every pattern that fits each topology.
int compare_figures(const Programs& programs, const std::vector<Topology>& topologies);
/// Wall time on two threads against one, with the cores to itself and with other runs on them.
int compare_threads(const Programs& programs, int repeats);
/// Time and memory of the features whose names hold `filter`, at two sizes ten times apart.
int time_features(const Programs& programs, int repeats, std::string_view filter);

}  // namespace wormfold::benchmark
