// No file that a command writes may take the place of another that it reads or writes.
#pragma once

#include <filesystem>
#include <optional>

#include "wormfold/cli/options.hpp"

namespace wormfold::cli {

// These throw BadInput.

/// Each output must be writable, and must not be the config file or that of another option.
void check_outputs(Options& options, const std::optional<std::filesystem::path>& config_file);

/// The same for a file that no option names.
void protect_from_outputs(Options& options, const std::filesystem::path& file);

}  // namespace wormfold::cli
