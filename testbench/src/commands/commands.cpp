#include "wormfold/cli/command.hpp"
#include "wormfold/cli/sweep.hpp"

namespace wormfold::cli {

// Each is defined in the file of its name.
std::unique_ptr<Command> make_collective_command();
std::unique_ptr<Command> make_traffic_command();
std::unique_ptr<Command> make_compare_command();
std::unique_ptr<Command> make_model_command();
std::unique_ptr<Command> make_embed_command();
std::unique_ptr<Command> make_stress_command();
std::unique_ptr<Command> make_mpirun_command();

Commands all_commands() {
  Commands commands;
  commands.push_back(make_collective_command());
  commands.push_back(make_traffic_command());
  commands.push_back(make_compare_command());
  commands.push_back(make_model_command());
  commands.push_back(make_embed_command());
  commands.push_back(make_sweep_command(all_commands));
  commands.push_back(make_stress_command());
  commands.push_back(make_mpirun_command());
  return commands;
}

}  // namespace wormfold::cli
