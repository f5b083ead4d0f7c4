#pragma once

#include <memory>

#include "wormfold/fabric.hpp"
#include "wormfold/network_config.hpp"

namespace wormfold {

/// The network's Verilated nodes, strapped and wired.
std::unique_ptr<Fabric> load_fabric(const NetworkConfig& config);
/// The same from slower nodes, whose signals a waveform can record.
std::unique_ptr<Fabric> load_traced_fabric(const NetworkConfig& config);

}  // namespace wormfold
