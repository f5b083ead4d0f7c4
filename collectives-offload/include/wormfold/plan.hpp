// Groups as rules in the routers' collective units.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "wormfold/call.hpp"
#include "wormfold/hardware.hpp"
#include "wormfold/network_config.hpp"
#include "wormfold/topology.hpp"

namespace wormfold {

/// One step of a reduction: rank `right`'s partial result becomes `left`'s op `right`'s.
struct FoldStep {
  int left;
  int right;
};

/// The order in which the routers combine all ranks. The last step leaves the result.
using FoldOrder = std::vector<FoldStep>;

/// One tree (fold rules up, fan rules down) or one chain in rank order, ready to install.
/// Every rule lies on the way of a header, so a closing operation disables them all.
struct Plan {
  struct Router {
    NodeId node;
    std::vector<hw::RuleWrite> rules;
  };

  struct Member {
    unsigned channel = 0;    ///< of the fold rule that takes this rank's operand
    hw::RuleId result_rule;  ///< the rule that delivers to this rank
    unsigned label = 0;      ///< what a header's `root` holds when this rank is the root
  };

  /// Each router once, in node order, those outside the group included.
  std::vector<Router> routers;
  /// By rank.
  std::vector<Member> members;
  FoldOrder order;
  /// Links from the farthest member to a tree's top, or along a whole chain.
  int depth = 0;
  /// The most times that a flit crosses one link one way, or passes one engine. They divide the
  /// rate, and are above 1 only for a chain that has to cross itself.
  int link_load = 1;
  int engine_load = 1;
};

/// Plans whose channels are now taken or, if there are none, the reason.
struct Allocation {
  std::vector<Plan> plans;
  std::string refusal;
};

/// Which rules of each router are in use, and the planner that finds room among the rest.
/// `members` are distinct nodes, in rank order. A refusal takes nothing.
class ChannelTable {
 public:
  ChannelTable(Topology topology, int channels);

  /// From one to `most` trees that share no link, the shallowest first. Each takes one fold rule
  /// and one fan rule in the routers that it passes.
  Allocation allocate_trees(std::span<const NodeId> members, int most = 1);
  /// One tree on which any member may send datagrams to the others.
  Allocation allocate_datagram_tree(std::span<const NodeId> members);
  /// One chain, for scan and exscan. It takes a fold rule at each member and a rule in each router
  /// between them, so a group should ask for it only when it first scans.
  Allocation allocate_chain(std::span<const NodeId> members);
  /// Call it once the plan's closing operation has reached every member.
  void release(const Plan& plan);

  [[nodiscard]] int free_channels(NodeId node, hw::Engine engine) const;
  [[nodiscard]] int channels() const { return channels_; }
  [[nodiscard]] const Topology& topology() const { return topology_; }

 private:
  class Builder;

  /// Empty if every member has a free rule in `engine`.
  [[nodiscard]] std::string full_member(std::span<const NodeId> members, hw::Engine engine) const;

  Topology topology_;
  int channels_;
  /// The node behind each port of each node, or -1.
  std::vector<int> neighbors_;
  /// A bit for each channel in use, by node and engine.
  std::vector<std::array<std::uint16_t, 2>> used_;
};

/// The most trees that can speed a group up: beyond them, the host's port is the limit.
int useful_trees(const NetworkConfig& network);
/// What every member sends into a tree or a chain.
std::size_t stream_bytes(const Call& call, int ranks);

/// How many of a group's `trees` a stream of this many flits goes over.
std::size_t stripes_worth_using(std::size_t flits, std::size_t trees);

struct ByteRange {
  std::size_t offset = 0;
  std::size_t bytes = 0;
};

/// The part of a `bytes`-long stream that goes over tree `tree` of `trees`, cut at whole flits.
ByteRange stripe_of(std::size_t bytes, std::size_t flit_bytes, std::size_t tree, std::size_t trees);

}  // namespace wormfold
