// One host's part in the broadcast protocols: it gives each packet to the broadcast that it belongs
// to, and keeps buffers posted for those that expect datagrams.
#pragma once

#include <map>
#include <memory>
#include <set>

#include "broadcast_receiver.hpp"
#include "broadcast_sender.hpp"
#include "datagrams.hpp"
#include "wormfold/random.hpp"

namespace wormfold::driver {

class Broadcasts {
 public:
  Broadcasts(Engine& engine, const Fabric& fabric, int self);

  /// From now on, keeps buffers posted for a push to this group. It takes time.
  void expect_pushes(int group);
  /// A member starts its group's next broadcast only after the last has ended. It takes time.
  void start(BroadcastCall call);
  /// Gives up the group's tree and buffers, as Datagrams::close.
  void close(const SharedGroup& group, Callback on_closed);
  /// It may take time.
  BroadcastCounters read_counters();

  // For senders.
  [[nodiscard]] Engine& engine() const { return engine_; }
  [[nodiscard]] const DriverConfig& config() const { return fabric_.config(); }
  PacketLane& lane() { return lane_; }
  Datagrams& datagrams() { return datagrams_; }
  BroadcastCounters& counters() { return meter_->counters; }
  /// The same packet, whose payload counts as buffered until its last holder lets go.
  PacketLane::SharedPacket metered(PacketLane::SharedPacket packet);

 private:
  /// A group's id and a serial.
  using Name = std::pair<std::uint32_t, std::uint32_t>;

  struct Meter {
    BroadcastCounters counters;
    std::size_t buffered_bytes = 0;
  };

  struct Sending {
    std::shared_ptr<const SharedGroup> group;
    std::shared_ptr<BroadcastSender> sender;
  };

  bool loses() { return config().drop_rate > 0 && chance_.fraction() < config().drop_rate; }
  void on_datagram(PacketLane::Packet packet);
  void on_echo(int group);
  void on_report(int peer, const BroadcastFrame& frame);
  void from_root(PacketLane::Packet packet);
  void advance(const Name& name);
  [[nodiscard]] std::size_t buffers_wanted() const;
  void post_buffers() { datagrams_.post_buffers(buffers_wanted()); }
  void replenish();

  Engine& engine_;
  const Fabric& fabric_;
  PacketLane lane_;
  Datagrams datagrams_;
  Random chance_;
  /// Shared, since the engine may hold packets longer than this object lives.
  std::shared_ptr<Meter> meter_ = std::make_shared<Meter>();
  /// By group: the serial of the first broadcast that has not ended here.
  std::map<std::uint32_t, std::uint32_t> serials_;
  std::map<Name, Sending> senders_;
  std::map<Name, BroadcastReceiver> receivers_;
  std::set<int> pushed_groups_;
};

}  // namespace wormfold::driver
