#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "wormfold/network_config.hpp"

namespace wormfold {

class GroupLayout;

inline constexpr std::size_t kDefaultBytesToPush = 2048;

/// Everything that the time of a collective depends on, apart from who takes part.
struct Machine {
  NetworkConfig network;
  HostCosts host;
  /// A longer message waits for the receiver's acknowledgement before it sends the rest.
  std::size_t bytes_to_push = kDefaultBytesToPush;
};

/// The ranks of a collective and where they are. Copies share their tables, which take O(p) to
/// make, so make one and give it to all ranks.
class Group {
 public:
  /// `nodes` holds the node of each rank. Throws BadInput if it is empty, repeats a node, or names
  /// one outside the network.
  Group(Machine machine, std::vector<NodeId> nodes);
  /// Rank r on node r, for every node.
  explicit Group(const Machine& machine);

  [[nodiscard]] const Machine& machine() const { return machine_; }
  [[nodiscard]] const Topology& topology() const { return machine_.network.topology; }
  [[nodiscard]] const std::vector<NodeId>& nodes() const;
  [[nodiscard]] int size() const { return static_cast<int>(nodes().size()); }
  /// Links between two ranks.
  [[nodiscard]] int distance(int from, int to) const;

  /// The ranks in the order of the ring that is embedded in the network.
  [[nodiscard]] const std::vector<int>& ring() const;
  /// The inverse of `ring`.
  [[nodiscard]] int ring_position(int rank) const;

  /// Tables for the built-in algorithms and their cost formulas.
  [[nodiscard]] const GroupLayout& layout() const { return *layout_; }

 private:
  Machine machine_;
  std::shared_ptr<const GroupLayout> layout_;
};

}  // namespace wormfold
