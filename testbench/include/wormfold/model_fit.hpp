// The cost model's parameters, measured with single messages on an otherwise idle RTL network.
#pragma once

#include <cstddef>
#include <vector>

#include "wormfold/cost_model.hpp"
#include "wormfold/driver_config.hpp"
#include "wormfold/totals.hpp"

namespace wormfold {

/// t_s is the time that a send keeps its host. t_h, t_w and t_c are least-squares slopes over
/// distance and length, and t_0 is what is left of the shortest message. Throws BadInput for a
/// network of one node.
CostParameters fit_cost_parameters(const NetworkConfig& network, const DriverConfig& driver,
                                   Totals& totals);

/// The mean time of one message to any other node.
struct MeanMessage {
  Topology topology;
  int link_cycles_per_flit = 1;
  double measured = 0;
  double formula = 0;
};

struct EqualWires {
  MeanMessage torus;
  MeanMessage hypercube;
};

/// A square torus and a hypercube of `nodes` nodes (a power of 4), with as many wires at each
/// router: the torus's 4 links are (log p) / 4 times as wide as the hypercube's log p. All else is
/// as in `network`.
EqualWires study_equal_wires(std::size_t nodes, std::size_t bytes, NetworkConfig network,
                             const DriverConfig& driver, Totals& totals);

}  // namespace wormfold
