// The figures of `wormfold traffic`, as text and as JSON.
#pragma once

#include <string>
#include <vector>

#include "wormfold/cli/command.hpp"
#include "wormfold/traffic_experiment.hpp"

namespace wormfold::cli {

void report_run(double load, const TrafficResult& measured, Result& result);
/// Runs by rising load as the list `key`, and the details of the highest stable one.
void report_points(std::string key, const std::vector<LoadPoint>& points, Result& result);
/// What a whole search found, from its runs by rising load.
void report_saturation(const std::vector<LoadPoint>& points, Result& result);

}  // namespace wormfold::cli
