// Command lines for users to copy.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "wormfold/cli/options.hpp"

namespace wormfold::cli {

/// As a shell would need it written.
std::string shell_word(std::string_view word);
/// "wormfold" and these arguments.
std::string command_line(const std::vector<std::string>& arguments);

/// The command that repeats a run with a waveform of its last cycles. On a network too large for
/// one waveform, it chooses the nodes that `error` names.
std::string capture_command(std::vector<std::string> arguments, Options& options,
                            std::string_view error, std::size_t nodes, Cycles last_edge);

}  // namespace wormfold::cli
