#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "wormfold/cli/options.hpp"
#include "wormfold/traffic_experiment.hpp"

namespace wormfold::booksim {

/// The file's keys that became no option.
struct LeftOut {
  std::vector<std::string> replaced;
  std::vector<std::string> unused;
};

/// Sets those options of `wormfold traffic` that the user has not, from a BookSim 2 file and
/// BookSim's defaults. The options are bound to `experiment`. Throws BadInput for all that would
/// change the experiment and cannot be honoured.
LeftOut apply_config(const std::filesystem::path& file, cli::Options& options,
                     const TrafficExperiment& experiment);

}  // namespace wormfold::booksim
