#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include "wormfold/cli/command.hpp"

namespace wormfold::cli {

/// What the options that come with every command asked for.
struct Invocation {
  /// The text to print, if `--help` was given. No option has been set then.
  std::optional<std::string> help;
  std::optional<std::filesystem::path> config;
  bool json = false;
};

/// Sets options from the arguments after the command's name. Throws BadInput.
Invocation read_arguments(const Command::About& about, std::span<const std::string> arguments,
                          Options& options);

}  // namespace wormfold::cli
