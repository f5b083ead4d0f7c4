// Pulls that leave before their message does.
//
// In a collective, a receiver knows the length of a message, and so where its rest goes, as soon as
// it posts the receive. It offers that place at once, so the sender can put each message on the
// wire in one piece and in the schedule's order. Pulls that wait for the announcement let later
// messages push in front, and a receiver that combines segments then gets its first one late.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <unordered_map>

#include "matcher.hpp"
#include "transport.hpp"

namespace wormfold::driver {

/// No two messages that are under way have the same envelope.
class Offers {
 public:
  /// `tell` gets an envelope and a key to the peer's `on_offer`.
  Offers(Transport& transport, std::function<void(const Envelope&, unsigned key)> tell)
      : transport_{transport}, tell_{std::move(tell)} {}

  // At the receiver.
  void offer(const Envelope& envelope, std::span<std::byte> place, Callback on_filled);
  /// The sender has started, so its offer must not wait for others any longer.
  void hurry(const Envelope& envelope) { open(envelope, Sender::started); }

  // At the sender, in either order.
  void supply(const Envelope& envelope, std::span<const std::byte> rest, Callback on_sent);
  void on_offer(const Envelope& envelope, unsigned key);

 private:
  enum class Sender { unknown, started };

  struct Place {
    std::span<std::byte> data;
    Callback on_filled;
  };
  struct Peer {
    unsigned open = 0;
    std::map<Envelope, Place> held_back;
  };
  struct Supply {
    std::optional<unsigned> key;
    std::span<const std::byte> rest;
    Callback on_sent;
  };

  void open(const Envelope& envelope, Sender sender);
  void open_some(int peer);
  void fill_if_ready(const Envelope& envelope);

  Transport& transport_;
  std::function<void(const Envelope&, unsigned)> tell_;
  std::unordered_map<int, Peer> peers_;
  std::map<Envelope, Supply> supplies_;
};

}  // namespace wormfold::driver
