#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "wormfold/hardware.hpp"
#include "wormfold/topology.hpp"

namespace wormfold {

using Routing = hw::Routing;
using Switching = hw::Switching;

/// The hardware, as users describe it. `validate` has the limits.
struct NetworkConfig {
  Topology topology = Topology::mesh({4, 4});
  int vcs = 4;
  int vc_depth = 4;
  int flit_bits = 64;
  Routing routing = Routing::dor;
  /// The order in which routing corrects the dimensions. Empty means lowest first.
  std::vector<int> dimension_order;
  Switching switching = Switching::wormhole;
  /// The longest packet, head included. By default 65 with wormhole switching, else one buffer.
  std::optional<int> packet_flits;
  /// Extra cycles on each link.
  int link_latency = 0;
  /// Phits per flit on router-to-router links.
  int link_cycles_per_flit = 1;
  /// Rules in each engine of a collective unit, and so the groups that can share a router.
  int channels = 8;
  /// Flits in each collective queue. Full rate needs 12, and 2 more for each cycle of link latency.
  int channel_depth = 16;
  bool floating_point = true;
  bool multipliers = true;
  /// Whether a host's port can send and receive in the same cycle.
  bool host_full_duplex = true;
  std::uint64_t seed = 1;
  /// The chance that what a link carries in a cycle (a flit, credits or an answer) is damaged.
  double link_error_rate = 0;
  /// Two neighbors, whose link carries nothing.
  std::optional<std::vector<NodeId>> dead_link;
  /// CRC and retry on every link. By default, only if links have faults.
  std::optional<bool> link_retry;
  /// Threads that share the simulation of the nodes. Results do not depend on it.
  int threads = 1;

  [[nodiscard]] std::size_t flit_bytes() const { return static_cast<std::size_t>(flit_bits) / 8; }
  [[nodiscard]] int longest_packet() const {
    return packet_flits.value_or(switching == Switching::wormhole ? 65 : vc_depth);
  }
  [[nodiscard]] bool has_link_faults() const { return link_error_rate > 0 || dead_link; }
  [[nodiscard]] bool has_link_retry() const { return link_retry.value_or(has_link_faults()); }
  [[nodiscard]] int wire_delay() const { return link_latency + link_cycles_per_flit - 1; }
  /// Cycles that a flit or a credit spends on a link, beyond the router's own one.
  [[nodiscard]] int link_delay() const { return wire_delay() + (has_link_retry() ? 1 : 0); }
  /// Words that each link keeps for retry: enough to cover its round trip, or 0 without retry.
  [[nodiscard]] int retry_window() const;
  /// `dimension_order`, with its default spelled out.
  [[nodiscard]] std::vector<int> dimensions_in_order() const;

  /// Throws BadInput for a value out of range, or a combination that could deadlock.
  void validate() const;
  /// The same, and packets must have room for a payload.
  void validate_for_hosts() const;
};

/// What a host's software costs. Both the offloaded and the software path pay by the same rules.
struct HostCosts {
  /// t_s: cycles for each message sent, and for each offloaded call.
  Cycles startup = 100;
  /// t_c: cycles for each flit combined in software.
  Cycles combine = 1;
};

}  // namespace wormfold
