// A sweep's runs on disk. Each is one JSON file, named after its arguments and written in one step,
// so a kill tears nothing and the folders of several machines merge by copying.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "sweep/plan.hpp"

namespace wormfold::sweep {

struct Record {
  /// The release, and a hash of the program and its RTL.
  std::string build;
  /// A hash of the files that the run read.
  std::string inputs;
  /// What the command prints with `--json`; or `status` and `error` alone, if it printed nothing.
  cli::Value result;

  [[nodiscard]] std::string status() const { return result["status"].text(); }
  [[nodiscard]] bool succeeded() const;
  /// Whether the simulation reached a verdict. Another try may mend any other ending.
  [[nodiscard]] bool is_final() const;
  /// Whether it is final, and comes from the same build and inputs.
  [[nodiscard]] bool stands_for(const Record& other) const;
};

class Store {
 public:
  explicit Store(std::filesystem::path folder) : folder_{std::move(folder)} {}

  // These throw BadInput.

  void create() const;
  [[nodiscard]] std::optional<Record> load(const Run& run) const;
  void save(const Run& run, const Record& record) const;
  /// What a record of the run would hold, but for its result. Each input is read only once.
  Record blank_record(const Run& run);
  /// Whether the RTL or an input of the run has been edited since it was last looked at.
  bool look_again(const Run& run);

  /// Where the run's own output goes.
  [[nodiscard]] std::filesystem::path log_of(const Run& run) const;

 private:
  struct Input {
    /// While these stay, the file is not read again.
    std::pair<std::filesystem::file_time_type, std::uintmax_t> time_and_size;
    std::uint64_t hash = 0;
  };

  void look_at_build();
  [[nodiscard]] std::filesystem::path file_of(const Run& run) const;

  std::filesystem::path folder_;
  std::string build_;
  std::map<std::filesystem::path, Input> inputs_;
};

}  // namespace wormfold::sweep
