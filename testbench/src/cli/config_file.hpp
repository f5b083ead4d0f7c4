#pragma once

#include <filesystem>

#include "wormfold/cli/options.hpp"

namespace wormfold::cli {

/// The option that a file's key names, with `-` or `_`. Throws BadInput, led by `place`.
Option& option_for_key(const std::string& key, const std::string& place, Options& options);

/// Sets from a TOML file the options that are not set yet. Throws BadInput with file and line.
void read_config_file(const std::filesystem::path& path, Options& options);

}  // namespace wormfold::cli
