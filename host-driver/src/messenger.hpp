// The push-pull protocol.
//
// A short message is one packet. A long one is an announcement, then its first BTP bytes. The
// announcement travels alone so that the receiver's pull can cross those bytes on the way, and the
// rest follows them with no gap. A synchronous send is announced too, and so is any message for
// which the receiver's pushed buffer may have no room; that one pushes nothing. Nor does a long
// message behind another that the same receiver has not pulled yet.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <unordered_map>

#include "engine.hpp"
#include "fabric.hpp"
#include "offers.hpp"
#include "transport.hpp"

namespace wormfold::driver {

struct Received {
  Envelope envelope;
  std::size_t bytes;     ///< as sent
  std::uint64_t number;  ///< among the messages from that peer to this rank
};

/// Callbacks are handlers, and never run before the call returns.
class Messenger {
 public:
  Messenger(Engine& engine, const Fabric& fabric, int self);

  /// Pays t_s, so it is not for use in a handler. Gives the message's Received::number.
  std::uint64_t send(const Envelope& envelope, std::span<const std::byte> data, bool synchronous,
                     Callback on_sent);
  /// Of a longer message, `place` gets what fits.
  void receive(const Envelope& wanted, std::span<std::byte> place,
               std::function<void(const Received&)> on_received);
  /// Whether a message of this length gains from the two calls below.
  [[nodiscard]] bool worth_an_offer(std::size_t bytes) const;
  /// `send` and `receive` for ranks that are sure to agree on the length: see offers.hpp.
  void send_to_offer(const Envelope& envelope, std::span<const std::byte> data, Callback on_sent);
  void receive_by_offer(const Envelope& envelope, std::span<std::byte> place, Callback on_received);
  [[nodiscard]] std::optional<Received> probe(const Envelope& wanted);
  /// See Matcher.
  std::optional<std::uint64_t> reserve(const Envelope& wanted) { return matcher_.reserve(wanted); }
  bool unreserve(const Envelope& envelope, std::uint64_t id) {
    return matcher_.unreserve(envelope, id);
  }
  /// Pays t_s.
  void configure(const Plan::Router& router);
  /// Lets the bodies that were pulled go on without the host.
  void flush() { transport_.flush(); }

 private:
  enum class Kind : std::uint8_t { whole, pushing, waiting, pull, credit, offer };
  struct Header;

  struct Receive {
    std::span<std::byte> place;
    std::function<void(const Received&)> on_received;
  };

  struct Incoming {
    Received message;
    Kind kind;
    std::size_t pushed_bytes;
    /// Ends with the pushed bytes, once they are here.
    std::optional<Transport::Packet> packet;
    std::optional<Receive> receive;
    /// Pushed bytes and the pull: what its receive still waits for.
    std::size_t parts_left = 0;
  };
  using IncomingPtr = std::shared_ptr<Incoming>;

  struct Announced {
    std::span<const std::byte> rest;
    Callback on_sent;
  };

  struct Peer {
    std::uint64_t sent = 0;
    /// The part of the peer's pushed buffer that this rank may have filled.
    std::size_t buffer_used = 0;
    std::map<std::uint64_t, Announced> announced;

    std::uint64_t received = 0;
    /// The part of this rank's that is free again, unknown to the peer.
    std::size_t buffer_freed = 0;
    /// The message whose pushed bytes are the next packet.
    IncomingPtr pushing;
  };

  void on_packet(int peer, Transport::Packet packet);
  void on_message(int peer, const Header& header, Transport::Packet packet);
  void on_pull(int peer, const Header& header);
  void claim(const IncomingPtr& incoming, Receive receive);
  void pull(const IncomingPtr& incoming);
  void deliver_pushed(const IncomingPtr& incoming);
  void part_done(const IncomingPtr& incoming);

  Engine& engine_;
  CallListener* listener_;
  int self_;
  Transport transport_;
  Offers offers_;
  Cycles startup_;
  std::size_t bytes_to_push_;
  std::size_t buffer_bytes_;
  std::unordered_map<int, Peer> peers_;
  Matcher<Receive, IncomingPtr> matcher_;
};

}  // namespace wormfold::driver
