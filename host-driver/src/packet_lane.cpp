#include "packet_lane.hpp"

namespace wormfold::driver {

PacketLane::PacketLane(Engine& engine, const Fabric& fabric, Keys keys, Receiver receiver)
    : engine_{engine}, fabric_{fabric}, keys_{keys}, receiver_{std::move(receiver)} {
  engine.on_arrival(keys.first, keys.end(),
                    [this](Device::Arrived arrival) { arrived(std::move(arrival)); });
}

void PacketLane::send(int peer, SharedPacket packet, Callback on_sent) {
  peers_[peer].backlog.push_back({std::move(packet), std::move(on_sent)});
  send_backlog(peer);
}

void PacketLane::after_posted(int peer, Callback on_posted) {
  auto& backlog = peers_[peer].backlog;
  if (backlog.empty()) {
    engine_.add_handler(std::move(on_posted));
  } else {
    backlog.back().on_posted.push_back(std::move(on_posted));
  }
}

void PacketLane::send_backlog(int peer) {
  Peer& state = peers_[peer];
  while (!state.backlog.empty() && state.sent < state.acks * packets_per_ack() + keys_.window) {
    Outgoing& next = state.backlog.front();
    const auto key = static_cast<unsigned>(keys_.first + state.sent++ % keys_.window);
    engine_.post(Device::Send{fabric_.address_of(peer), key, *next.packet},
                 [kept = next.packet, on_sent = std::move(next.on_sent)](hw::Disagreement) {
                   if (on_sent) on_sent();
                 });
    for (auto& callback : next.on_posted) engine_.add_handler(std::move(callback));
    state.backlog.pop_front();
  }
}

void PacketLane::arrived(Device::Arrived arrival) {
  const int peer = fabric_.rank_on(arrival.source);
  const unsigned slot = arrival.key - keys_.first;
  Peer& state = peers_[peer];

  if (slot >= keys_.window) {
    state.early_acks.set(slot - keys_.window);
    while (state.early_acks[state.acks % kAckKeys]) state.early_acks.reset(state.acks++ % kAckKeys);
    send_backlog(peer);
    return;
  }

  state.early_packets.emplace(slot, std::move(arrival.data));
  while (auto next = state.early_packets.extract(state.received % keys_.window)) {
    if (++state.received % packets_per_ack() == 0) {
      const auto ack = static_cast<unsigned>((state.received / packets_per_ack() - 1) % kAckKeys);
      engine_.post_copy({fabric_.address_of(peer), keys_.first + keys_.window + ack}, {});
    }
    receiver_(peer, std::move(next.mapped()));
  }
}

}  // namespace wormfold::driver
