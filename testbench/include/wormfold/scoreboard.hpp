#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "wormfold/random.hpp"
#include "wormfold/traffic.hpp"

namespace wormfold {

/// One packet's way through the network.
struct Journey {
  NodeId source;
  NodeId destination;
  Cycles created = 0;
  /// When its head left the source queue.
  Cycles sent = 0;
};

/// Gives each packet a payload of its own, and checks that it arrives once, whole and in the right
/// place. Packets may overtake, and their flits may interleave.
class Scoreboard {
 public:
  /// Every packet has `network.longest_packet()` flits.
  explicit Scoreboard(const NetworkConfig& network);

  /// The payload holds until the source's next packet.
  TrafficSource::Packet send(const Journey& journey);
  /// Returns the journey that this flit ends, if any. Throws Mismatch.
  std::optional<Journey> receive(NodeId node, const hw::Placement& placement,
                                 std::span<const std::byte> flit);
  /// Throws Mismatch if a packet has not arrived.
  void require_all_arrived() const;

 private:
  struct Entry {
    Journey journey{};
    Random payload{0, 0};  // gives the words still to come
    unsigned flits_seen = 0;
    bool arrived = true;
  };

  /// A node's packets by serial number, from the oldest that is still under way.
  struct Sender {
    std::uint64_t oldest = 0;
    std::uint64_t next = 0;
    std::vector<Entry> ring = std::vector<Entry>(2);
    std::vector<std::uint64_t> payload;

    Entry& at(std::uint64_t serial) { return ring[serial & (ring.size() - 1)]; }
    Entry& append();
  };

  bool take_flit(Entry& entry, const hw::Placement& placement,
                 std::span<const std::byte> flit) const;

  unsigned payload_flits_;
  std::size_t flit_words_;
  std::vector<Sender> senders_;
};

}  // namespace wormfold
