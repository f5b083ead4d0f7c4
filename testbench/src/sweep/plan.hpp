// What a sweep file asks for.
#pragma once

#include <deque>
#include <filesystem>
#include <string>
#include <vector>

#include "wormfold/cli/sweep.hpp"

namespace wormfold::sweep {

/// One value of one option.
struct Setting {
  std::string option;
  cli::Option::Form form{};
  /// "sweep.toml:3: vcs"
  std::string origin;
  /// As the file has them.
  std::vector<std::string> spelled;
  /// With a path made relative to the working folder.
  std::vector<std::string> words;
  /// Whether the first word is a file that the run reads.
  bool is_input = false;
  /// As the command understood it: 65536 for "64KiB".
  cli::Value shown;
};

using Settings = std::vector<const Setting*>;

/// A point of the grid, with one seed.
struct Run {
  /// What follows `wormfold` on its command line.
  std::vector<std::string> arguments;
  /// The same with paths as the file has them, so it stays as it is when the folder moves.
  std::vector<std::string> identity;
  std::vector<std::filesystem::path> inputs;

  /// For a shell.
  [[nodiscard]] std::string command_line() const;
};

struct Plan {
  std::string command;
  /// All options of the command.
  std::vector<std::string> known_options;
  /// Those that the file sets, in its order.
  std::vector<std::string> options;
  std::vector<Settings> points;
  /// Empty if the file has no `seeds`.
  Settings seeds;
  /// What `points` and `seeds` point to.
  std::deque<Setting> settings;

  /// Throws BadInput with file and line.
  Plan(const std::filesystem::path& file, const cli::CommandMaker& make_commands);
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;

  [[nodiscard]] std::size_t runs_per_point() const { return seeds.empty() ? 1 : seeds.size(); }
  [[nodiscard]] std::size_t runs() const { return points.size() * runs_per_point(); }
  /// The seeds of a point follow each other.
  [[nodiscard]] Run run(std::size_t number) const;
};

/// Null if none of them sets the option.
const Setting* find_setting(const Settings& settings, std::string_view option);

}  // namespace wormfold::sweep
