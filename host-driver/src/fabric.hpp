// The state behind Cluster.
#pragma once

#include <list>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "checker.hpp"
#include "schedule_cache.hpp"
#include "wormfold/call_listener.hpp"
#include "wormfold/driver_config.hpp"
#include "wormfold/group.hpp"
#include "wormfold/plan.hpp"

namespace wormfold::driver {

struct Meeting;

/// A communicator has two contexts, which no other ever gets.
inline constexpr int kContextBits = 29;

/// A group's trees, its chain, or its tree for datagrams.
struct Circuit {
  /// Empty until the group needs them.
  std::vector<Plan> plans;
  /// By rank: the routers whose rules that member writes.
  std::vector<std::vector<Plan::Router>> duties;
  /// Why there was no room, and after how many releases, so that it is not sought again in vain.
  std::string refusal;
  std::uint64_t refused_at = 0;
};

/// What the members of one communicator share.
struct SharedGroup {
  SharedGroup(int number, std::vector<int> world_ranks, Group placement);

  [[nodiscard]] int size() const { return static_cast<int>(members.size()); }
  [[nodiscard]] NodeId node(int rank) const { return layout.nodes()[rank]; }
  [[nodiscard]] std::uint32_t message_context() const { return 2 * id; }
  [[nodiscard]] std::uint32_t collective_context() const { return 2 * id + 1; }
  /// The first of the ranks that are the most links away.
  [[nodiscard]] int farthest_from(int rank) const;

  int id;
  std::vector<int> members;
  std::unordered_map<int, int> rank_of_member;
  Group layout;
  Circuit trees;
  Circuit chain;
  Circuit multicast;
  ScheduleCache schedules;
  int members_closed = 0;
  mutable std::unordered_map<int, int> known_farthest;
};

class Fabric {
 public:
  Fabric(const NetworkConfig& network, const DriverConfig& config, std::vector<NodeId> nodes);

  [[nodiscard]] const NetworkConfig& network() const { return machine_.network; }
  [[nodiscard]] const DriverConfig& config() const { return config_; }
  [[nodiscard]] const std::shared_ptr<SharedGroup>& world() const { return world_; }
  [[nodiscard]] int rank_on(NodeId node) const { return rank_on_node_[index(node)]; }
  [[nodiscard]] unsigned address_of(int world_rank) const {
    return network().topology.address(world_->node(world_rank));
  }

  /// The group of these `ranks` of `parent`, which are distinct. The k-th time that each of them
  /// asks, all get the same one.
  std::shared_ptr<SharedGroup> subgroup(const SharedGroup& parent, const std::vector<int>& ranks,
                                        int position);

  /// Finds channels for the group's trees, and its chain too if asked. Gives the reason if it
  /// cannot.
  std::string reserve(SharedGroup& group, bool with_chain);
  /// The same for its tree for datagrams.
  std::string reserve_multicast(SharedGroup& group);
  /// A member has seen the group's closing operations. The last gives the channels back.
  void closed(SharedGroup& group);

  /// Read from the first router that needed them: all are built alike.
  std::optional<hw::Capabilities> capabilities;
  /// The collectives that some member has begun and some member has not ended, by communicator and
  /// sequence number.
  std::map<std::pair<int, std::uint64_t>, std::shared_ptr<Meeting>> meetings;
  MessageChecker messages;
  CallListener* listener = nullptr;
  int ranks_finished = 0;

 private:
  struct Forming {
    std::shared_ptr<SharedGroup> group;
    std::vector<bool> joined;
    std::size_t missing;
  };

  bool allocate(SharedGroup& group, Circuit& circuit);
  void release(Circuit& circuit);

  Machine machine_;
  DriverConfig config_;
  std::shared_ptr<SharedGroup> world_;
  std::vector<int> rank_on_node_;
  int groups_made_ = 1;
  std::map<std::pair<int, std::vector<int>>, std::list<Forming>> forming_;
  std::optional<ChannelTable> channels_;
  std::uint64_t releases_ = 0;
};

}  // namespace wormfold::driver
