// What `compare` and `model` share: a list of sizes, and the figures of one algorithm at one size.
#pragma once

#include <vector>

#include "wormfold/cli/command.hpp"
#include "wormfold/comparison.hpp"

namespace wormfold::cli {

/// `base` with the count that each of --sizes gives, and with one for a barrier. Refuses a size
/// that is no whole number of elements or is past a limit, before anything has run.
std::vector<CollectiveExperiment> at_each_size(const Options& options,
                                               const std::vector<Bytes>& sizes,
                                               const CollectiveExperiment& base);

std::size_t bytes_of(const CollectiveExperiment& experiment);

Fields to_fields(const Contender& contender);

/// A table's cell: empty if there is no estimate.
std::string format_estimate(const Contender& contender);

}  // namespace wormfold::cli
