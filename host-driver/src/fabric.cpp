#include "fabric.hpp"

#include <algorithm>
#include <numeric>

#include "wormfold/errors.hpp"

namespace wormfold::driver {
namespace {

/// Each member writes its own router, and they take turns at those outside the group.
std::vector<std::vector<Plan::Router>> share_out(const std::vector<Plan>& plans,
                                                 const SharedGroup& group, const Fabric& fabric) {
  std::map<NodeId, std::vector<hw::RuleWrite>> rules_of_node;
  for (const auto& plan : plans) {
    for (const auto& router : plan.routers) {
      auto& rules = rules_of_node[router.node];
      rules.insert(rules.end(), router.rules.begin(), router.rules.end());
    }
  }
  std::vector<std::vector<Plan::Router>> duties(group.members.size());
  std::size_t outsiders = 0;
  for (auto& [node, rules] : rules_of_node) {
    const auto member = group.rank_of_member.find(fabric.rank_on(node));
    const std::size_t writer =
        member != group.rank_of_member.end() ? member->second : outsiders++ % duties.size();
    duties[writer].push_back({node, std::move(rules)});
  }
  return duties;
}

}  // namespace

SharedGroup::SharedGroup(int number, std::vector<int> world_ranks, Group placement)
    : id{number}, members{std::move(world_ranks)}, layout{std::move(placement)} {
  for (int rank = 0; rank < size(); ++rank) rank_of_member[members[rank]] = rank;
}

int SharedGroup::farthest_from(int rank) const {
  const auto [known, is_new] = known_farthest.try_emplace(rank, rank);
  for (int other = 0; is_new && other < size(); ++other) {
    if (layout.distance(rank, other) > layout.distance(rank, known->second)) known->second = other;
  }
  return known->second;
}

Fabric::Fabric(const NetworkConfig& network, const DriverConfig& config, std::vector<NodeId> nodes)
    : machine_{network, config.costs, config.bytes_to_push},
      config_{config},
      rank_on_node_(network.topology.size(), -1) {
  Group layout = nodes.empty() ? Group{machine_} : Group{machine_, std::move(nodes)};
  std::vector<int> ranks(layout.size());
  std::iota(ranks.begin(), ranks.end(), 0);
  for (const int rank : ranks) rank_on_node_[index(layout.nodes()[rank])] = rank;
  world_ = std::make_shared<SharedGroup>(0, std::move(ranks), std::move(layout));
}

std::shared_ptr<SharedGroup> Fabric::subgroup(const SharedGroup& parent,
                                              const std::vector<int>& ranks, int position) {
  const auto entry = forming_.try_emplace({parent.id, ranks}).first;
  auto& queue = entry->second;
  auto forming =
      std::ranges::find_if(queue, [&](const Forming& one) { return !one.joined[position]; });
  if (forming == queue.end()) {
    if (groups_made_ == 1 << (kContextBits - 1)) {
      throw BadInput{"a run may make at most " + std::to_string(groups_made_) + " communicators"};
    }
    std::vector<int> members;
    std::vector<NodeId> nodes;
    for (const int rank : ranks) {
      members.push_back(parent.members[rank]);
      nodes.push_back(parent.node(rank));
    }
    auto group = std::make_shared<SharedGroup>(groups_made_++, std::move(members),
                                               Group{machine_, std::move(nodes)});
    forming =
        queue.insert(forming, {std::move(group), std::vector<bool>(ranks.size()), ranks.size()});
  }
  auto group = forming->group;
  forming->joined[position] = true;
  if (--forming->missing == 0) queue.erase(forming);
  if (queue.empty()) forming_.erase(entry);
  return group;
}

bool Fabric::allocate(SharedGroup& group, Circuit& circuit) {
  if (!circuit.plans.empty()) return true;
  if (!circuit.refusal.empty() && circuit.refused_at == releases_) return false;
  if (!channels_) {
    channels_.emplace(network().topology, static_cast<int>(capabilities.value().channels));
  }
  const auto& nodes = group.layout.nodes();
  auto allocation = &circuit == &group.chain ? channels_->allocate_chain(nodes)
                    : &circuit == &group.multicast
                        ? channels_->allocate_datagram_tree(nodes)
                        : channels_->allocate_trees(nodes, useful_trees(network()));
  circuit.plans = std::move(allocation.plans);
  circuit.duties = share_out(circuit.plans, group, *this);
  circuit.refusal = std::move(allocation.refusal);
  circuit.refused_at = releases_;
  return !circuit.plans.empty();
}

void Fabric::release(Circuit& circuit) {
  for (const auto& plan : circuit.plans) channels_->release(plan);
  circuit = {};
}

std::string Fabric::reserve(SharedGroup& group, bool with_chain) {
  const bool had_trees = !group.trees.plans.empty();
  if (!allocate(group, group.trees)) return group.trees.refusal;
  if (!with_chain || allocate(group, group.chain)) return {};
  if (!had_trees) release(group.trees);
  return group.chain.refusal;
}

std::string Fabric::reserve_multicast(SharedGroup& group) {
  return allocate(group, group.multicast) ? "" : group.multicast.refusal;
}

void Fabric::closed(SharedGroup& group) {
  if (++group.members_closed < group.size()) return;
  release(group.trees);
  release(group.chain);
  release(group.multicast);
  ++releases_;
}

}  // namespace wormfold::driver
