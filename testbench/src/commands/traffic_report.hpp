// The figures of `wormfold traffic`, as text and as JSON.
#pragma once

#include <vector>

#include "wormfold/cli/command.hpp"
#include "wormfold/traffic_experiment.hpp"

namespace wormfold::cli {

void report_run(double load, const TrafficResult& measured, Result& result);
void report_search(const std::vector<LoadPoint>& points, Result& result);

}  // namespace wormfold::cli
