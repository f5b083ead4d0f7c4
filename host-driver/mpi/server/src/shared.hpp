#pragma once

#include "processes.hpp"
#include "wormfold/group.hpp"
#include "wormfold/mpi_job.hpp"

namespace wormfold::mpi {

/// What the ranks of a job have in common.
struct Shared {
  explicit Shared(JobConfig job)
      : config{std::move(job)},
        processes{config.command, config.ranks, config.output, config.errors} {}

  JobConfig config;
  Processes processes;
  Profile profile;
  /// By context, once an algorithm that was asked for by name has had to be tried on it.
  std::map<int, Group> layouts;

  bool some_rank_initialized = false;
  std::optional<int> left_without_init;
  std::optional<ProgramFailure> late_failure;
};

}  // namespace wormfold::mpi
