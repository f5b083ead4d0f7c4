// Who uses which of the device's keys. Those above them belong to background traffic.
#pragma once

#include "packet_lane.hpp"

namespace wormfold::driver::keys {

inline constexpr PacketLane::Keys kMessages{.first = 0, .window = 256};
/// Rules for other routers.
inline constexpr unsigned kConfigure = kMessages.end();
/// Repairs, polls and acknowledgements of the broadcast protocols.
inline constexpr PacketLane::Keys kBroadcasts{.first = kConfigure + 1, .window = 32};
/// Bodies, each straight into the place that its receiver opened.
inline constexpr unsigned kFirstBody = kBroadcasts.end();
inline constexpr unsigned kEnd = 512;
/// The last few are for places whose sender may not have started. Among the others, they could
/// leave no run of keys for a message that the sender needs to finish first.
inline constexpr unsigned kEarlyBodies = 16;
inline constexpr unsigned kFirstEarlyBody = kEnd - kEarlyBodies;

}  // namespace wormfold::driver::keys
