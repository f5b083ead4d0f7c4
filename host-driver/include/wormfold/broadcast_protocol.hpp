// Broadcasts that stay right though packets are lost. They run when they are asked for by name.
#pragma once

#include <cstddef>
#include <cstdint>

#include "wormfold/path_names.hpp"

namespace wormfold {

/// What those protocols have done on one rank, or on several.
struct BroadcastCounters {
  /// Packets that a root sent again, each to one receiver.
  std::uint64_t repairs = 0;
  /// Questions from a root to a receiver that had been silent for too long.
  std::uint64_t polls = 0;
  /// Datagrams for which the network interface had no buffer.
  std::uint64_t dropped = 0;
  /// To DriverConfig::drop_rate.
  std::uint64_t lost_datagrams = 0;
  std::uint64_t lost_acknowledgements = 0;
  std::uint64_t duplicates = 0;
  /// The most payload that one root's send queues held at once.
  std::size_t peak_buffer_bytes = 0;

  BroadcastCounters& operator+=(const BroadcastCounters& other);
};

}  // namespace wormfold
