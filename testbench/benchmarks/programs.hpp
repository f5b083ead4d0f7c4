// Runs Wormfold and BookSim 2 as whole commands, the way their users do.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "wormfold/subprocess.hpp"
#include "wormfold/topology.hpp"

namespace wormfold::benchmark {

/// One experiment with 4 VCs of 4 flits, 4-flit packets and dimension-order routing.
struct Point {
  /// With one radix in all dimensions, as BookSim needs.
  Topology topology;
  std::string pattern = "uniform";
  double load = 0;
  Cycles period = 0;
  /// One period of warm-up, and the rest measured.
  int periods = 2;
  /// Whether BookSim waits for its measured packets. Wormfold always does.
  bool drains = true;
};

struct Figures {
  double user_seconds = 0;
  Cycles cycles = 0;
  bool saturated = false;
  double latency = 0;
  /// Mean links.
  double hops = 0;
};

/// What a whole command took.
struct Usage {
  double wall_seconds = 0;
  double user_seconds = 0;
  /// Of its largest process.
  double peak_mebibytes = 0;
  std::string output;
  int status = 0;
};

/// Splits at spaces. The words `wormfold`, `api` and `mpi` stand for the command and the workloads.
std::vector<std::string> command_of(const std::string& line);

class Programs {
 public:
  explicit Programs(const std::filesystem::path& booksim);

  // Both read the same configuration file.
  [[nodiscard]] Figures wormfold(const Point& point) const;
  [[nodiscard]] Figures booksim(const Point& point) const;
  /// Any command of `wormfold`.
  [[nodiscard]] Figures wormfold(std::vector<std::string> arguments) const;
  /// Runs it in an empty folder that holds `files`, by name. Throws if it fails.
  [[nodiscard]] Usage measure(const std::vector<std::string>& command,
                              const std::map<std::string, std::string>& files = {}) const;

 private:
  [[nodiscard]] std::string write_config(const Point& point) const;
  [[nodiscard]] Usage run(std::vector<std::string> command) const;

  std::filesystem::path booksim_;
  TemporaryFolder scratch_;
};

}  // namespace wormfold::benchmark
