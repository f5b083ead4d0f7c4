#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "wormfold/driver_config.hpp"
#include "wormfold/rank.hpp"

namespace wormfold::mpi {

/// The program crashed, aborted, or left early. It is no wormfold::Error, so that the driver never
/// takes it for the result of one request.
class ProgramFailure : public std::runtime_error {
 public:
  ProgramFailure(const std::string& message, int status)
      : std::runtime_error{message}, exit_status{status} {}

  int exit_status;
};

/// Where a run's cycles went, by the name of the MPI function.
struct Profile {
  /// Over all ranks.
  struct Time {
    std::uint64_t calls = 0;
    Cycles total = 0;
    Cycles longest = 0;
  };

  /// Collectives, each counted once, that took a path for one kind of reason. It is the first
  /// one's.
  struct Use {
    Path path;
    std::uint64_t collectives = 0;
  };

  void add_path(const std::string& call, const Path& path);

  std::map<std::string, Time> times;
  std::map<std::string, std::vector<Use>> paths;
};

struct JobConfig {
  /// The program, which is sought as a shell would, and its arguments.
  std::vector<std::string> command;
  int ranks = 1;
  std::uint64_t cycles_per_second = 1'000'000'000;
  /// Descriptors that get the ranks' standard output and error.
  int output = 1;
  int errors = 2;
  /// Those of the simulation. The driver's algorithm is a preference here: a collective that it
  /// cannot serve runs in software.
  NetworkConfig network;
  DriverConfig driver;
};

struct Shared;

/// One run of an MPI program, with a process for each rank. None outlives this object, nor does
/// any process that they start.
class Job {
 public:
  explicit Job(JobConfig config);
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  ~Job();

  /// A rank's program, for the simulation to run: starts the rank's process, and makes its calls
  /// until it exits. Throws ProgramFailure, or BadInput if the program cannot be started.
  void serve(Rank& rank);
  /// After a run that was cut short: passes on the lines that ranks had not finished.
  void flush_output();

  [[nodiscard]] const Profile& profile() const;
  /// The first rank to fail after MPI_Finalize, which does not stop the others.
  [[nodiscard]] const std::optional<ProgramFailure>& late_failure() const;

 private:
  std::unique_ptr<Shared> shared_;
};

}  // namespace wormfold::mpi
