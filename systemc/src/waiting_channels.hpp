#pragma once

#include <string>

#include "wormfold/fabric.hpp"
#include "wormfold/network_config.hpp"

namespace wormfold {

/// In a network that has stopped: the VCs that wait for each other, a line each. Empty if no link's
/// VC holds a flit.
std::string describe_waiting_channels(const NetworkConfig& config, const Fabric& fabric);

}  // namespace wormfold
