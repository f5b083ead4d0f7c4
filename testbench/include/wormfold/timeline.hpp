#pragma once

#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "wormfold/observer.hpp"

namespace wormfold {

/// The latest run's messages, packets and calls that took time, for Perfetto.
class Timeline : public Observer {
 public:
  /// The packets that one node sends over a link, numbered from 0; or one of them.
  struct Packets {
    NodeId source;
    std::optional<std::uint64_t> number;
  };

  /// A packet, or an operation's flits, on one link.
  struct Hop {
    NodeId from;
    NodeId to;
    std::string lane;  ///< "VC 2", "fold 0"
    Cycles first;
    Cycles last;
  };

  /// Of the ranks, and again of the links. It bounds the memory and the file.
  static constexpr std::size_t kMaxSlices = 200'000;

  /// Takes what begins within `window`, and calls that reach into it. With `follow`, links show
  /// only those packets.
  explicit Timeline(CycleWindow window = {}, std::optional<Packets> follow = {})
      : window_{window}, follow_{follow} {}

  /// In the Trace Event Format, one microsecond for each cycle.
  [[nodiscard]] std::string json() const;
  /// In the order in which they began.
  [[nodiscard]] std::vector<Hop> hops() const;
  /// The first cycle from which something is left out for lack of room.
  [[nodiscard]] std::optional<Cycles> full_from() const { return run_.full_from; }

  [[nodiscard]] Interest interest() const override { return {.calls = true, .pins = true}; }
  void accept(const NetworkConfig& config) const override;
  void begin(const NetworkConfig& config, Fabric& fabric) override;
  void called(int rank, Cycles begin, Cycles end, const std::string& what) override;
  void sent(const Message& message, Cycles begin, Cycles end) override;
  void received(const Message& message, Cycles now) override;
  void flit(Cycles cycle, Wiring::End to, const hw::FlitTag& tag, std::uint64_t word) override;
  void end(Cycles last_edge) override;

 private:
  struct Slice {
    std::uint32_t track = 0;
    Cycles begin = 0;
    Cycles end = 0;
    std::string name;
    /// Slices of one arrow have the same number, above 0.
    std::uint64_t arrow = 0;
    bool arrow_in = false;
    bool arrow_out = false;
  };

  /// One VC or rule of one link.
  struct Lane {
    Hop place;
    bool in_use = false;
    std::optional<std::size_t> slice;
  };

  struct Run {
    Topology topology = NetworkConfig{}.topology;
    bool takes_detours = false;
    std::vector<Slice> of_ranks;
    std::vector<Slice> of_links;
    std::map<std::tuple<int, int, std::uint64_t>, std::size_t> sends;
    std::unordered_map<std::uint32_t, Lane> lanes;
    /// The latest slice of each packet under way, if it is shown: by its head and its node.
    std::multimap<std::pair<std::uint64_t, NodeId>, std::optional<std::size_t>> packets;
    std::vector<std::uint64_t> packets_sent;
    std::uint64_t arrows = 0;
    std::optional<Cycles> full_from;
  };

  bool has_room(const std::vector<Slice>& slices, Cycles now);
  std::optional<Slice> packet_hop(Cycles cycle, const Hop& place, std::uint64_t head);
  std::optional<Slice> first_hop(Cycles cycle, const hw::PacketHead& head);

  CycleWindow window_;
  std::optional<Packets> follow_;
  Run run_;
};

}  // namespace wormfold
