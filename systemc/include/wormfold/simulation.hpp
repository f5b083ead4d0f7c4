#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "wormfold/load_fabric.hpp"
#include "wormfold/network_config.hpp"
#include "wormfold/rank.hpp"
#include "wormfold/traffic.hpp"

namespace wormfold {

struct RunOptions {
  /// The node of each rank. Empty means one rank on every node, in node order.
  std::vector<NodeId> nodes;
  std::optional<Cycles> max_cycles;
  /// The chance that a host's DMA stalls in a cycle, in each direction.
  double stall_rate = 0;
  /// Packets that share the network with the ranks. The caller keeps it alive.
  TrafficSource* background = nullptr;
  /// Makes the nodes for each run. Wrap the result to watch the hosts' pins.
  std::function<std::unique_ptr<Fabric>(const NetworkConfig&)> make_fabric = load_fabric;
  /// The caller keeps it alive.
  Observer* observer = nullptr;
};

struct Report {
  /// Until the last rank returned.
  Cycles cycles = 0;
  /// Flits over router-to-router links, background traffic included.
  std::uint64_t link_flits = 0;
  LinkErrors link_errors;
};

/// The RTL network with a host on each chosen node. A program may make any number of them, and
/// run one at a time.
class Simulation {
 public:
  /// Throws BadInput before anything runs.
  explicit Simulation(NetworkConfig network, DriverConfig driver = {}, RunOptions options = {});
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;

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
  class Run;

  NetworkConfig network_;
  DriverConfig driver_;
  RunOptions options_;
  Run* running_ = nullptr;
  Report last_;
};

}  // namespace wormfold
