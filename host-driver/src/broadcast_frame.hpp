// What the two sides of a broadcast protocol say to each other, and what both know of a call.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <limits>
#include <span>

#include "packet_lane.hpp"
#include "wormfold/broadcast_protocol.hpp"

namespace wormfold::driver {

/// The start of every packet.
struct BroadcastFrame {
  enum class Kind : std::uint32_t {
    data,
    push,    ///< data that tells a receiver to prepare buffers for the rest
    poll,    ///< the root has sent everything below `number`
    report,  ///< the receiver has everything below `number`; it may be lost
    answer   ///< the same, but never lost: for a poll, and for the last packet
  };

  /// The root sends at most this many packets past the first that some receiver may lack.
  static constexpr std::size_t kWindow = 16;
  static constexpr std::size_t kPacketsPerReport = kWindow / 2;

  std::uint32_t group = 0;
  /// Among the group's broadcasts by these protocols.
  std::uint32_t serial = 0;
  Kind kind = Kind::data;
  std::uint16_t number = 0;
  /// Bit i: packet `number` + i was sent, but has not come.
  std::uint16_t missing = 0;
  static_assert(kWindow <= std::numeric_limits<decltype(missing)>::digits);

  /// Numbers start just below their wrap-around, so that it is no rare case.
  static std::uint16_t number_of(std::size_t packet) {
    return static_cast<std::uint16_t>(packet - kPacketsPerReport);
  }

  /// How far this frame's number lies past that of `packet`, or before it.
  [[nodiscard]] int past(std::size_t packet) const {
    return static_cast<std::int16_t>(number - number_of(packet));
  }

  static BroadcastFrame of(std::span<const std::byte> packet) {
    BroadcastFrame frame;
    std::memcpy(&frame, packet.data(), sizeof frame);
    return frame;
  }

  [[nodiscard]] PacketLane::SharedPacket packet(std::span<const std::byte> payload = {}) const {
    auto bytes = std::make_shared<PacketLane::Packet>(sizeof *this + payload.size());
    std::memcpy(bytes->data(), this, sizeof *this);
    std::ranges::copy(payload, bytes->begin() + sizeof *this);
    return bytes;
  }
};

/// One member's call. Only the root has an input.
struct BroadcastCall {
  BroadcastProtocol protocol;
  std::shared_ptr<const SharedGroup> group;
  int rank;
  int root;
  std::span<const std::byte> input;
  std::span<std::byte> output;
  Callback on_end;

  [[nodiscard]] bool multicasts() const { return protocol != BroadcastProtocol::per_receiver; }
  /// The receiver that push-pull waits for: the farthest, which the push reaches last.
  [[nodiscard]] int designated() const { return group->farthest_from(root); }
};

/// How a message is cut into packets. An empty one has one.
struct Packets {
  std::size_t message_bytes;
  std::size_t packet_bytes;

  [[nodiscard]] std::size_t count() const {
    return std::max<std::size_t>(1, ceil_div(message_bytes, packet_bytes));
  }

  template <typename Byte>
  [[nodiscard]] std::span<Byte> part(std::span<Byte> message, std::size_t packet) const {
    const auto rest = message.subspan(packet * packet_bytes);
    return rest.first(std::min(rest.size(), packet_bytes));
  }
};

/// The packets that push-pull sends at once, and for which receivers always have buffers.
inline std::size_t pushed_packets(const DriverConfig& config) {
  return std::clamp<std::size_t>(ceil_div(config.bytes_to_push, config.datagram_bytes), 1,
                                 BroadcastFrame::kWindow);
}

}  // namespace wormfold::driver
