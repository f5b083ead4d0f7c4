#pragma once

#include <filesystem>

#include "wormfold/cli/options.hpp"

namespace wormfold::cli {

/// Sets from a TOML file the options that are not set yet. Throws BadInput with file and line.
void read_config_file(const std::filesystem::path& path, Options& options);

}  // namespace wormfold::cli
