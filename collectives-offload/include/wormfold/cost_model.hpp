// What a collective should cost, and which path to take. Every answer rests only on what all ranks
// know of a call, so all choose alike.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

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
  /// Whether messages compete for links, which a formula can only approximate.
  bool contended = false;
};

/// A group and its parameters: all that a formula needs besides the call.
struct CostModel {
  explicit CostModel(const Group& of) : CostModel{of, CostParameters::of(of.machine())} {}
  CostModel(const Group& of, const CostParameters& parameters) : group{of}, t{parameters} {}

  const Group& group;
  CostParameters t;
};

/// Empty for a collective or an operator that the network never runs.
std::optional<double> offload_cycles(const CostModel& model, const Call& call);

struct Choice {
  /// Null for offload.
  const Algorithm* algorithm = nullptr;
  double cycles = 0;
  /// For people: "the cost model expects 140 cycles offloaded and 636 by recursive-doubling".
  std::string reason;
};

/// The software algorithm with the lowest estimate. There is always one that applies.
Choice choose_software(const Group& group, const Call& call);

/// Offload or the fastest software, for a call that the caller knows the hardware can run.
Choice choose(const Group& group, const Call& call);

/// One start-up, the longest way that data must travel, and the flits through the busiest host
/// port or cut. It holds for offload too. With per-rank counts, pass the root's call.
Cycles lower_bound_cycles(const Group& group, const Call& call);

}  // namespace wormfold
