#include "messenger.hpp"

#include <algorithm>
#include <cstring>

namespace wormfold::driver {
namespace {

/// What a message takes of the pushed buffer besides its bytes, so that empty ones count too.
constexpr std::size_t kRecordBytes = 64;

Callback on_second_call(Callback callback) {
  return [callback = std::move(callback), calls = std::make_shared<int>()] {
    if (++*calls == 2) callback();
  };
}

}  // namespace

/// The start of every packet but a long message's pushed bytes.
struct Messenger::Header {
  std::int64_t tag;                      ///< in a pull, the message's number
  std::uint32_t bytes;                   ///< in an offer, the key
  std::uint32_t context : kContextBits;  ///< in a pull, the body's key
  Kind kind : 3;

  [[nodiscard]] Transport::Packet packet(std::span<const std::byte> data = {}) const {
    static_assert(sizeof(Header) == 16);
    Transport::Packet bytes(sizeof(Header) + data.size());
    std::memcpy(bytes.data(), this, sizeof(Header));
    std::ranges::copy(data, bytes.begin() + sizeof(Header));
    return bytes;
  }
};

Messenger::Messenger(Engine& engine, const Fabric& fabric, int self)
    : engine_{engine},
      listener_{fabric.listener},
      self_{self},
      transport_{
          engine, fabric, self,
          [this](int peer, Transport::Packet packet) { on_packet(peer, std::move(packet)); }},
      offers_{transport_,
              [this](const Envelope& envelope, unsigned key) {
                transport_.send(envelope.peer,
                                Header{envelope.tag, key, envelope.context, Kind::offer}.packet());
              }},
      startup_{fabric.config().costs.startup},
      bytes_to_push_{fabric.config().bytes_to_push},
      // Credit returns by halves, and one message must fit in the other half.
      buffer_bytes_{
          std::max(fabric.config().pushed_buffer_bytes, 2 * (bytes_to_push_ + kRecordBytes))} {}

void Messenger::configure(const Plan::Router& router) {
  engine_.work(startup_);
  transport_.configure(router);
}

std::uint64_t Messenger::send(const Envelope& envelope, std::span<const std::byte> data,
                              bool synchronous, Callback on_sent) {
  engine_.work(startup_);
  Peer& peer = peers_[envelope.peer];
  const std::uint64_t number = peer.sent++;
  if (listener_ != nullptr) {
    const Cycles now = engine_.device().now();
    listener_->sent({self_, envelope.peer, number, data.size()}, now - startup_, now);
  }
  Header header{envelope.tag, static_cast<std::uint32_t>(data.size()), envelope.context,
                Kind::waiting};

  const auto pushed = data.first(std::min(data.size(), bytes_to_push_));
  // A push only covers the wait for the pull. Behind an earlier long message, it would delay that
  // one's body and gain nothing.
  const bool queued = pushed.size() < data.size() && !peer.announced.empty();
  if (queued || peer.buffer_used + pushed.size() + kRecordBytes > buffer_bytes_) {
    peer.announced[number] = {data, std::move(on_sent)};
    transport_.send(envelope.peer, header.packet());
    return number;
  }
  peer.buffer_used += pushed.size() + kRecordBytes;
  if (pushed.size() == data.size() && !synchronous) {
    header.kind = Kind::whole;
    transport_.send(envelope.peer, header.packet(data), std::move(on_sent));
    return number;
  }
  header.kind = Kind::pushing;
  peer.announced[number] = {data.subspan(pushed.size()), std::move(on_sent)};
  transport_.send(envelope.peer, header.packet());
  transport_.send(envelope.peer, {pushed.begin(), pushed.end()});
  return number;
}

bool Messenger::worth_an_offer(std::size_t bytes) const {
  return bytes > bytes_to_push_ && bytes <= transport_.longest_whole_body();
}

void Messenger::send_to_offer(const Envelope& envelope, std::span<const std::byte> data,
                              Callback on_sent) {
  const Callback half_sent = on_second_call(std::move(on_sent));
  send(envelope, data.first(bytes_to_push_), false, half_sent);
  offers_.supply(envelope, data.subspan(bytes_to_push_), half_sent);
}

void Messenger::receive_by_offer(const Envelope& envelope, std::span<std::byte> place,
                                 Callback on_received) {
  const Callback half_received = on_second_call(std::move(on_received));
  offers_.offer(envelope, place.subspan(bytes_to_push_), half_received);
  receive(envelope, place.first(bytes_to_push_), [this, envelope, half_received](const Received&) {
    offers_.hurry(envelope);
    half_received();
  });
}

void Messenger::on_packet(int peer, Transport::Packet packet) {
  if (const auto incoming = std::exchange(peers_[peer].pushing, nullptr)) {
    incoming->packet = std::move(packet);
    if (incoming->receive) deliver_pushed(incoming);
    return;
  }
  Header header{};
  std::memcpy(&header, packet.data(), sizeof header);
  if (header.kind == Kind::credit) {
    peers_[peer].buffer_used -= header.bytes;
  } else if (header.kind == Kind::offer) {
    offers_.on_offer({header.context, peer, header.tag}, header.bytes);
  } else if (header.kind == Kind::pull) {
    on_pull(peer, header);
  } else {
    on_message(peer, header, std::move(packet));
  }
}

void Messenger::on_pull(int peer, const Header& header) {
  Announced message = std::move(peers_[peer].announced.extract(header.tag).mapped());
  // The pushed bytes may still wait for a key, and so for this host.
  Callback on_sent = [this, peer, on_posted = std::move(message.on_sent)] {
    transport_.after_posted(peer, on_posted);
  };
  if (header.bytes == 0) return on_sent();
  transport_.fill(peer, header.context, message.rest.first(header.bytes), std::move(on_sent));
}

void Messenger::on_message(int peer, const Header& header, Transport::Packet packet) {
  Peer& state = peers_[peer];
  const auto incoming = std::make_shared<Incoming>(Incoming{
      .message = {{header.context, peer, header.tag}, header.bytes, state.received++},
      .kind = header.kind,
      .pushed_bytes =
          header.kind == Kind::waiting ? 0 : std::min<std::size_t>(header.bytes, bytes_to_push_)});
  if (header.kind == Kind::whole) incoming->packet = std::move(packet);
  if (header.kind == Kind::pushing) state.pushing = incoming;

  if (auto receive = matcher_.arrive(incoming->message.envelope, incoming)) {
    claim(incoming, std::move(*receive));
  }
}

std::optional<Received> Messenger::probe(const Envelope& wanted) {
  const IncomingPtr* found = matcher_.probe(wanted);
  if (found == nullptr) return std::nullopt;
  return (*found)->message;
}

void Messenger::receive(const Envelope& wanted, std::span<std::byte> place,
                        std::function<void(const Received&)> on_received) {
  Receive receive{place, std::move(on_received)};
  if (const auto incoming = matcher_.take(wanted)) {
    claim(*incoming, std::move(receive));
  } else {
    matcher_.post(wanted, std::move(receive));
  }
}

void Messenger::claim(const IncomingPtr& incoming, Receive receive) {
  receive.place = receive.place.first(std::min(receive.place.size(), incoming->message.bytes));
  incoming->receive = std::move(receive);
  if (incoming->kind != Kind::waiting) ++incoming->parts_left;
  if (incoming->kind != Kind::whole) pull(incoming);
  if (incoming->packet) deliver_pushed(incoming);
}

void Messenger::pull(const IncomingPtr& incoming) {
  const int peer = incoming->message.envelope.peer;
  const auto number = static_cast<std::int64_t>(incoming->message.number);
  const auto done = [this, incoming] { part_done(incoming); };
  auto rest = incoming->receive->place;
  rest = rest.subspan(std::min(rest.size(), incoming->pushed_bytes));

  Header header{number, static_cast<std::uint32_t>(rest.size()), 0, Kind::pull};
  ++incoming->parts_left;
  if (rest.empty()) return transport_.send(peer, header.packet(), done);
  const auto ask = [this, peer, header](unsigned key) mutable {
    header.context = key;
    transport_.send(peer, header.packet());
  };
  transport_.open(peer, rest, ask, done);
}

void Messenger::deliver_pushed(const IncomingPtr& incoming) {
  const auto place = incoming->receive->place;
  const std::size_t start = incoming->kind == Kind::whole ? sizeof(Header) : 0;
  std::copy_n(incoming->packet->data() + start, std::min(place.size(), incoming->pushed_bytes),
              place.data());
  incoming->packet.reset();

  const int peer = incoming->message.envelope.peer;
  std::size_t& freed = peers_[peer].buffer_freed;
  freed += incoming->pushed_bytes + kRecordBytes;
  if (freed >= buffer_bytes_ / 2) {
    const auto bytes = static_cast<std::uint32_t>(std::exchange(freed, 0));
    transport_.send(peer, Header{0, bytes, 0, Kind::credit}.packet());
  }
  part_done(incoming);
}

void Messenger::part_done(const IncomingPtr& incoming) {
  if (--incoming->parts_left > 0) return;
  if (const Received& message = incoming->message; listener_ != nullptr) {
    listener_->received({message.envelope.peer, self_, message.number, message.bytes},
                        engine_.device().now());
  }
  engine_.add_handler([incoming] { incoming->receive->on_received(incoming->message); });
}

}  // namespace wormfold::driver
