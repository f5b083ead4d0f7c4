#include "wormfold/cli/command.hpp"

namespace wormfold::cli {

// Each is defined in the file of its name.
std::unique_ptr<Command> make_collective_command();

Commands all_commands() {
  Commands commands;
  commands.push_back(make_collective_command());
  return commands;
}

}  // namespace wormfold::cli
