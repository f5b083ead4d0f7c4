// The figures of `wormfold traffic`, as text and as JSON.
#pragma once

#include <vector>

#include "wormfold/cli/command.hpp"
#include "wormfold/traffic_experiment.hpp"

namespace wormfold::cli {

void report_run(double load, const TrafficResult& measured, Result& result);
// These take runs by rising load, and give the details of the highest stable one.
void report_curve(const std::vector<LoadPoint>& points, Result& result);
void report_search(const std::vector<LoadPoint>& points, Result& result);

}  // namespace wormfold::cli
