#include "waiting_channels.hpp"

#include <fmt/core.h>

#include <bit>
#include <map>
#include <optional>
#include <tuple>
#include <vector>

namespace wormfold {
namespace {

/// A VC, by the node and port at which its link arrives.
using Channel = std::tuple<NodeId, int, int>;

VcState state_of(const Fabric& fabric, const Channel& channel) {
  const auto [node, port, vc] = channel;
  return fabric.vc_state(index(node), port, vc);
}

std::optional<Channel> first_occupied(const NetworkConfig& config, const Fabric& fabric) {
  for (std::size_t n = 0; n < config.topology.size(); ++n) {
    for (int port = 0; port < config.topology.ports(); ++port) {
      for (int vc = 0; vc < config.vcs; ++vc) {
        const Channel channel{node_at(n), port, vc};
        if (state_of(fabric, channel).occupied) return channel;
      }
    }
  }
  return std::nullopt;
}

std::optional<Channel> awaited_by(const Topology& topology, const Fabric& fabric,
                                  const Channel& channel) {
  const VcState state = state_of(fabric, channel);
  if (!state.occupied || state.wanted_vcs == 0 || state.wanted_port >= topology.ports()) return {};
  const auto next = topology.neighbor(std::get<NodeId>(channel), state.wanted_port);
  if (!next) return {};
  return Channel{*next, topology.opposite(state.wanted_port), std::countr_zero(state.wanted_vcs)};
}

}  // namespace

std::string describe_waiting_channels(const NetworkConfig& config, const Fabric& fabric) {
  std::vector<Channel> chain;
  std::map<Channel, std::size_t> position;
  auto next = first_occupied(config, fabric);
  while (next && position.emplace(*next, chain.size()).second) {
    chain.push_back(*next);
    next = awaited_by(config.topology, fabric, *next);
  }
  if (chain.empty()) return "";

  std::string text = next ? "these channels wait in a cycle, each for the next:"
                          : "these channels wait, each for the next:";
  for (std::size_t i = next ? position[*next] : 0; i < chain.size(); ++i) {
    const auto [node, port, vc] = chain[i];
    const NodeId from = config.topology.neighbor(node, port).value_or(node);
    text += fmt::format("\n  node {} -> node {}, VC {}", index(from), index(node), vc);
  }
  return text;
}

}  // namespace wormfold
