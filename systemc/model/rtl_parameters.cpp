#include "rtl_parameters.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace wormfold {

int node_dims(const Topology& topology) {
  return std::max(topology.dims(), topology.kind() == Topology::Kind::hypercube ? 6 : 2);
}

std::vector<std::string> rtl_parameters(const NetworkConfig& config) {
  return {fmt::format("-GDims={}", node_dims(config.topology)),
          fmt::format("-GHypercube=1'b{:d}", config.topology.kind() == Topology::Kind::hypercube),
          fmt::format("-GVcs={}", config.vcs),
          fmt::format("-GVcDepth={}", config.vc_depth),
          fmt::format("-GFlitBits={}", config.flit_bits),
          fmt::format("-GRouting={}", static_cast<int>(config.routing)),
          fmt::format("-GSwitching={}", static_cast<int>(config.switching)),
          fmt::format("-GChannels={}", config.channels),
          fmt::format("-GChannelDepth={}", config.channel_depth),
          fmt::format("-GFloatingPoint=1'b{:d}", config.floating_point),
          fmt::format("-GMultipliers=1'b{:d}", config.multipliers),
          fmt::format("-GRetryWindow={}", config.retry_window())};
}

}  // namespace wormfold
