#include <algorithm>

#include "stress/dice.hpp"
#include "wormfold/stress.hpp"

namespace wormfold {
namespace {

using stressing::Dice;

/// Only shapes whose routers are built with the project, and seldom the large ones.
Topology any_topology(Dice& dice, const NetworkConfig& hardware) {
  const bool large = dice.one_in(20);
  if (dice.one_in(3)) return Topology::hypercube(large ? dice.between(5, 6) : dice.between(1, 4));
  const int longest = large ? 8 : 4;
  const std::vector<int> radices{dice.between(1, longest), dice.between(2, longest)};
  NetworkConfig on_torus = hardware;
  on_torus.topology = Topology::torus(radices);
  on_torus.dimension_order.clear();
  if (dice.one_in(2)) return Topology::mesh(radices);
  try {
    on_torus.validate();
    return on_torus.topology;
  } catch (const BadInput&) {
    return Topology::mesh(radices);  // Too few VCs for rings.
  }
}

}  // namespace

StressSetup random_setup(const NetworkConfig& hardware, const std::optional<Topology>& topology) {
  Dice dice{hardware.seed, stressing::kSetupStream};
  StressSetup setup{hardware};
  NetworkConfig& network = setup.network;
  // Drawn even if it is given, so that the other draws stay the same.
  network.topology = topology.value_or(any_topology(dice, hardware));
  network.dimension_order = dice.order(network.topology.dims());
  const int longest_packet = network.switching == Switching::wormhole ? 65 : network.vc_depth;
  network.packet_flits = std::min(longest_packet, dice.pick({2, 5, 17, 65}));
  network.link_latency = dice.pick({0, 0, 0, 1, 7});
  network.link_cycles_per_flit = dice.pick({1, 1, 1, 2, 4});
  network.host_full_duplex = !dice.one_in(4);

  setup.driver.costs = {dice.pick<Cycles>({0, 0, 10, 100}), dice.pick<Cycles>({0, 1, 3})};
  setup.driver.bytes_to_push = dice.pick<std::size_t>({16, 64, 256});

  setup.run.stall_rate = dice.pick({0.0, 0.0, 0.05, 0.3, 0.7});
  setup.background_load = dice.pick({0.0, 0.0, 0.0, 0.02, 0.1, 0.5});
  const int nodes = static_cast<int>(network.topology.size());
  for (const int node : dice.order(nodes)) setup.run.nodes.push_back(node_at(node));
  if (dice.one_in(2)) std::ranges::sort(setup.run.nodes);
  if (dice.one_in(4)) setup.run.nodes.resize(dice.between(1, nodes));

  setup.driver.drop_rate = dice.pick({0.0, 0.05, 0.2, 0.6});
  setup.driver.datagram_bytes = dice.pick<std::size_t>({5, 16, 64});
  const bool may_retry =
      network.topology.kind() != Topology::Kind::hypercube && network.link_retry.value_or(true);
  network.link_error_rate = may_retry && dice.one_in(3) ? dice.pick({0.001, 0.02, 0.2}) : 0;
  return setup;
}

}  // namespace wormfold
