#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "wormfold/group.hpp"
#include "wormfold/network_config.hpp"

namespace wormfold {

struct DriverConfig {
  HostCosts costs;
  /// For collectives that name none: see CallOptions::algorithm.
  std::string algorithm = "auto";
  /// BTP: a message no longer than this is sent at once. Of a longer one, the rest follows when
  /// the receiver asks for it.
  std::size_t bytes_to_push = kDefaultBytesToPush;
  /// The most pushed bytes that a rank holds for one sender before receives claim them. Past it,
  /// that sender's messages wait for their receive. It is raised to hold two pushes.
  std::size_t pushed_buffer_bytes = std::size_t{64} << 10;
  /// Floating-point sums whose bits depend on the values alone.
  bool reproducible = false;
  /// Compare every collective and message with the software reference. It costs no cycles.
  bool check = true;
  /// The payload of each packet of a BroadcastProtocol.
  std::size_t datagram_bytes = 1024;
  /// The chance that those protocols lose a datagram at one receiver, or a report at the root.
  double drop_rate = 0;
};

/// Choices for one collective. All members must make the same ones.
struct CallOptions {
  /// - `auto`: the fastest by the cost model, offloaded or not
  /// - `offload`: in the routers, or BadInput with the reason
  /// - `prefer-offload`: in the routers if they can do it, else `software`
  /// - `software`: the fastest algorithm made of messages
  /// - the name of one such algorithm, or of a BroadcastProtocol
  ///
  /// Empty means DriverConfig::algorithm.
  std::string algorithm;
  /// Replaces DriverConfig::reproducible.
  std::optional<bool> reproducible;
};

}  // namespace wormfold
