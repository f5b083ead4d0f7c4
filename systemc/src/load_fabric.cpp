#include "wormfold/load_fabric.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model_cache.hpp"
#include "rtl_parameters.hpp"
#include "thread_team.hpp"
#include "wormfold/errors.hpp"
#include "wormfold/link_faults.hpp"

namespace wormfold {
namespace {

hw::Dimension describe_dimension(const NetworkConfig& config, int dim) {
  const Topology& topology = config.topology;
  const auto& order = config.dimension_order;
  const auto turn = order.empty() ? dim : std::ranges::find(order, dim) - order.begin();
  const int shift = topology.address_shift(dim);
  return {.turn = static_cast<unsigned>(turn),
          .wraps = topology.kind() == Topology::Kind::torus,
          .top = static_cast<unsigned>(topology.radices()[dim] - 1) << shift,
          .mask = (1U << topology.address_shift(dim + 1)) - (1U << shift)};
}

[[noreturn]] void report_dead_link(const NetworkConfig& config, Wiring::End end, Cycles now) {
  const NodeId node = node_at(end.node);
  const NodeId far = config.topology.neighbor(node, static_cast<int>(end.port)).value_or(node);
  throw Deadlock{
      fmt::format("the link from node {} to node {} is dead in cycle {}: nothing that it carried "
                  "in the last {} "
                  "cycles was acknowledged",
                  index(node), index(far), now, config.retry_window() * hw::kRetryPatience)};
}

Wiring wire(const NetworkConfig& config) {
  const Topology& topology = config.topology;
  Wiring wiring{.link_delay = config.wire_delay()};
  if (config.has_link_faults()) wiring.damage = LinkFaults{config};
  wiring.on_dead_link = [config](Wiring::End end, Cycles now) {
    report_dead_link(config, end, now);
  };
  // A node's spare dimensions have no address bits, so nothing is ever routed along them.
  wiring.dimensions.resize(node_dims(topology));
  for (int dim = 0; dim < topology.dims(); ++dim) {
    wiring.dimensions[dim] = describe_dimension(config, dim);
  }
  for (unsigned n = 0; n < topology.size(); ++n) {
    wiring.straps.push_back(
        {.seed = static_cast<unsigned>(config.seed) + n * hw::kSeedStride,
         .link_cycles_per_flit = static_cast<unsigned>(config.link_cycles_per_flit),
         .packet_flits = static_cast<unsigned>(config.longest_packet()),
         .node = n,
         .address = topology.address(node_at(n))});
    auto& ends = wiring.far_ends.emplace_back(topology.ports());
    for (int port = 0; port < topology.ports(); ++port) {
      if (const auto far = topology.neighbor(node_at(n), port)) {
        ends[port] = {static_cast<std::uint32_t>(*far),
                      static_cast<std::uint32_t>(topology.opposite(port))};
      }
    }
  }
  if (config.threads > 1) wiring.team = std::make_shared<ThreadTeam>(config.threads);
  return wiring;
}

std::unique_ptr<Fabric> load_nodes(const NetworkConfig& config, ModelKind kind) {
  auto* make = model_function<decltype(wormfold_make_fabric)>(config, kind, "wormfold_make_fabric");
  return std::unique_ptr<Fabric>{make(wire(config))};
}

}  // namespace

std::unique_ptr<Fabric> load_fabric(const NetworkConfig& config) {
  return load_nodes(config, ModelKind::fast);
}

std::unique_ptr<Fabric> load_traced_fabric(const NetworkConfig& config) {
  return load_nodes(config, ModelKind::traced);
}

}  // namespace wormfold
