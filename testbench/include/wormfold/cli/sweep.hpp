#pragma once

#include <functional>
#include <memory>

#include "wormfold/cli/command.hpp"

namespace wormfold::cli {

/// Makes the commands anew, each with its options at their defaults.
using CommandMaker = std::function<Commands()>;

/// `wormfold sweep`, over any of those commands. Each run is a fork of the calling process, so it
/// has the algorithms that the process has registered.
std::unique_ptr<Command> make_sweep_command(CommandMaker make_commands);

}  // namespace wormfold::cli
