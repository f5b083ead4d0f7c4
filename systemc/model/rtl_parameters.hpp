#pragma once

#include <string>
#include <vector>

#include "wormfold/network_config.hpp"

namespace wormfold {

/// The dimensions of the node that serves this topology. Small networks share the prebuilt nodes.
int node_dims(const Topology& topology);

/// The parameters of that wf_node, as Verilator's -G arguments.
std::vector<std::string> rtl_parameters(const NetworkConfig& config);

}  // namespace wormfold
