// A sweep's stored runs as one table.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sweep/store.hpp"

namespace wormfold::sweep {

struct Failure {
  std::string status;
  /// The first line of the message.
  std::string error;
  std::string command_line;
};

/// Nothing if the run succeeded.
std::optional<Failure> failure_of(const Run& run, const std::optional<Record>& record);

struct Results {
  /// By column. A cell that is not there is empty.
  using Row = std::map<std::string, cli::Value>;

  std::vector<std::string> columns;
  /// The columns of those options that differ between rows.
  std::vector<std::string> varied;
  std::vector<Row> rows;
  /// Runs that failed or are missing.
  std::vector<Failure> failures;
  std::size_t missing = 0;
  Totals totals;
  /// That of the first run that has one.
  std::optional<std::string> warning;
  /// Whether runs differ in their build, or in the contents of the same input files.
  bool is_mixed = false;

  /// One row for each point, or else for each run.
  Results(const Plan& plan, const Store& store, bool each_run);

  [[nodiscard]] std::string csv() const;
  /// For people: the options that vary and the main figures.
  [[nodiscard]] std::string summary() const;
  /// One HTML page that draws them.
  [[nodiscard]] std::string report(const std::string& title, const std::string& command_line) const;

 private:
  [[nodiscard]] std::vector<std::string> main_figures() const;
};

}  // namespace wormfold::sweep
