#pragma once

#include <cstdint>
#include <functional>
#include <queue>
#include <vector>

#include "wormfold/scoreboard.hpp"
#include "wormfold/traffic.hpp"
#include "wormfold/traffic_pattern.hpp"

namespace wormfold {

/// In every cycle, each node creates a packet of `network.longest_packet()` flits with the chance
/// that makes `load` flits per node per cycle. It never ends, and checks all that arrives.
///
/// A source queue is only a count: the creation times of its packets are drawn again as they leave.
/// So overload takes no memory.
class SyntheticTraffic : public TrafficSource {
 public:
  /// Head included, where users do not choose.
  static constexpr int kUsualPacketFlits = 4;

  struct SourceQueue {
    std::uint64_t created = 0;
    std::uint64_t waiting = 0;
  };

  /// Throws BadInput unless the load is from 0 to 1.
  SyntheticTraffic(const NetworkConfig& network, Destinations destinations, double load);

  Cycles create(Cycles now, std::vector<NodeId>& sources) override;
  std::optional<Packet> take(NodeId source, Cycles now) override;
  void receive(NodeId node, const hw::Placement& placement, std::span<const std::byte> flit,
               Cycles now) final;

  [[nodiscard]] const SourceQueue& queue(NodeId node) const { return nodes_[index(node)].queue; }
  [[nodiscard]] const Scoreboard& scoreboard() const { return scoreboard_; }

 private:
  struct Node {
    Random gaps;
    Random destinations;
    Random gaps_again = gaps;  // from the front of the queue
    Cycles front_created = 0;
    SourceQueue queue;
  };

  virtual void arrived(const Journey& /*journey*/, Cycles /*now*/) {}

  Cycles cycles_without_packet(Random& random) const;
  void schedule(std::size_t node, Cycles earliest);

  Destinations destinations_;
  double log_of_no_packet_;
  Scoreboard scoreboard_;
  std::vector<Node> nodes_;
  /// Each node's next creation: the cycle, above the node's number.
  std::priority_queue<std::uint64_t, std::vector<std::uint64_t>, std::greater<>> due_;
};

/// Uniform traffic in short packets, for `RunOptions::background`.
SyntheticTraffic background_traffic(NetworkConfig network, double load);

}  // namespace wormfold
