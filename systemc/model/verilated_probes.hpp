// What a node's probes say about its VCs.
#pragma once

#include <algorithm>
#include <bit>
#include <climits>

#include "verilated_node.hpp"

namespace wormfold {

inline constexpr unsigned kVcs = WORMFOLD_VCS;
inline constexpr std::size_t kSetBytes = sizeof(Pins::probe_wanted_vcs_o) / kVcs;

/// One input's VCs in one of the sets of queues that `pin` holds.
inline unsigned vcs_in(const auto& pin, unsigned set, int port) {
  const unsigned first = port * std::bit_ceil(kVcs);
  const auto* bytes = reinterpret_cast<const unsigned char*>(&pin) + set * kSetBytes;
  return bytes[first / CHAR_BIT] >> first % CHAR_BIT & ((1U << kVcs) - 1);
}

inline unsigned vcs_in(const Pins& pins, hw::Probe set, int port) {
  return vcs_in(pins.probe_o, static_cast<unsigned>(set), port);
}

inline VcState probe_vc(const Pins& pins, int port, int vc) {
  const auto number = [&](const auto& pin, unsigned first_set, unsigned bits) {
    unsigned value = 0;
    for (unsigned b = 0; b < bits; ++b) value |= (vcs_in(pin, first_set + b, port) >> vc & 1) << b;
    return value;
  };
  constexpr auto kPort = static_cast<unsigned>(hw::Probe::port);
  constexpr unsigned kPortSets = std::bit_width(unsigned{kLinks});
  const bool started = (vcs_in(pins, hw::Probe::started, port) >> vc & 1) != 0;
  const unsigned next_vc = number(pins.probe_o, kPort + kPortSets, std::bit_width(kVcs - 1));
  return {.occupied = (vcs_in(pins, hw::Probe::occupied, port) >> vc & 1) != 0,
          .wanted_port = static_cast<int>(number(pins.probe_o, kPort, kPortSets)),
          .wanted_vcs = started ? 1U << next_vc : number(pins.probe_wanted_vcs_o, 0, kVcs)};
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
      const unsigned freed = freed_at(node, p);
      const unsigned ready = vcs_in(node.pins(), hw::Probe::ready, p);
      for (auto rest = vcs_in(node.pins(), hw::Probe::occupied, p); rest != 0; rest &= rest - 1) {
        const unsigned vc = std::countr_zero(rest);
        VcCounters& counters = vcs_[p][vc];
        if ((freed >> vc & 1U) != 0) {
          counters.busy += cycles;
        } else if ((ready >> vc & 1U) != 0) {
          counters.lost_arbitration += cycles;
        } else {
          counters.waiting_for_credit += cycles;
        }
      }
    }
  }

 private:
  /// The VCs that pass a flit on in this cycle.
  static unsigned freed_at(const VerilatedNode& node, int port) {
    if (kRetry) return node.link_status(port).freed_vcs;
    return hw::Credit::unpack(node.pins().link_credit_o[port]).vcs;
  }

  std::uint64_t counted_to_;
  std::uint64_t end_;
  std::array<std::array<VcCounters, hw::kMaxVcs>, kLinks> vcs_{};
};

}  // namespace wormfold
