#pragma once

#include <fmt/core.h>

#include <string>

#include "wormfold/fabric.hpp"
#include "wormfold/names.hpp"
#include "wormfold/topology.hpp"

namespace wormfold {

/// The node at the other end of the link that arrives at `to`.
inline NodeId sender_of(const Topology& topology, Wiring::End to) {
  return topology.neighbor(node_at(to.node), static_cast<int>(to.port)).value_or(node_at(to.node));
}

/// "fold 0"
inline std::string rule_name(hw::RuleId rule) {
  return fmt::format("{} {}", name_of(rule.engine), rule.channel);
}

inline std::string lane_name(const hw::FlitTag& tag) {
  return tag.packet ? fmt::format("VC {}", tag.lane.channel) : rule_name(tag.lane);
}

}  // namespace wormfold
