// What a pattern asks of each channel, by arithmetic alone.
#pragma once

#include <vector>

#include "wormfold/network_config.hpp"
#include "wormfold/traffic_pattern.hpp"

namespace wormfold {

/// Flits a cycle on each link while every node offers one, at `node * ports + port` for the link's
/// sending end. Adaptive routing is taken to spread its load evenly over parallel links, which no
/// minimal routing can better.
std::vector<double> link_loads(const NetworkConfig& network, const Destinations& destinations);

/// The load that fills the busiest link or host port, in flits per node per cycle.
double channel_load_bound(const NetworkConfig& network, const Destinations& destinations);

}  // namespace wormfold
