// The root's side of one broadcast.
//
// The multicast protocols have one send queue, and for each receiver a record that points into it.
// The baseline has a queue, with copies of its own, for each receiver. A queue keeps a window of
// packets from the first that any of its receivers may lack.
//
// Reports may be lost, and nothing shows the loss of the last packets. So after a silence the root
// polls those that hold it up. Polls, their answers and repairs are never lost. One poll is
// therefore enough however late a receiver is, and a root that waits has no timer running.
#pragma once

#include <list>
#include <memory>
#include <optional>
#include <vector>

#include "broadcast_frame.hpp"

namespace wormfold::driver {

class Broadcasts;

class BroadcastSender : public std::enable_shared_from_this<BroadcastSender> {
 public:
  BroadcastSender(Broadcasts& broadcasts, BroadcastCall call, std::uint32_t serial);

  void start();
  void hear(int rank, const BroadcastFrame& frame);
  /// Starts the silence anew, if all that was sent is on its way.
  void watch();

 private:
  struct Queue {
    std::vector<PacketLane::SharedPacket> packets;
    std::size_t first = 0;
    std::size_t sent = 0;
    /// Its receivers that have not acknowledged `first`.
    int behind = 0;
    bool has_turn = false;
  };

  struct Record {
    std::uint32_t acknowledged = 0;
    /// What it lacks below this packet is being repaired.
    std::uint32_t repaired = 0;
    bool polled = false;
  };

  struct Repair {
    int rank;
    std::size_t packet;
  };

  [[nodiscard]] BroadcastFrame frame(BroadcastFrame::Kind kind, std::size_t packet) const;
  [[nodiscard]] int queue_of(int rank) const { return call_.multicasts() ? 0 : rank; }
  [[nodiscard]] bool has_work() const { return !repairs_.empty() || !turns_.empty(); }
  [[nodiscard]] std::size_t sendable(const Queue& queue) const;
  [[nodiscard]] bool holds_up(int rank) const;
  [[nodiscard]] Cycles patience() const;

  void slide(int queue);
  void offer_turn(int queue);
  void schedule();
  void send_one();
  void send_to(int rank, std::size_t packet);
  void poll();

  Broadcasts& broadcasts_;
  Engine& engine_;
  BroadcastCall call_;
  std::uint32_t serial_;
  Packets packets_;
  std::size_t pushed_ = 0;
  int designated_;
  bool awaits_designated_;
  std::vector<Queue> queues_;
  std::vector<Record> records_;
  std::list<int> turns_;
  std::list<Repair> repairs_;
  int receivers_left_;
  int leaving_ = 0;
  bool scheduled_ = false;
  std::optional<Engine::Alarm> alarm_;
};

}  // namespace wormfold::driver
