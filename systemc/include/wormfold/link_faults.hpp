#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "wormfold/fabric.hpp"
#include "wormfold/network_config.hpp"

namespace wormfold {

/// What goes wrong on the wires. It depends on the seed, the link and the cycle alone, so the order
/// in which nodes are simulated cannot matter.
class LinkFaults {
 public:
  /// A 16-bit CRC is sure to find this many.
  static constexpr int kMostFlippedBits = 3;

  explicit LinkFaults(const NetworkConfig& config);

  /// Changes what is sent towards `to` in `cycle`, and says whether it did. Without retry, which
  /// only a test would want, it spares all but the data, so that flits still find their way.
  bool operator()(Wiring::End to, std::uint64_t cycle, LinkWires wires) const;

 private:
  [[nodiscard]] bool is_dead(Wiring::End to) const;

  Topology topology_;
  std::uint64_t seed_;
  double error_rate_;
  std::optional<std::vector<NodeId>> dead_link_;
  int frame_bits_;
};

}  // namespace wormfold
