#include "wormfold/scoreboard.hpp"

#include <fmt/core.h>

#include <cstring>

#include "wormfold/errors.hpp"

namespace wormfold {
namespace {

constexpr std::size_t kWordBytes = sizeof(std::uint64_t);

[[noreturn]] void refuse(NodeId node, const hw::Placement& placement, std::string_view fault) {
  throw Mismatch{fmt::format("node {} received flit {} of a packet from node {} with key {}, {}",
                             index(node), placement.empty ? 0 : placement.offset + 1,
                             placement.source, placement.key, fault)};
}

}  // namespace

Scoreboard::Scoreboard(const NetworkConfig& network)
    : payload_flits_{static_cast<unsigned>(network.longest_packet() - 1)},
      flit_words_{network.flit_bytes() / kWordBytes},
      senders_(network.topology.size()) {}

Scoreboard::Entry& Scoreboard::Sender::append() {
  if (next - oldest == ring.size()) {
    // With two copies end to end, every serial number finds its entry under the wider mask.
    const auto copy = ring;
    ring.insert(ring.end(), copy.begin(), copy.end());
  }
  return at(next++);
}

TrafficSource::Packet Scoreboard::send(const Journey& journey) {
  Sender& sender = senders_[index(journey.source)];
  const std::uint64_t serial = sender.next;
  Random payload{index(journey.source), serial};
  sender.append() = {.journey = journey, .payload = payload, .arrived = false};
  sender.payload.resize(payload_flits_ * flit_words_);
  for (auto& word : sender.payload) word = payload.bits();
  return {journey.destination, static_cast<unsigned>(serial % TrafficSource::kKeys),
          std::as_bytes(std::span{sender.payload})};
}

bool Scoreboard::take_flit(Entry& entry, const hw::Placement& placement,
                           std::span<const std::byte> flit) const {
  const bool is_last = entry.flits_seen + 1 >= payload_flits_;
  if (placement.offset != entry.flits_seen || placement.ends_transfer != is_last ||
      flit.size() != (payload_flits_ == 0 ? 0 : flit_words_ * kWordBytes)) {
    return false;
  }
  Random payload = entry.payload;
  for (std::size_t at = 0; at < flit.size(); at += kWordBytes) {
    const std::uint64_t expected = payload.bits();
    if (std::memcmp(&expected, &flit[at], kWordBytes) != 0) return false;
  }
  entry.payload = payload;
  ++entry.flits_seen;
  entry.arrived = is_last;
  return true;
}

std::optional<Journey> Scoreboard::receive(NodeId node, const hw::Placement& placement,
                                           std::span<const std::byte> flit) {
  if (placement.source >= senders_.size()) refuse(node, placement, "but there is no such node");
  Sender& sender = senders_[placement.source];

  // Deep buffers can hold more of one node's packets than there are keys.
  constexpr auto kKeys = TrafficSource::kKeys;
  std::string_view fault = "which was never sent or has arrived before";
  for (auto serial = sender.oldest + (placement.key - sender.oldest) % kKeys; serial < sender.next;
       serial += kKeys) {
    Entry& entry = sender.at(serial);
    if (entry.arrived) continue;
    if (entry.journey.destination != node) {
      fault = "which is for another node";
    } else if (!take_flit(entry, placement, flit)) {
      fault = "but it is not the next flit that was sent";
    } else if (!entry.arrived) {
      return std::nullopt;
    } else {
      while (sender.oldest < sender.next && sender.at(sender.oldest).arrived) ++sender.oldest;
      return entry.journey;
    }
  }
  refuse(node, placement, fault);
}

void Scoreboard::require_all_arrived() const {
  for (const Sender& sender : senders_) {
    if (sender.oldest == sender.next) continue;
    const Journey& lost = sender.ring[sender.oldest % sender.ring.size()].journey;
    throw Mismatch{fmt::format("the packet that node {} sent to node {} in cycle {} never arrived",
                               index(lost.source), index(lost.destination), lost.sent)};
  }
}

}  // namespace wormfold
