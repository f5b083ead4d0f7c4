// The RTL parameter sets of these tests. Each takes seconds to compile, so each serves several
// tests, and has the least collective unit. The default parameters are prebuilt.
#pragma once

#include <string_view>

#include "wormfold/names.hpp"
#include "wormfold/traffic_experiment.hpp"

namespace wormfold::test {

inline NetworkConfig lean(std::string_view topology, NetworkConfig network) {
  network.topology = Topology::parse(topology);
  network.channels = 1;
  network.channel_depth = 2;
  network.floating_point = false;
  network.multipliers = false;
  return network;
}

/// With the fewest VCs that a torus allows, or a hypercube.
inline NetworkConfig routed(std::string_view topology, Routing routing = Routing::dor) {
  NetworkConfig plain{.topology = Topology::parse(topology)};
  if (routing == Routing::dor) return plain;
  const int on_torus = routing == Routing::adaptive ? 3 : 4;
  const bool is_hypercube = plain.topology.kind() == Topology::Kind::hypercube;
  return lean(topology, {.vcs = is_hypercube ? 2 : on_torus, .routing = routing});
}

inline NetworkConfig deep_cut_through(std::string_view topology) {
  return lean(topology, {.vcs = 8, .vc_depth = 64, .switching = Switching::cut_through});
}

inline NetworkConfig wide_store_and_forward(std::string_view topology) {
  return lean(
      topology,
      {.vcs = 3, .vc_depth = 9, .flit_bits = 512, .switching = Switching::store_and_forward});
}

/// For meshes of 3 dimensions and hypercube:12; or with 2 VCs, for 4 dimensions.
inline NetworkConfig shallow(std::string_view topology, int vcs = 1) {
  return lean(topology, {.vcs = vcs, .vc_depth = 2});
}

inline TrafficResult run(TrafficExperiment experiment) {
  if (!experiment.network.packet_flits) {
    experiment.network.packet_flits = SyntheticTraffic::kUsualPacketFlits;
  }
  Totals totals;
  return measure(experiment, totals);
}

}  // namespace wormfold::test
