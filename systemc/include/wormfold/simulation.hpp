#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "wormfold/network_config.hpp"
#include "wormfold/rank.hpp"

namespace wormfold {

struct RunOptions {
  /// The node of each rank. Empty means one rank on every node, in node order.
  std::vector<NodeId> nodes;
  std::optional<Cycles> max_cycles;
  /// The chance that a host's DMA stalls in a cycle, in each direction.
  double stall_rate = 0;
};

struct Report {
  /// Until the last rank returned.
  Cycles cycles = 0;
  /// Flits over router-to-router links.
  std::uint64_t link_flits = 0;
};

/// The RTL network with a host on each chosen node. A program may make any number of them, and
/// run one at a time.
class Simulation {
 public:
  /// Throws BadInput before anything runs.
  explicit Simulation(NetworkConfig network, DriverConfig driver = {}, RunOptions options = {});
  ~Simulation();

  /// Calls `program` once for each rank, on a network fresh from reset. Throws Mismatch, Deadlock,
  /// CycleLimit, or whatever a rank threw first.
  Report run(const std::function<void(Rank&)>& program);

  /// For measurements, inside `program`: all ranks leave in the same cycle, once all have called.
  /// It sends nothing and costs nothing.
  void align();
  /// The run's figures so far, inside `program`; afterwards those of the last run, even if it
  /// threw.
  [[nodiscard]] Report so_far() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace wormfold
