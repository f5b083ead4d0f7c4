#pragma once

#include <cstddef>
#include <cstdint>

namespace wormfold {

/// A time or a duration, in cycles of the network clock.
using Cycles = std::uint64_t;

/// A place in the network: x + kx * (y + ky * z). Ranks are plain ints, so the two cannot mix.
enum class NodeId : std::uint32_t {};

constexpr std::size_t index(NodeId node) {
  return static_cast<std::size_t>(node);
}

constexpr NodeId node_at(std::size_t index) {
  return static_cast<NodeId>(index);
}

constexpr std::size_t ceil_div(std::size_t total, std::size_t unit) {
  return (total + unit - 1) / unit;
}

}  // namespace wormfold
