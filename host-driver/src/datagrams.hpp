// One host's multicast datagrams: its place on each group's tree, and its ring of buffers.
#pragma once

#include <functional>
#include <map>

#include "packet_lane.hpp"

namespace wormfold::driver {

/// Groups are named by their ids. Callbacks are handlers.
class Datagrams {
 public:
  /// `on_echo` hears that one of this host's datagrams has come down to it again.
  Datagrams(Engine& engine, std::function<void(PacketLane::Packet)> on_datagram,
            std::function<void(int group)> on_echo);

  /// False if this host has joined the group's tree before.
  bool join(const SharedGroup& group, int rank);
  /// To every other member that has a buffer. The packet is not empty, and is not copied.
  void send(int group, const PacketLane::SharedPacket& packet);
  /// Whether some datagram of this host has yet to pass the top of the tree.
  [[nodiscard]] bool climbing(int group) const;
  /// Every member calls it after its last `send`. It calls back when the closing header has passed.
  void close(const SharedGroup& group, Callback on_closed);

  /// Makes sure that `count` buffers are posted. It may take time.
  void post_buffers(std::size_t count);
  [[nodiscard]] std::size_t free_buffers() const { return posted_ - used_; }
  /// The network interface's count. It may take time.
  std::uint32_t dropped();

 private:
  struct Tree {
    Plan::Member place;
    std::size_t climbing = 0;
    /// At rank 0: the members whose way up may still hold datagrams.
    int unflushed = 0;
    Callback on_closed;
  };

  void arrived(Device::Arrived arrival);
  void post(const Tree& tree, hw::Operation header, const PacketLane::SharedPacket& packet);

  Engine& engine_;
  std::function<void(PacketLane::Packet)> on_datagram_;
  std::function<void(int)> on_echo_;
  std::map<int, Tree> trees_;
  bool ever_joined_ = false;
  std::size_t posted_ = 0;
  std::size_t used_ = 0;
};

}  // namespace wormfold::driver
