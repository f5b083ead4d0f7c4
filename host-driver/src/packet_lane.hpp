// Packets in order between each pair of ranks, over a range of the device's keys. A packet's key is
// its sequence number, and empty acknowledgements let keys be used again.
#pragma once

#include <bitset>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <unordered_map>
#include <vector>

#include "engine.hpp"
#include "fabric.hpp"

namespace wormfold::driver {

/// Peers are world ranks. Callbacks are handlers, and never run before the call returns.
class PacketLane {
 public:
  using Packet = std::vector<std::byte>;
  using SharedPacket = std::shared_ptr<const Packet>;
  /// Gets each peer's packets in the order sent, perhaps padded.
  using Receiver = std::function<void(int peer, Packet)>;

  static constexpr unsigned kAckKeys = 4;

  /// `window` for packets, and then the acknowledgements'.
  struct Keys {
    unsigned first;
    unsigned window;

    [[nodiscard]] constexpr unsigned end() const { return first + window + kAckKeys; }
  };

  PacketLane(Engine& engine, const Fabric& fabric, Keys keys, Receiver receiver);

  /// `peer` is another rank. The packet is not copied, and `on_sent` runs when it has left.
  void send(int peer, SharedPacket packet, Callback on_sent = {});
  /// Calls back once the packets sent to `peer` so far need nothing more from this host.
  void after_posted(int peer, Callback on_posted);

 private:
  struct Outgoing {
    SharedPacket packet;
    Callback on_sent;
    std::vector<Callback> on_posted;
  };

  struct Peer {
    std::uint64_t sent = 0;
    std::uint64_t acks = 0;
    std::bitset<kAckKeys> early_acks;
    std::list<Outgoing> backlog;

    std::uint64_t received = 0;
    std::map<unsigned, Packet> early_packets;
  };

  void arrived(Device::Arrived arrival);
  void send_backlog(int peer);
  [[nodiscard]] unsigned packets_per_ack() const { return keys_.window / kAckKeys; }

  Engine& engine_;
  const Fabric& fabric_;
  Keys keys_;
  Receiver receiver_;
  std::unordered_map<int, Peer> peers_;
};

}  // namespace wormfold::driver
