// Synthetic packets, which enter and leave through the same network interfaces as messages.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "wormfold/fabric.hpp"
#include "wormfold/network_config.hpp"

namespace wormfold {

class Observer;

class TrafficSource {
 public:
  static constexpr Cycles kNever = std::numeric_limits<Cycles>::max();
  /// Traffic has the upper half of the transfer keys; these are its own numbers for them.
  static constexpr unsigned kKeys = 1U << (hw::kKeyBits - 1);

  struct Packet {
    NodeId destination;
    unsigned key;  ///< below kKeys
    /// Whole flits, without the head. It must stay valid until the next `take` for the same node.
    std::span<const std::byte> payload;
  };

  virtual ~TrafficSource() = default;

  /// Creates the packets due by `now`, adds their nodes to `sources`, and returns the next cycle in
  /// which to be called. The first call is in cycle 0.
  virtual Cycles create(Cycles now, std::vector<NodeId>& sources) = 0;
  /// The packet whose head leaves `source` in this cycle. After it has returned none, it is not
  /// called again until `create` names the node.
  virtual std::optional<Packet> take(NodeId source, Cycles now) = 0;
  /// One payload flit, or (with `placement.empty`) a packet that has none.
  virtual void receive(NodeId node, const hw::Placement& placement, std::span<const std::byte> flit,
                       Cycles now) = 0;
};

struct TrafficOptions {
  std::optional<Cycles> max_cycles;
  /// The chance that a host's DMA stalls in a cycle, in each direction.
  double stall_rate = 0;
  /// The cycles that the report's link figures cover: from `measure_from`, before `measure_end`.
  Cycles measure_from = 0;
  Cycles measure_end = TrafficSource::kNever;
  bool count_vcs = false;
  /// The caller keeps it alive.
  Observer* observer = nullptr;
};

struct TrafficReport {
  enum class Ending { drained, deadlock, cycle_limit };

  struct Vc {
    NodeId from;
    NodeId to;
    int port;  ///< of `from`
    int vc;
    VcCounters counters;
  };

  Ending ending = Ending::drained;
  Cycles cycles = 0;
  std::uint64_t link_flits = 0;
  /// The same in the whole run.
  std::uint64_t all_link_flits = 0;
  /// After a deadlock, the channels that wait for each other.
  std::string waiting_channels;
  std::vector<Vc> vcs;
};

/// Runs until the source has no more to create and nothing can move. Passes on what it throws.
TrafficReport run_traffic(const NetworkConfig& config, TrafficSource& source,
                          const TrafficOptions& options = {});

}  // namespace wormfold
