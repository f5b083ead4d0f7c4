#pragma once

#include <cstddef>
#include <vector>

#include "cli/config_file.hpp"

namespace wormfold::sweep {

/// Each run is a file, and file systems count those.
inline constexpr std::size_t kMaxRuns = 100'000;

/// The values of a list, a range or a single value, each with the node's key. Throws BadInput.
std::vector<cli::TomlNode> values_of(const cli::TomlNode& axis);

}  // namespace wormfold::sweep
