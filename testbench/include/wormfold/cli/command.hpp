// To add a command: derive from Command in a file under src/commands/, and name its factory in
// src/commands/commands.cpp. See src/commands/collective.cpp.
#pragma once

#include <iosfwd>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "wormfold/cli/options.hpp"
#include "wormfold/cli/value.hpp"
#include "wormfold/totals.hpp"

namespace wormfold {
class Observer;
}

namespace wormfold::cli {

/// What a command found. If the run fails, `--json` prints what was filled in until then.
struct Result {
  /// The JSON's `simulated_cycles` and `link_flits`.
  Totals totals;
  /// Status "saturated" in place of "ok".
  bool saturated = false;
  /// The command's own keys in the JSON object.
  Fields fields;
  /// What is printed without `--json`.
  std::string text;
  /// In place of the exit status that goes with the status.
  std::optional<int> exit_status;
  /// Status "failed", with this message: a program of the user's own went wrong.
  std::optional<std::string> failure;
  /// Why the result may not be what the user meant. It goes to standard error and into the JSON.
  std::optional<std::string> warning;
  /// Gets the JSON object too, whatever the status.
  std::optional<std::filesystem::path> json_file;
  /// Set before the run: standard output is to hold the JSON object alone.
  bool prints_json = false;
  /// Set before the run: the command line, from the command's name on. A command may put a shorter
  /// way to repeat a failure in its place.
  std::vector<std::string> arguments;
  /// Set before the run, for a command that is `observable` to give to its simulations.
  Observer* observer = nullptr;

  /// Adds a line to `text`: "label   value unit".
  void line(std::string_view label, const Value& value, std::string_view unit = {});
  /// Adds a JSON key and its line of text.
  void figure(std::string key, std::string_view label, Value value, std::string_view unit = {});
};

class Command {
 public:
  struct About {
    std::string name;
    std::string summary;
    /// Whole command lines, which must run as written.
    std::vector<std::string> examples;
  };

  virtual ~Command() = default;

  [[nodiscard]] virtual About about() const = 0;
  /// Whether it takes `--wave`, `--trace` and `--report`.
  [[nodiscard]] virtual bool observable() const { return false; }
  /// `--config`, `--json` and `--help` come with every command.
  virtual void declare(Options& options) = 0;
  /// Checks the options first, then runs. BadInput, Mismatch, Deadlock and CycleLimit become the
  /// status, a message on standard error and the exit status.
  virtual void run(Options& options, Result& result) = 0;
};

using Commands = std::vector<std::unique_ptr<Command>>;

/// The commands of `wormfold`, each with its options at their defaults.
Commands all_commands();

/// The whole program. `arguments` leaves out the program's name. Returns the exit status: 0 done,
/// 1 wrong or lost data, 2 bad input, 3 deadlock or cycle limit.
int run(const Commands& commands, const std::vector<std::string>& arguments, std::ostream& out,
        std::ostream& err);

}  // namespace wormfold::cli
