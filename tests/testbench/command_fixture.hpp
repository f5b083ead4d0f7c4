// Runs `wormfold` in this process, on files in a scratch folder.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "wormfold/cli/command.hpp"
#include "wormfold/subprocess.hpp"

namespace wormfold::testing {

struct Printed {
  int status = 0;
  std::string out;
  std::string err;

  /// The JSON at a pointer such as "/config/vcs" in `out`, in compact form. Strings lose their
  /// quotes.
  [[nodiscard]] std::string json(const std::string& pointer) const;
  [[nodiscard]] std::uint64_t number(const std::string& pointer) const;
};

/// `arguments` is split at spaces.
Printed run_command(std::string_view arguments,
                    const cli::Commands& commands = cli::all_commands());

class ScratchFolder {
 public:
  [[nodiscard]] std::string path(std::string_view name) const { return folder_.path() / name; }
  /// Gives the file's path.
  std::string write(std::string_view name, std::string_view text) const;
  [[nodiscard]] std::string read(std::string_view name) const;
  [[nodiscard]] std::size_t entries() const;

 private:
  TemporaryFolder folder_;
};

}  // namespace wormfold::testing
