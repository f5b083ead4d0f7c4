// A receiver's side of one broadcast. Packets may come before its call does.
#pragma once

#include <map>
#include <optional>

#include "broadcast_frame.hpp"

namespace wormfold::driver {

class BroadcastReceiver {
 public:
  /// False for a duplicate.
  bool take(const BroadcastFrame& frame, PacketLane::Packet packet);
  void poll(const BroadcastFrame& frame);
  void attach(BroadcastCall call, std::size_t packet_bytes);

  /// Moves what has come into the call's output, and gives what the root should hear, if anything.
  /// The caller fills in the group and the serial.
  std::optional<BroadcastFrame> advance();

  [[nodiscard]] bool complete() const { return call_ && next_ == packets_.count(); }
  [[nodiscard]] std::size_t buffers_wanted() const;
  [[nodiscard]] const BroadcastCall& call() const { return call_.value(); }

 private:
  std::optional<BroadcastCall> call_;
  Packets packets_{};
  std::map<std::size_t, PacketLane::Packet> held_;
  /// The first packet that is not in the output, and what the last report said of that.
  std::size_t next_ = 0;
  std::size_t reported_ = 0;
  /// The root is known to have sent all below it.
  std::size_t horizon_ = 0;
  bool pushed_ = false;
  bool polled_ = false;
  /// For a new gap, or as the designated receiver.
  bool owes_report_ = false;
};

}  // namespace wormfold::driver
