// Running another program, and a folder for it to work in.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>
#include <vector>

namespace wormfold {

/// A new folder under the system's temporary one. It goes away with all that it holds.
class TemporaryFolder {
 public:
  /// Throws Error.
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

struct Subprocess {
  /// A program's name without a slash is looked up in PATH.
  std::vector<std::string> command;
  /// Where it works.
  std::filesystem::path folder;
  /// Replaced by its standard output.
  std::filesystem::path output;
  /// Whether its standard error goes there too.
  bool with_errors = false;
};

/// The caller waits for the process. Throws Error if it cannot be started.
pid_t spawn(Subprocess process);

}  // namespace wormfold
