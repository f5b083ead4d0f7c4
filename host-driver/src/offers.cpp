#include "offers.hpp"

#include "keys.hpp"

namespace wormfold::driver {

void Offers::offer(const Envelope& envelope, std::span<std::byte> place, Callback on_filled) {
  peers_[envelope.peer].held_back[envelope] = {place, std::move(on_filled)};
  open_some(envelope.peer);
}

void Offers::open_some(int peer) {
  Peer& state = peers_[peer];
  while (state.open < keys::kEarlyBodies && !state.held_back.empty()) {
    open(Envelope{state.held_back.begin()->first}, Sender::unknown);
  }
}

void Offers::open(const Envelope& envelope, Sender sender) {
  Peer& state = peers_[envelope.peer];
  auto entry = state.held_back.extract(envelope);
  if (!entry) return;
  ++state.open;
  const auto on_open = [this, envelope](unsigned key) { tell_(envelope, key); };
  const auto on_filled = [this, peer = envelope.peer, then = std::move(entry.mapped().on_filled)] {
    --peers_[peer].open;
    open_some(peer);
    then();
  };
  if (sender == Sender::started) {
    transport_.open(envelope.peer, entry.mapped().data, on_open, on_filled, Transport::Cut::whole);
  } else {
    transport_.open_early(envelope.peer, entry.mapped().data, on_open, on_filled);
  }
}

void Offers::supply(const Envelope& envelope, std::span<const std::byte> rest, Callback on_sent) {
  Supply& supply = supplies_[envelope];
  supply.rest = rest;
  supply.on_sent = std::move(on_sent);
  fill_if_ready(envelope);
}

void Offers::on_offer(const Envelope& envelope, unsigned key) {
  supplies_[envelope].key = key;
  fill_if_ready(envelope);
}

void Offers::fill_if_ready(const Envelope& envelope) {
  Supply& supply = supplies_[envelope];
  if (!supply.key || !supply.on_sent) return;
  transport_.fill(envelope.peer, *supply.key, supply.rest, std::move(supply.on_sent),
                  Transport::Cut::whole);
  supplies_.erase(envelope);
}

}  // namespace wormfold::driver
