#include "observe/command_line.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <sstream>

#include "observe/observation.hpp"
#include "text.hpp"
#include "wormfold/waveform.hpp"

namespace wormfold::cli {
namespace {

constexpr Cycles kCapturedCycles = 200;

/// Each is given once at most, and before any arguments of a user's program.
void drop_observing_options(std::vector<std::string>& arguments, Options& options) {
  for (const Option& option : options.all()) {
    if (option.heading != Observation::kHeading || !option.origin.starts_with("--")) continue;
    const auto given = std::ranges::find_if(arguments, [&](const std::string& word) {
      return word == option.origin || word.starts_with(option.origin + '=');
    });
    if (given != arguments.end()) arguments.erase(given, given + (*given == option.origin ? 2 : 1));
  }
}

/// Empty if rank r is on node r.
Value::List nodes_of_ranks(Options& options) {
  for (const Option& option : options.all()) {
    if (option.name != "nodes") continue;
    const Value shown = option.show();
    if (const auto* nodes = std::get_if<Value::List>(&shown.data)) return *nodes;
  }
  return {};
}

/// From each "node 5", "rank 5" and "ranks 5-9".
std::vector<std::string> nodes_named_in(std::string_view error, const Value::List& placement) {
  std::vector<std::string> nodes;
  std::istringstream words{std::string{error}};
  for (std::string before, word; nodes.size() < Waveform::kMaxNodes && words >> word;
       before = word) {
    const bool is_rank = before == "rank" || before == "ranks";
    if (!is_digit(word.front()) || !(is_rank || before == "node")) continue;
    const std::size_t number = std::strtoul(word.c_str(), nullptr, 10);
    const auto node =
        is_rank && number < placement.size() ? placement[number].text() : std::to_string(number);
    if (std::ranges::count(nodes, node) == 0) nodes.push_back(node);
  }
  if (nodes.empty()) nodes.emplace_back("0");
  return nodes;
}

}  // namespace

std::string shell_word(std::string_view word) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view{"-_./:,=+@%"}.find(c) != std::string::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return std::string{word};
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? std::string{R"('\'')"} : std::string{c};
  return quoted + '\'';
}

std::string command_line(const std::vector<std::string>& arguments) {
  std::string line = "wormfold";
  for (const auto& argument : arguments) line += ' ' + shell_word(argument);
  return line;
}

std::string capture_command(std::vector<std::string> arguments, Options& options,
                            std::string_view error, std::size_t nodes, Cycles last_edge) {
  drop_observing_options(arguments, options);
  const Cycles last = last_edge + 1;
  std::vector<std::string> added{
      "--wave", "failure.fst", "--window",
      fmt::format("{}-{}", last - std::min(last, kCapturedCycles - 1), last)};
  if (nodes > Waveform::kMaxNodes) {
    added.emplace_back("--wave-nodes");
    added.push_back(fmt::to_string(fmt::join(nodes_named_in(error, nodes_of_ranks(options)), ",")));
  }
  // Whatever follows a user's program is that program's.
  const bool has_program =
      std::ranges::count(options.all(), Option::Form::trailing, &Option::form) > 0;
  arguments.insert(has_program ? arguments.begin() + 1 : arguments.end(), added.begin(),
                   added.end());
  return command_line(arguments);
}

}  // namespace wormfold::cli
