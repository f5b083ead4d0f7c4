#include <fmt/format.h>

#include <algorithm>
#include <exception>
#include <new>
#include <ostream>

#include "cli/arguments.hpp"
#include "cli/config_file.hpp"
#include "cli/option_files.hpp"
#include "observe/observation.hpp"
#include "wormfold/cli/command.hpp"
#include "wormfold/errors.hpp"
#include "wormfold/files.hpp"

namespace wormfold::cli {
namespace {

constexpr int kSchema = 1;
constexpr int kExitWrongData = 1;
constexpr int kExitBadInput = 2;
constexpr int kExitStuck = 3;

struct Ending {
  std::string_view status;
  int exit_status = 0;
  std::optional<std::string> error;
  /// The command that records the last cycles before the error.
  std::optional<std::string> capture;
};

std::string overview(const Commands& commands) {
  std::string list;
  std::string examples;
  for (const auto& command : commands) {
    const auto about = command->about();
    list += fmt::format("  {:<12}{}\n", about.name, about.summary);
    if (!about.examples.empty()) examples += fmt::format("  {}\n", about.examples.front());
  }
  return fmt::format(
      "Cycle-accurate experiments on wormhole routers that reduce and broadcast.\n"
      "Usage: wormfold COMMAND [OPTIONS]\n\nCommands:\n{}\nExamples:\n{}\n"
      "'wormfold COMMAND --help' lists a command's options.\n"
      "Exit status: 0 done, 1 wrong or lost data, 2 bad input, 3 deadlock or cycle limit.\n",
      list, examples);
}

Command& choose_command(const Commands& commands, std::string_view name) {
  std::vector<std::string> names;
  for (const auto& command : commands) names.push_back(command->about().name);
  return *commands[choose_name("command", name, {names.begin(), names.end()})];
}

void require_positionals(const Command::About& about, Options& options) {
  for (const auto& option : options.all()) {
    const bool is_positional =
        option.form == Option::Form::positional || option.form == Option::Form::trailing;
    if (is_positional && !options.given(option.name)) {
      throw BadInput{
          fmt::format("'wormfold {}' needs the {}: {}", about.name, option.name, option.help)};
    }
  }
}

/// The lower layers name a setting ("vcs is 9") but cannot know the line that set it.
std::string with_origin(const std::string& message, const std::filesystem::path& config,
                        Options& options) {
  const auto in_file = config.string() + ":";
  if (message.find(in_file) != std::string::npos) return message;
  for (const auto& option : options.all()) {
    if (option.origin.starts_with(in_file) &&
        (" " + message).find(" " + option.name + " ") != std::string::npos) {
      return fmt::format("{}: {}", option.origin.substr(0, option.origin.rfind(':')), message);
    }
  }
  return message;
}

Ending attempt(Command& command, const Invocation& invocation, Options& options, Result& result) {
  try {
    command.run(options, result);
    if (result.failure) return {"failed", kExitWrongData, result.failure};
    return {result.saturated ? "saturated" : "ok"};
  } catch (const Mismatch& error) {
    return {"mismatch", kExitWrongData, error.what()};
  } catch (const Deadlock& error) {
    return {"deadlock", kExitStuck, error.what()};
  } catch (const CycleLimit& error) {
    return {"cycle-limit", kExitStuck, error.what()};
  } catch (const BadInput& error) {
    if (!invocation.config) throw;
    throw BadInput{with_origin(error.what(), *invocation.config, options)};
  }
}

Fields envelope(const Ending& ending, const Options& options, const Result& result) {
  Fields fields{{"schema", kSchema}, {"status", ending.status}};
  if (ending.error) fields.push_back({"error", *ending.error});
  if (ending.capture) fields.push_back({"capture", *ending.capture});
  if (result.warning) fields.push_back({"warning", *result.warning});
  fields.insert(fields.end(), result.fields.begin(), result.fields.end());
  fields.push_back({"simulated_cycles", result.totals.simulated_cycles});
  fields.push_back({"link_flits", result.totals.link_flits});
  fields.push_back({"config", options.resolved()});
  return fields;
}

/// Files come first, since a reader that leaves early, such as `head`, ends the process. One that
/// cannot be written must not cost the figures.
void deliver(const Ending& ending, const std::vector<std::string>& arguments,
             const Options& options, const Result& result, const Observation& observation,
             std::ostream& out, std::ostream& err) {
  const Fields outcome = envelope(ending, options, result);
  const std::string json = Value(outcome).json() + "\n";
  std::exception_ptr unwritten;
  try {
    if (result.json_file) write_file(*result.json_file, json);
    observation.write_files(arguments, options, outcome);
  } catch (const BadInput&) {
    unwritten = std::current_exception();
  }
  out << (result.prints_json ? json : result.text);
  if (!out.flush()) throw BadInput{"cannot write to standard output"};
  if (result.warning) err << "wormfold: warning: " << *result.warning << '\n';
  if (ending.error) err << "wormfold: " << ending.status << ": " << *ending.error << '\n';
  if (ending.capture) err << "To see its last cycles: " << *ending.capture << '\n';
  if (unwritten) std::rethrow_exception(unwritten);
  err << observation.notes();
}

int dispatch(const Commands& commands, std::span<const std::string> arguments, std::ostream& out,
             std::ostream& err) {
  if (arguments.empty()) {
    err << overview(commands);
    return kExitBadInput;
  }
  const auto& first = arguments.front();
  if (first == "help" && arguments.size() > 1) {
    return dispatch(commands, std::vector<std::string>{arguments[1], "--help"}, out, err);
  }
  if (first == "--help" || first == "-h" || first == "help") {
    out << overview(commands);
    return 0;
  }
  if (first == "--version") {
    out << "wormfold " WORMFOLD_VERSION "\n";
    return 0;
  }

  auto& command = choose_command(commands, first);
  const auto about = command.about();
  Options options;
  Observation observation;
  command.declare(options);
  if (command.observable()) observation.declare(options);
  const auto invocation = read_arguments(about, arguments.subspan(1), options);
  if (invocation.help) {
    out << *invocation.help;
    return 0;
  }
  if (invocation.config) read_config_file(*invocation.config, options);
  require_positionals(about, options);

  Result result{.prints_json = invocation.json, .arguments = {arguments.begin(), arguments.end()}};
  if (command.observable()) {
    observation.prepare(options);
    result.observer = &observation;
  }
  check_outputs(options, invocation.config);
  auto ending = attempt(command, invocation, options, result);
  if (ending.error && !result.failure) {
    ending.capture = observation.capture(result, options, *ending.error);
  }
  deliver(ending, {arguments.begin(), arguments.end()}, options, result, observation, out, err);
  return result.exit_status.value_or(ending.exit_status);
}

}  // namespace

void Result::line(std::string_view label, const Value& value, std::string_view unit) {
  text += fmt::format("{:<16}{}{}{}\n", fmt::format("{} ", label), value.text(),
                      unit.empty() ? "" : " ", unit);
}

void Result::figure(std::string key, std::string_view label, Value value, std::string_view unit) {
  line(label, value, unit);
  fields.push_back({std::move(key), std::move(value)});
}

int run(const Commands& commands, const std::vector<std::string>& arguments, std::ostream& out,
        std::ostream& err) {
  try {
    return dispatch(commands, arguments, out, err);
  } catch (const BadInput& error) {
    err << "wormfold: " << error.what() << '\n';
    return kExitBadInput;
  } catch (const std::bad_alloc&) {
    err << "wormfold: this job does not fit in memory; use fewer nodes or less data\n";
    return kExitBadInput;
  } catch (const std::exception& error) {
    err << "wormfold: " << error.what() << '\n';
    return kExitWrongData;
  }
}

}  // namespace wormfold::cli
