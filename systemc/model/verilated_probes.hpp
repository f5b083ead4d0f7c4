// What a node's probes say about its VCs.
#pragma once

#include <algorithm>
#include <bit>

#include "verilated_node.hpp"

namespace wormfold {

inline VcState probe_vc(const Pins& pins, int port, int vc) {
  const auto probe = hw::Probe::unpack(pins.probe_o[port]);
  const auto field = [vc](std::uint64_t packed, int bits) {
    return static_cast<unsigned>(packed >> (vc * bits)) & ((1U << bits) - 1);
  };
  return {.occupied = field(probe.occupied, 1) != 0,
          .wanted_port = static_cast<int>(field(probe.wanted_ports, hw::kPortBits)),
          .wanted_vcs = field(pins.probe_wanted_vcs_o[port], hw::kMaxVcs)};
}

/// How one node's VCs spent the cycles from `first` up to, but not including, `end`.
class VcTally {
 public:
  VcTally(std::uint64_t first, std::uint64_t end) : counted_to_{first}, end_{end} {}

  [[nodiscard]] VcCounters counters(int port, int vc) const { return vcs_[port][vc]; }

  /// Books the node's present state for the cycles before `cycle`, in which it has not changed.
  void book(const VerilatedNode& node, std::uint64_t cycle) {
    cycle = std::min(cycle, end_);
    if (cycle <= counted_to_) return;
    const std::uint64_t cycles = cycle - std::exchange(counted_to_, cycle);
    for (int p = 0; p < kLinks; ++p) {
      const auto probe = hw::Probe::unpack(node.pins().probe_o[p]);
      const hw::Credit credit = freed_at(node, p);
      for (unsigned rest = probe.occupied; rest != 0; rest &= rest - 1) {
        const unsigned vc = std::countr_zero(rest);
        VcCounters& counters = vcs_[p][vc];
        if (credit.vc_valid && credit.vc == vc) {
          counters.busy += cycles;
        } else if ((probe.ready >> vc & 1U) != 0) {
          counters.lost_arbitration += cycles;
        } else {
          counters.waiting_for_credit += cycles;
        }
      }
    }
  }

 private:
  /// The VC that passes a flit on in this cycle.
  static hw::Credit freed_at(const VerilatedNode& node, int port) {
    if (!kRetry) return hw::Credit::unpack(node.pins().link_credit_o[port]);
    const auto status = node.link_status(port);
    return {.vc = status.vc, .vc_valid = status.vc_freed};
  }

  std::uint64_t counted_to_;
  std::uint64_t end_;
  std::array<std::array<VcCounters, hw::kMaxVcs>, kLinks> vcs_{};
};

}  // namespace wormfold
