#include "transport.hpp"

#include <algorithm>
#include <cstring>

#include "keys.hpp"

namespace wormfold::driver {

Transport::Transport(Engine& engine, const Fabric& fabric, int self, Receiver receiver)
    : engine_{engine},
      fabric_{fabric},
      self_{self},
      receiver_{std::move(receiver)},
      lane_{engine, fabric, keys::kMessages, receiver_} {}

std::size_t Transport::longest_whole_body() const {
  return Device::kMaxTransferFlits * fabric_.network().flit_bytes();
}

template <typename Byte>
std::vector<std::span<Byte>> Transport::slices_of(std::span<Byte> body) const {
  constexpr std::size_t kMostSlices = 64;
  static_assert(kMaxCallBytes / kMostSlices <= Device::kMaxTransferFlits * sizeof(std::uint64_t));
  // One slice keeps the port busy until a working host next looks.
  const std::size_t least = Engine::kWorkSlice * fabric_.network().flit_bytes();
  const std::size_t length = ceil_div(body.size(), kMostSlices * least) * least;
  std::vector<std::span<Byte>> slices;
  for (std::size_t start = 0; start < body.size(); start += length) {
    slices.push_back(body.subspan(start, std::min(length, body.size() - start)));
  }
  return slices;
}

void Transport::send(int peer, Packet packet, Callback on_posted) {
  if (peer == self_) {
    engine_.add_handler(
        [this, packet = std::move(packet)]() mutable { receiver_(self_, std::move(packet)); });
  } else {
    lane_.send(peer, std::make_shared<Packet>(std::move(packet)));
  }
  if (on_posted) after_posted(peer, std::move(on_posted));
}

void Transport::open(int peer, std::span<std::byte> place, std::function<void(unsigned)> on_open,
                     Callback on_filled, Cut cut) {
  peers_[peer].places_without_key.push_back({place, std::move(on_open), std::move(on_filled), cut});
  open_places(peer);
}

void Transport::open_early(int peer, std::span<std::byte> place,
                           std::function<void(unsigned)> on_open, Callback on_filled) {
  open_at(peer, free_keys(peers_[peer], 1, keys::kFirstEarlyBody, keys::kEnd).value(),
          {place, std::move(on_open), std::move(on_filled), Cut::whole}, {&place, 1});
}

std::optional<unsigned> Transport::free_keys(const Peer& state, std::size_t count, unsigned first,
                                             unsigned end) {
  for (auto next = state.places.lower_bound(first);
       next != state.places.end() && next->first < first + count; ++next) {
    first = next->first + next->second.keys;
  }
  return first + count <= end ? std::optional{first} : std::nullopt;
}

void Transport::open_places(int peer) {
  Peer& state = peers_[peer];
  for (auto& waiting = state.places_without_key; !waiting.empty(); waiting.pop_front()) {
    Place& next = waiting.front();
    const auto slices = next.cut == Cut::whole ? std::vector{next.data} : slices_of(next.data);
    const auto key = free_keys(state, slices.size(), keys::kFirstBody, keys::kFirstEarlyBody);
    if (!key) return;
    open_at(peer, *key, std::move(next), slices);
  }
}

void Transport::open_at(int peer, unsigned key, Place opened,
                        std::span<const std::span<std::byte>> slices) {
  Place& place = peers_[peer].places[key] = std::move(opened);
  place.keys = place.slices_missing = slices.size();
  const auto on_slice = [this, peer, key, &place](hw::Disagreement) {
    if (--place.slices_missing == 0) filled(peer, key);
  };
  for (unsigned i = 0; i < slices.size() && peer != self_; ++i) {
    engine_.post(Device::Receive{fabric_.world()->node(peer), key + i, slices[i]}, on_slice);
  }
  engine_.add_handler([on_open = std::move(place.on_open), key] { on_open(key); });
}

void Transport::filled(int peer, unsigned key) {
  engine_.add_handler(std::move(peers_[peer].places.extract(key).mapped().on_filled));
  open_places(peer);
}

void Transport::fill(int peer, unsigned key, std::span<const std::byte> body, Callback on_sent,
                     Cut cut) {
  if (peer == self_) {
    std::ranges::copy(body, peers_[peer].places.at(key).data.begin());
    filled(peer, key);
    engine_.add_handler(std::move(on_sent));
    return;
  }
  if (cut == Cut::whole) {
    engine_.post(Device::Send{fabric_.address_of(peer), key, body},
                 [on_sent = std::move(on_sent)](hw::Disagreement) { on_sent(); });
    return;
  }
  for (const auto slice : slices_of(body))
    slices_.push_back({{fabric_.address_of(peer), key++, slice}});
  slices_.back().on_sent = std::move(on_sent);
  send_slices(kSlicesPosted);
}

void Transport::send_slices(std::size_t most_posted) {
  for (; !slices_.empty() && slices_posted_ < most_posted; slices_.pop_front()) {
    ++slices_posted_;
    Slice& slice = slices_.front();
    engine_.post(slice.send, [this, on_sent = std::move(slice.on_sent)](hw::Disagreement) {
      --slices_posted_;
      send_slices(kSlicesPosted);
      if (on_sent) on_sent();
    });
  }
}

void Transport::configure(const Plan::Router& router) {
  const auto& network = fabric_.network();
  Packet flits(router.rules.size() * network.flit_bytes());
  for (std::size_t i = 0; i < router.rules.size(); ++i) {
    const std::uint64_t word = router.rules[i].pack();
    std::memcpy(&flits[i * network.flit_bytes()], &word, sizeof word);
  }
  engine_.post_copy({.address = network.topology.address(router.node),
                     .key = keys::kConfigure,
                     .configure = true},
                    std::move(flits));
}

}  // namespace wormfold::driver
