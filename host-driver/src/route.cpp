#include "route.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fabric.hpp"
#include "wormfold/algorithms.hpp"
#include "wormfold/cost_model.hpp"
#include "wormfold/names.hpp"
#include "wormfold/suggestion.hpp"

namespace wormfold::driver {
namespace {

/// Why these routers cannot run the call on any channel, or nothing.
std::string hardware_obstacle(const Call& call, const Group& group, hw::Capabilities hardware) {
  if (auto obstacle = why_not_offload(group, call); !obstacle.empty()) return obstacle;
  if (!call.reduces()) return {};
  if (is_floating(call.type) && !hardware.floating_point) {
    return "the routers were built without floating point";
  }
  if (call.op == Op::prod && !hardware.multipliers) {
    return "the routers were built without multipliers";
  }
  return {};
}

[[noreturn]] void refuse_offload(const Call& call, std::string_view obstacle) {
  throw BadInput{fmt::format("this {} cannot be offloaded: {}; choose auto or software",
                             name_of(call.collective), obstacle)};
}

[[noreturn]] void refuse_name(std::string_view what, std::string_view name,
                              const std::vector<std::string_view>& names) {
  throw BadInput{fmt::format("unknown {} '{}'; choose one of: {}{}", what, name,
                             fmt::join(names, ", "), did_you_mean(name, names))};
}

/// Adds those of its algorithms and protocols that `names` lacks.
void add_names_for(Collective collective, std::vector<std::string_view>& names) {
  for (const Algorithm* one : algorithms_for(collective)) {
    if (std::ranges::count(names, one->name) == 0) names.emplace_back(one->name);
  }
  if (collective != Collective::broadcast) return;
  for (const auto& entry : hw::names<BroadcastProtocol>) names.push_back(entry.second);
}

/// Its error offers all that the call could name, and not the software algorithms alone.
const Algorithm& known_algorithm(const Group& group, const Call& call, std::string_view name) try {
  return find_algorithm(call.collective, name);
} catch (const BadInput&) {
  std::vector<std::string_view> names{paths::kAll.begin(), paths::kAll.end()};
  if (!why_not_offload(group, call).empty()) std::erase(names, kOffload);
  add_names_for(call.collective, names);
  refuse_name(fmt::format("{} algorithm", name_of(call.collective)), name, names);
}

const Algorithm& named_algorithm(const Group& group, const Call& call, std::string_view name) {
  const Algorithm& named = known_algorithm(group, call, name);
  if (const auto why_not = named.why_not(group, call); !why_not.empty()) {
    throw BadInput{
        fmt::format("{} cannot run this {}: {}", named.name, name_of(call.collective), why_not)};
  }
  return named;
}

void require_broadcast(const Call& call, std::string_view protocol) {
  if (call.collective == Collective::broadcast) return;
  throw BadInput{fmt::format("{} cannot run this {}: it is a protocol for broadcast", protocol,
                             name_of(call.collective))};
}

Route by_protocol(Fabric& fabric, SharedGroup& group, const Call& call,
                  BroadcastProtocol protocol) {
  const std::string name{name_of(protocol)};
  require_broadcast(call, name);
  if (protocol != BroadcastProtocol::per_receiver) {
    if (const auto obstacle = fabric.reserve_multicast(group); !obstacle.empty()) {
      throw BadInput{fmt::format("{} needs a tree of its own, but {}", name, obstacle)};
    }
  }
  return {.stripes = 0, .path = {name, false, "it was asked for by name"}, .protocol = protocol};
}

std::size_t stripes_for(const Call& call, const SharedGroup& group, std::size_t flit_bytes) {
  if (call.scans()) return 1;
  return stripes_worth_using(stream_bytes(call, group.size()) / flit_bytes,
                             group.trees.plans.size());
}

}  // namespace

void validate_algorithm_name(std::string_view algorithm) {
  std::vector<std::string_view> names{paths::kAll.begin(), paths::kAll.end()};
  for (const auto& entry : hw::names<Collective>) add_names_for(entry.first, names);
  if (std::ranges::count(names, algorithm) == 0) refuse_name("algorithm", algorithm, names);
}

void validate_route(const Group& group, const Call& call, std::string_view algorithm) {
  if (algorithm == kOffload) {
    const NetworkConfig& network = group.machine().network;
    const hw::Capabilities built{.multipliers = network.multipliers,
                                 .floating_point = network.floating_point,
                                 .channels = static_cast<unsigned>(network.channels)};
    const std::string obstacle = hardware_obstacle(call, group, built);
    if (!obstacle.empty()) refuse_offload(call, obstacle);
  } else if (broadcast_protocol(algorithm)) {
    require_broadcast(call, algorithm);
  } else if (algorithm != kSoftware && !may_offload(algorithm)) {
    named_algorithm(group, call, algorithm);
  }
}

bool may_offload(std::string_view algorithm) {
  return algorithm == kAuto || algorithm == kOffload || algorithm == kPreferOffload;
}

Route choose_route(Fabric& fabric, SharedGroup& group, const Call& call, std::string_view algorithm,
                   double first_step) {
  const auto in_software = [&](const Algorithm& chosen, std::string reason) {
    return Route{.schedules = group.schedules.find(chosen, group.layout, call),
                 .path = {chosen.name, false, std::move(reason)}};
  };
  const auto fastest_software = [&](const std::string& because) {
    const Choice choice = choose_software(group.layout, call, first_step);
    return in_software(*choice.algorithm, because + "; " + choice.reason);
  };
  if (algorithm == kSoftware) return fastest_software("software was asked for");
  if (const auto protocol = broadcast_protocol(algorithm)) {
    return by_protocol(fabric, group, call, *protocol);
  }
  if (!may_offload(algorithm)) {
    return in_software(named_algorithm(group.layout, call, algorithm), "it was asked for by name");
  }

  std::string reason =
      algorithm == kOffload ? "offload was asked for" : "offload was preferred, and is possible";
  std::string obstacle = hardware_obstacle(call, group.layout, fabric.capabilities.value());
  if (obstacle.empty() && algorithm == kAuto) {
    Choice choice = choose(group.layout, call, first_step);
    if (choice.algorithm != nullptr) return in_software(*choice.algorithm, choice.reason);
    reason = std::move(choice.reason);
  }
  if (obstacle.empty()) obstacle = fabric.reserve(group, call.scans());
  if (obstacle.empty()) {
    return {.stripes = stripes_for(call, group, fabric.network().flit_bytes()),
            .path = {std::string{kOffload}, true, std::move(reason)}};
  }
  if (algorithm != kOffload) return fastest_software(obstacle);
  refuse_offload(call, obstacle);
}

double expected_cycles(const Group& group, const Call& call, const Route& route) {
  const CostModel model{group};
  if (route.schedules) return route.schedules->algorithm().cost(model, call).cycles;
  return offload_cycles(model, call).value_or(0);
}

}  // namespace wormfold::driver
