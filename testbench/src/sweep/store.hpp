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
  /// Hashes the RTL again, which may be edited during a sweep.
  void look_at_build();

  /// Where the run's own output goes.
  [[nodiscard]] std::filesystem::path log_of(const Run& run) const;

 private:
  [[nodiscard]] std::filesystem::path file_of(const Run& run) const;

  std::filesystem::path folder_;
  std::string build_;
  std::map<std::filesystem::path, std::uint64_t> hashes_;
};

}  // namespace wormfold::sweep
