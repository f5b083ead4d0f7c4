#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "wormfold/cli/options.hpp"

namespace wormfold::cli {

/// A TOML value. It keeps the TOML library, which is slow to compile, out of other files.
struct TomlNode {
  enum class Kind { scalar, list, table };

  Kind kind = Kind::scalar;
  /// A list's items have the key of the list.
  std::string key;
  /// "run.toml:3"
  std::string place;
  /// A scalar, as it would be typed on the command line.
  std::string text;
  /// In the order of the file.
  std::vector<TomlNode> children;

  /// "run.toml:3: vcs"
  [[nodiscard]] std::string origin() const { return place + ": " + key; }
  [[nodiscard]] bool is_section() const;
};

// These throw BadInput with file and line.

/// Without its `schema`, which is checked.
TomlNode read_toml(const std::filesystem::path& path);

/// What a file's paths are relative to: its folder, or the working one for /dev/stdin and the like.
std::filesystem::path base_folder(const std::filesystem::path& file);

/// The option that the node's key names, with `-` or `_`. Null if there is none.
Option* find_option(const TomlNode& node, Options& options);
/// The same where there must be one.
Option& option_for(const TomlNode& node, Options& options);

/// What to give `Options::set`, once for each word. A path is relative to `folder`.
std::vector<std::string> words_for(const Option& option, const TomlNode& node,
                                   const std::filesystem::path& folder);

/// Whether the option's first word is the path of a file.
bool is_path(const Option& option, std::string_view word);

/// Sets from a TOML file the options that are not set yet.
void read_config_file(const std::filesystem::path& path, Options& options);

}  // namespace wormfold::cli
