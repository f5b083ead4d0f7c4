// The software collectives, by name. Add one of your own like this:
//
//   register_algorithm({.name = "star", .collective = Collective::broadcast,
//                       .build = [](ScheduleBuilder& s) { ... s.send(peer, s.input()); ... }});
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "wormfold/call.hpp"
#include "wormfold/cost_model.hpp"
#include "wormfold/group.hpp"
#include "wormfold/schedule.hpp"
#include "wormfold/schedule_builder.hpp"

namespace wormfold {

struct Algorithm {
  std::string name;
  Collective collective = Collective::barrier;
  /// Lists one rank's steps. It depends on nothing but the builder's group, rank and call.
  std::function<void(ScheduleBuilder&)> build;
  /// Why it cannot serve a call, or nothing if it can; the same on every rank. Optional.
  std::function<std::string(const Group&, const Call&)> obstacle;
  /// Its cycles. Optional: an algorithm without one runs only when it is asked for by name.
  std::function<Estimate(const CostModel&, const Call&)> cost;
  /// `cost` without contention, for people to read.
  std::string formula;

  /// Empty if the algorithm applies.
  [[nodiscard]] std::string why_not(const Group& group, const Call& call) const;
  /// Throws BadInput, with the reason, if the algorithm does not apply.
  [[nodiscard]] Schedule schedule(const Group& group, int rank, const Call& call) const;
};

/// Throws BadInput if `build` is missing, or the name is empty or taken. The entry lasts as long as
/// the program. Register before any simulation runs.
const Algorithm& register_algorithm(Algorithm algorithm);

/// The built-in ones, then those that were registered.
std::vector<const Algorithm*> algorithms_for(Collective collective);

/// Throws BadInput, which lists the names. `binomial` also names allreduce's `reduce-broadcast` and
/// barrier's `tree`.
const Algorithm& find_algorithm(Collective collective, std::string_view name);

}  // namespace wormfold
