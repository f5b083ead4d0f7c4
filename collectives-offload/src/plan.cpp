#include "wormfold/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <map>

#include "chain_search.hpp"
#include "tree_search.hpp"
#include "wormfold/names.hpp"

namespace wormfold {
namespace {

using hw::Engine;
using planning::Hop;
using planning::kNone;

constexpr hw::Target kNoTarget{.port = hw::kPortNone};
constexpr hw::Rule kUnconnected{.enabled = true,
                                .source0 = hw::kPortNone,
                                .source1 = hw::kPortNone,
                                .target0 = kNoTarget,
                                .target1 = kNoTarget};

std::vector<int> routers_of(std::span<const NodeId> members) {
  std::vector<int> routers(members.size());
  std::ranges::transform(members, routers.begin(), index);
  return routers;
}

}  // namespace

/// Turns a tree or a chain into rules, and takes their channels.
class ChannelTable::Builder {
 public:
  Builder(ChannelTable& table, const planning::RouterGraph& graph, std::span<const int> members)
      : table_{table}, graph_{graph}, members_{members} {
    plan_.members.resize(members.size());
  }

  Plan tree(const planning::Tree& tree) && {
    plan_.depth = tree.depth;
    std::map<int, Junction> junctions;
    for (int rank = 0; rank < std::ssize(members_); ++rank) junctions[members_[rank]].rank = rank;
    for (const Hop uplink : tree.uplinks) junctions[graph_.across(uplink)].below.push_back(uplink);

    // Parents come before their children here, so no pass needs to recurse.
    std::vector<int> downward{tree.top};
    Junction& top = add_junction(junctions, tree.top);
    top.fold->rule.target0 = {hw::kPortSelf, top.fan->id};
    top.fan->rule.source0 = hw::kPortSelf;
    for (std::size_t i = 0; i < downward.size(); ++i) {
      Junction& parent = junctions[downward[i]];
      for (const Hop uplink : parent.below) {
        connect(parent, add_junction(junctions, uplink.from), uplink.port);
        downward.push_back(uplink.from);
      }
    }
    std::for_each(downward.rbegin(), downward.rend(), [&](int router) { fold(junctions[router]); });
    for (const int router : downward) label(junctions[router]);
    return finish();
  }

  Plan chain(std::span<const planning::Leg> legs) && {
    std::vector<hw::RuleWrite*> folds;
    for (int rank = 0; rank < std::ssize(members_); ++rank) {
      folds.push_back(add_rule(members_[rank], Engine::fold));
      add_member(rank, *folds.back(), *folds.back());
    }
    std::map<int, int> link_loads;
    for (int rank = 1; rank < std::ssize(members_); ++rank) {
      hw::RuleWrite* last = folds[rank - 1];
      for (const Hop& hop : legs[rank - 1]) {
        hw::RuleWrite* next =
            &hop == &legs[rank - 1].back() ? folds[rank] : add_relay(graph_.across(hop));
        last->rule.target0 = {static_cast<unsigned>(hop.port), next->id};
        next->rule.source0 = table_.topology_.opposite(hop.port);
        last = next;
        ++plan_.depth;
        plan_.link_load = std::max(plan_.link_load, ++link_loads[graph_.link(hop)]);
      }
      plan_.order.push_back({rank - 1, rank});
    }
    return finish();
  }

 private:
  /// One router of a tree.
  struct Junction {
    int rank = kNone;
    std::vector<Hop> below;
    std::vector<Junction*> children;
    hw::RuleWrite* fold = nullptr;
    hw::RuleWrite* fan = nullptr;
    /// The rank that stands for this branch in the FoldOrder.
    int holder = kNone;
    unsigned members = 0;
    unsigned first_label = 0;
  };

  hw::RuleWrite* add_rule(int router, Engine engine) {
    auto& used = table_.used_[router][static_cast<int>(engine)];
    const unsigned channel = std::countr_one(used);
    used |= 1U << channel;
    plan_.engine_load = std::max(plan_.engine_load, ++engine_loads_[{router, engine}]);
    return &rules_.emplace(router, hw::RuleWrite{{engine, channel}, kUnconnected})->second;
  }

  void add_member(int rank, hw::RuleWrite& operand, hw::RuleWrite& result) {
    operand.rule.from_host = true;
    result.rule.to_host = true;
    plan_.members[rank] = {operand.id.channel, result.id};
  }

  /// Either engine can pass a stream on. The fan engine is quicker, and members need the other.
  hw::RuleWrite* add_relay(int router) {
    const auto burden = [&](Engine engine) {
      return std::pair{table_.free_channels(node_at(router), engine) == 0,
                       engine_loads_[{router, engine}]};
    };
    return add_rule(router,
                    burden(Engine::fold) < burden(Engine::fan) ? Engine::fold : Engine::fan);
  }

  Junction& add_junction(std::map<int, Junction>& junctions, int router) {
    Junction& junction = junctions[router];
    junction.fold = add_rule(router, Engine::fold);
    junction.fan = add_rule(router, Engine::fan);
    if (junction.rank != kNone) add_member(junction.rank, *junction.fold, *junction.fan);
    return junction;
  }

  void connect(Junction& parent, Junction& child, unsigned up_port) const {
    const unsigned down_port = table_.topology_.opposite(static_cast<int>(up_port));
    const bool first = parent.children.empty();
    child.fold->rule.target0 = {up_port, parent.fold->id};
    (first ? parent.fold->rule.source0 : parent.fold->rule.source1) = down_port;
    (first ? parent.fan->rule.target0 : parent.fan->rule.target1) = {down_port, child.fan->id};
    child.fan->rule.source0 = up_port;
    parent.children.push_back(&child);
  }

  void fold(Junction& junction) {
    const auto join = [&](int rank, unsigned members) {
      if (junction.holder != kNone) plan_.order.push_back({junction.holder, rank});
      junction.holder = rank;
      junction.members += members;
    };
    for (const Junction* child : junction.children) join(child->holder, child->members);
    if (junction.rank != kNone) join(junction.rank, 1);
  }

  void label(Junction& junction) {
    unsigned next = junction.first_label;
    if (!junction.children.empty()) {
      junction.children[0]->first_label = next;
      next += junction.children[0]->members;
    }
    junction.fan->rule.pivot = next;
    if (junction.rank != kNone) plan_.members[junction.rank].label = next++;
    if (junction.children.size() == 2) junction.children[1]->first_label = next;
  }

  Plan finish() {
    for (const auto& [router, write] : rules_) {
      if (plan_.routers.empty() || plan_.routers.back().node != node_at(router)) {
        plan_.routers.push_back({node_at(router)});
      }
      plan_.routers.back().rules.push_back(write);
    }
    return std::move(plan_);
  }

  ChannelTable& table_;
  const planning::RouterGraph& graph_;
  std::span<const int> members_;
  std::multimap<int, hw::RuleWrite> rules_;
  std::map<std::pair<int, Engine>, int> engine_loads_;
  Plan plan_;
};

ChannelTable::ChannelTable(Topology topology, int channels)
    : topology_{std::move(topology)}, channels_{channels}, used_(topology_.size()) {
  for (std::size_t node = 0; node < topology_.size(); ++node) {
    for (int port = 0; port < topology_.ports(); ++port) {
      const auto next = topology_.neighbor(node_at(node), port);
      neighbors_.push_back(next ? static_cast<int>(*next) : kNone);
    }
  }
}

int ChannelTable::free_channels(NodeId node, Engine engine) const {
  return channels_ - std::popcount(used_[index(node)][static_cast<int>(engine)]);
}

std::string ChannelTable::full_member(std::span<const NodeId> members, Engine engine) const {
  const auto full =
      std::ranges::find(members, 0, [&](NodeId node) { return free_channels(node, engine); });
  if (full == members.end()) return {};
  return fmt::format("all {} channels of node {}'s {} engine are in use", channels_, index(*full),
                     name_of(engine));
}

Allocation ChannelTable::allocate_trees(std::span<const NodeId> members, int most) {
  for (const Engine engine : {Engine::fold, Engine::fan}) {
    if (auto refusal = full_member(members, engine); !refusal.empty())
      return {.refusal = std::move(refusal)};
  }
  const auto routers = routers_of(members);
  planning::RouterGraph graph{topology_.ports(), neighbors_, std::vector<int>(used_.size())};
  for (int router = 0; router < graph.size(); ++router) {
    graph.room[router] = std::min(free_channels(node_at(router), Engine::fold),
                                  free_channels(node_at(router), Engine::fan));
  }
  const auto trees =
      planning::find_trees(topology_, graph, routers, members.size() == 1 ? 1 : most);
  if (trees.empty())
    return {.refusal = "no tree joins the members through routers with free channels"};
  Allocation allocation;
  for (const auto& tree : trees)
    allocation.plans.push_back(Builder{*this, graph, routers}.tree(tree));
  return allocation;
}

Allocation ChannelTable::allocate_datagram_tree(std::span<const NodeId> members) {
  Allocation allocation = allocate_trees(members);
  for (Plan& plan : allocation.plans) {
    for (Plan::Router& router : plan.routers) {
      hw::RuleWrite& fold = router.rules.front();
      hw::RuleWrite& fan = router.rules.back();
      fold.rule.datagrams = fan.rule.datagrams = true;
      fan.rule.source1 = fold.id.channel;
    }
  }
  return allocation;
}

Allocation ChannelTable::allocate_chain(std::span<const NodeId> members) {
  if (auto refusal = full_member(members, Engine::fold); !refusal.empty()) {
    return {.refusal = std::move(refusal)};
  }
  const auto routers = routers_of(members);
  planning::RouterGraph graph{topology_.ports(), neighbors_, std::vector<int>(used_.size())};
  for (int router = 0; router < graph.size(); ++router) {
    graph.room[router] =
        free_channels(node_at(router), Engine::fold) + free_channels(node_at(router), Engine::fan);
  }
  const auto legs = planning::find_chain(topology_, graph, routers);
  if (!legs) {
    return {.refusal = "too few free channels for a chain through the members in rank order"};
  }
  return {.plans = {Builder{*this, graph, routers}.chain(*legs)}};
}

void ChannelTable::release(const Plan& plan) {
  for (const auto& router : plan.routers) {
    for (const auto& write : router.rules) {
      used_[index(router.node)][static_cast<int>(write.id.engine)] &= ~(1U << write.id.channel);
    }
  }
}

int useful_trees(const NetworkConfig& network) {
  // A spanning tree takes one link for each node, and a node has half of each of its links.
  return std::clamp(network.topology.ports() / 2, 1, network.link_cycles_per_flit);
}

std::size_t stream_bytes(const Call& call, int ranks) {
  switch (call.collective) {
    case Collective::barrier:
      return 0;
    case Collective::allgather:
    case Collective::reduce_scatter:
      return call.block_offset(ranks);
    default:
      return call.count * call.element_size();
  }
}

std::size_t stripes_worth_using(std::size_t flits, std::size_t trees) {
  // A shorter stripe saves less than a deeper tree costs.
  constexpr std::size_t kLeastStripeFlits = 16;
  return std::clamp<std::size_t>(flits / kLeastStripeFlits, 1, trees);
}

ByteRange stripe_of(std::size_t bytes, std::size_t flit_bytes, std::size_t tree,
                    std::size_t trees) {
  const std::size_t share = ceil_div(ceil_div(bytes, flit_bytes), trees) * flit_bytes;
  const std::size_t offset = std::min(bytes, tree * share);
  return {offset, std::min(share, bytes - offset)};
}

}  // namespace wormfold
