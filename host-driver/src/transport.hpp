// What messaging needs and the device does not give: packets in order, and keys that are never in
// use twice.
//
// The device sends in order. If a pull waited behind a whole body, an exchange would run one way at
// a time. So a body goes in slices, with consecutive keys, and the device holds only two at once.
#pragma once

#include <functional>
#include <list>
#include <map>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "engine.hpp"
#include "fabric.hpp"
#include "packet_lane.hpp"

namespace wormfold::driver {

/// Peers are world ranks. Callbacks are handlers, and never run before the call returns.
class Transport {
 public:
  using Packet = PacketLane::Packet;
  using Receiver = PacketLane::Receiver;

  /// A whole body keeps its place among the packets, and takes one key.
  enum class Cut { slices, whole };

  Transport(Engine& engine, const Fabric& fabric, int self, Receiver receiver);

  /// After `on_posted` the packet needs nothing more from this host.
  void send(int peer, Packet packet, Callback on_posted = {});
  /// Calls back once every packet sent to `peer` so far has been posted.
  void after_posted(int peer, Callback on_posted) {
    lane_.after_posted(peer, std::move(on_posted));
  }
  /// Opens `place`, which is not empty, to one body from `peer`, who must be told the key.
  void open(int peer, std::span<std::byte> place, std::function<void(unsigned key)> on_open,
            Callback on_filled, Cut cut = Cut::slices);
  /// Opens it at once, for a whole body. At most keys::kEarlyBodies may be open to one peer.
  void open_early(int peer, std::span<std::byte> place, std::function<void(unsigned key)> on_open,
                  Callback on_filled);
  void fill(int peer, unsigned key, std::span<const std::byte> body, Callback on_sent,
            Cut cut = Cut::slices);
  [[nodiscard]] std::size_t longest_whole_body() const;
  /// Gives the device every slice now, because the host will not attend to it for a while.
  void flush() { send_slices(slices_.size() + slices_posted_); }
  /// Writes rules in the router of another node.
  void configure(const Plan::Router& router);

 private:
  static constexpr std::size_t kSlicesPosted = 2;

  struct Place {
    std::span<std::byte> data;
    std::function<void(unsigned)> on_open;
    Callback on_filled;
    Cut cut;
    unsigned keys = 0;
    unsigned slices_missing = 0;
  };

  struct Slice {
    Device::Send send;
    /// Of a body's last slice.
    Callback on_sent;
  };

  struct Peer {
    /// By first key.
    std::map<unsigned, Place> places;
    std::list<Place> places_without_key;
  };

  void open_places(int peer);
  void open_at(int peer, unsigned key, Place opened, std::span<const std::span<std::byte>> slices);
  /// The first of `count` consecutive free keys, from `first` up to `end`.
  static std::optional<unsigned> free_keys(const Peer& state, std::size_t count, unsigned first,
                                           unsigned end);
  void filled(int peer, unsigned key);
  void send_slices(std::size_t most_posted);
  template <typename Byte>
  [[nodiscard]] std::vector<std::span<Byte>> slices_of(std::span<Byte> body) const;

  Engine& engine_;
  const Fabric& fabric_;
  int self_;
  Receiver receiver_;
  PacketLane lane_;
  std::unordered_map<int, Peer> peers_;
  std::list<Slice> slices_;
  std::size_t slices_posted_ = 0;
};

}  // namespace wormfold::driver
