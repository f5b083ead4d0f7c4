// What a collective should cost, and which path to take. Every answer rests only on what all ranks
// know of a call, so all choose alike.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "wormfold/call.hpp"
#include "wormfold/group.hpp"

namespace wormfold {

struct Algorithm;

/// In cycles. One message of m flits over l links takes t_s + t_0 + l t_h + m t_w.
struct CostParameters {
  double startup = 0;  ///< t_s
  double ends = 0;     ///< t_0: through the interfaces at both ends
  double hop = 0;      ///< t_h
  double flit = 0;     ///< t_w, with the flit's share of its packet's head
  double combine = 0;  ///< t_c

  /// As the design of the hardware gives them. `wormfold model` measures them instead.
  static CostParameters of(const Machine& machine);
};

struct Estimate {
  double cycles = 0;
  /// Whether messages compete for links or ports, which a formula can only approximate.
  bool contended = false;

  friend Estimate operator+(const Estimate& a, const Estimate& b) {
    return {a.cycles + b.cycles, a.contended || b.contended};
  }
  friend Estimate operator*(double times, const Estimate& one) {
    return {times * one.cycles, one.contended && times > 0};
  }
  Estimate& operator+=(const Estimate& more) { return *this = *this + more; }
};

/// Messages that travel at the same time, at most one from each rank.
struct Traffic {
  /// Links on the longest route.
  double hops = 1;
  /// The most messages on one link in one direction.
  double sharing = 1;
  /// Whether a host receives while it sends.
  bool both_ways = false;
  /// Links on the average route.
  double mean_hops = 1;

  /// For data that takes all the routes, one after another.
  [[nodiscard]] Traffic in_turn() const { return {mean_hops, sharing, both_ways, mean_hops}; }
  /// For one of several rounds at doubling distances, of which data meets one longest route.
  [[nodiscard]] Traffic at_offset(int offset) const { return offset == 1 ? *this : in_turn(); }
  [[nodiscard]] bool contended() const { return sharing > 1; }
};

/// A group and its parameters: all that a formula needs besides the call.
struct CostModel {
  explicit CostModel(const Group& of) : CostModel{of, CostParameters::of(of.machine())} {}
  CostModel(const Group& of, const CostParameters& parameters) : group{of}, t{parameters} {}

  [[nodiscard]] double flits(double bytes) const;
  /// Cycles for which a message keeps its slowest link or port busy: without contention, m t_w and
  /// its header.
  [[nodiscard]] double stream(double bytes, const Traffic& traffic = {}) const;
  /// The same for a host's port alone, however slow the links are.
  [[nodiscard]] double port(double bytes) const;
  /// From one message to the next, when a host sends them back to back.
  [[nodiscard]] double period(double bytes, const Traffic& traffic = {}) const;
  /// Likewise if each waits for the one before, as `ScheduleBuilder::send_next` does.
  [[nodiscard]] double turn(double bytes, const Traffic& traffic = {}) const;
  /// Whether all of a message goes without the receiver's acknowledgement.
  [[nodiscard]] bool is_pushed(double bytes) const;
  /// The rest of a message's time, apart from t_s: the way, and any wait for an acknowledgement.
  [[nodiscard]] double latency(double bytes, const Traffic& traffic = {}) const;
  /// m t_c.
  [[nodiscard]] double combining(double bytes) const { return flits(bytes) * t.combine; }
  /// From the start of a send to the end of its receive. Nothing for a length of 0.
  [[nodiscard]] Estimate message(double bytes, const Traffic& traffic = {}) const;
  /// Likewise for a signal.
  [[nodiscard]] Estimate signal(const Traffic& traffic) const;

  const Group& group;
  CostParameters t;
};

/// Why the routers could not run this call even if no other group held a channel, or nothing. It
/// does not ask which arithmetic units they have.
std::string why_not_offload(const Group& group, const Call& call);

/// On the trees and the chain that the group would get alone. Empty if there is an obstacle.
std::optional<double> offload_cycles(const CostModel& model, const Call& call);

/// The same for people to read.
std::string_view offload_formula(Collective collective);

struct Choice {
  /// Null for offload.
  const Algorithm* algorithm = nullptr;
  double cycles = 0;
  /// For people: "the cost model expects 140 cycles offloaded and 636 by recursive-doubling".
  std::string reason;
};

/// The software algorithm with the lowest estimate. There is always one that applies. Here and
/// below, `first_step` is the cycles of a step before `call`, which every estimate includes.
Choice choose_software(const Group& group, const Call& call, double first_step = 0);

/// Offload or the fastest software, for a call that the caller knows the hardware can run.
Choice choose(const Group& group, const Call& call, double first_step = 0);

/// One start-up, and then one block over the longest way that data must travel, or the flits
/// through the busiest host port or cut if they take longer. It holds for offload too. With
/// per-rank counts, pass the root's call.
Cycles lower_bound_cycles(const Group& group, const Call& call);

}  // namespace wormfold
