#include "wormfold/plan.hpp"

#include <algorithm>
#include <map>
#include <random>
#include <set>

#include "support/catch.hpp"

using namespace wormfold;
using hw::Engine;

namespace {

std::vector<NodeId> nodes_from(std::size_t first, std::size_t count, std::size_t step = 1) {
  std::vector<NodeId> nodes(count);
  for (std::size_t i = 0; i < count; ++i) nodes[i] = node_at(first + i * step);
  return nodes;
}

std::vector<NodeId> random_group(const Topology& topology, std::mt19937& random) {
  auto nodes = nodes_from(0, topology.size());
  std::shuffle(nodes.begin(), nodes.end(), random);
  nodes.resize(1 + random() % nodes.size());
  return nodes;
}

std::string joined(const std::string& left, const std::string& right) {
  return "(" + left + " " + right + ")";
}

/// Follows a plan's rules as the package describes them, with formulas in place of data.
class Walk {
 public:
  Walk(const Topology& topology, const Plan& plan, const std::vector<NodeId>& members,
       unsigned root_label)
      : topology_{topology}, root_label_{root_label} {
    for (const auto& router : plan.routers) {
      for (const auto& write : router.rules) rules_[{router.node, write.id.pack()}] = write.rule;
    }
    for (std::size_t rank = 0; rank < members.size(); ++rank) {
      arrive({members[rank], hw::RuleId{Engine::fold, plan.members[rank].channel}.pack()}, kHost,
             std::to_string(rank));
    }
    for (std::size_t rank = 0; rank < members.size(); ++rank) {
      results.push_back(delivered_.at({members[rank], plan.members[rank].result_rule.pack()}));
    }
    CHECK(delivered_.size() == members.size());
    CHECK(inputs_.size() == rules_.size());
  }

  /// By rank. Empty for a header alone.
  std::vector<std::string> results;
  std::map<std::pair<NodeId, unsigned>, int> link_loads;

 private:
  using Place = std::pair<NodeId, std::uint64_t>;
  static constexpr unsigned kHost = 99;

  void send(NodeId node, hw::Target target, const std::string& data) {
    if (target.port == hw::kPortNone) return;
    if (target.port == hw::kPortSelf) return arrive({node, target.rule.pack()}, target.port, data);
    ++link_loads[{node, target.port}];
    const int port = static_cast<int>(target.port);
    arrive({topology_.neighbor(node, port).value(), target.rule.pack()}, topology_.opposite(port),
           data);
  }

  void arrive(Place place, unsigned port, const std::string& data) {
    const hw::Rule& rule = rules_.at(place);
    auto& inputs = inputs_[place];
    inputs[port] = data;
    std::string result;
    for (const unsigned source :
         {rule.source0, rule.source1, rule.from_host ? kHost : hw::kPortNone}) {
      if (source == hw::kPortNone) continue;
      if (!inputs.contains(source)) return;
      result = result.empty() ? inputs[source] : joined(result, inputs[source]);
    }
    // Only a tree's fan rules steer by label.
    const bool steers =
        root_label_ != ~0U && hw::RuleId::unpack(place.second).engine == Engine::fan;
    const bool is_own = rule.to_host && root_label_ == rule.pivot;
    const auto toward = [&](bool wanted) { return wanted || !steers ? result : ""; };
    if (rule.to_host) delivered_[place] = toward(is_own);
    send(place.first, rule.target0, toward(root_label_ < rule.pivot));
    send(place.first, rule.target1, toward(root_label_ >= rule.pivot && !is_own));
  }

  const Topology& topology_;
  unsigned root_label_;
  std::map<Place, hw::Rule> rules_;
  std::map<Place, std::map<unsigned, std::string>> inputs_;
  std::map<Place, std::string> delivered_;
};

/// Each rank's partial result after the plan's FoldOrder.
std::vector<std::string> formulas(const Plan& plan) {
  std::vector<std::string> partials(plan.members.size());
  for (std::size_t rank = 0; rank < partials.size(); ++rank) partials[rank] = std::to_string(rank);
  for (const FoldStep step : plan.order) {
    partials[step.right] = joined(partials[step.left], partials[step.right]);
  }
  return partials;
}

int rules_in_use(const ChannelTable& table) {
  int used = 0;
  for (const NodeId node : nodes_from(0, table.topology().size())) {
    used += 2 * table.channels() - table.free_channels(node, Engine::fold) -
            table.free_channels(node, Engine::fan);
  }
  return used;
}

}  // namespace

TEST_CASE("the rules of random groups compute their fold order and steer to each root") {
  const auto topology =
      Topology::parse(GENERATE("mesh:1", "mesh:7", "torus:2", "torus:2x3", "mesh:5x6", "torus:5x4",
                               "mesh:3x3x3", "hypercube:5"));
  std::mt19937 random{1};
  ChannelTable table{topology, 16};
  for (int run = 0; run < 20; ++run) {
    const auto members = random_group(topology, random);
    auto plans = table.allocate_trees(members, 3).plans;
    REQUIRE(!plans.empty());
    std::set<std::pair<NodeId, unsigned>> links;
    for (const Plan& tree : plans) {
      REQUIRE(tree.order.size() == members.size() - 1);
      const auto total = formulas(tree)[tree.order.empty() ? 0 : tree.order.back().right];
      const std::size_t root = random() % members.size();
      std::vector<std::string> expected(members.size());
      expected[root] = total;
      const Walk walk{topology, tree, members, tree.members[root].label};
      CHECK(walk.results == expected);
      CHECK(std::ranges::all_of(walk.link_loads, [&](const auto& load) {
        return load.second == 1 && links.insert(load.first).second;
      }));
    }
    plans.push_back(table.allocate_chain(members).plans.at(0));
    CHECK(Walk{topology, plans.back(), members, ~0U}.results == formulas(plans.back()));
    for (const Plan& plan : plans) table.release(plan);
    CHECK(rules_in_use(table) == 0);
  }
}

TEST_CASE("trees over whole networks are as shallow as their radius") {
  const auto [name, radius] = GENERATE(table<std::string, int>({{"mesh:8x8", 8},
                                                                {"mesh:9x9", 8},
                                                                {"torus:8x8", 8},
                                                                {"hypercube:6", 6},
                                                                {"torus:4x4x4", 6},
                                                                {"mesh:64x64", 64},
                                                                {"mesh:8192", 4096}}));
  const auto topology = Topology::parse(name);
  ChannelTable table{topology, 1};
  CHECK(table.allocate_trees(nodes_from(0, topology.size())).plans.at(0).depth == radius);
}

TEST_CASE("rows and columns and subcubes keep to their own routers") {
  ChannelTable rows{Topology::mesh({8, 8}), 1};
  ChannelTable columns{Topology::torus({8, 8}), 1};
  ChannelTable subcubes{Topology::hypercube(6), 1};
  for (std::size_t i = 0; i < 8; ++i) {
    CHECK(rows.allocate_trees(nodes_from(8 * i, 8)).refusal.empty());
    CHECK(columns.allocate_trees(nodes_from(i, 8, 8)).refusal.empty());
    CHECK(subcubes.allocate_trees(nodes_from(i, 8, 8)).refusal.empty());
  }
}

TEST_CASE("networks with links to spare get several trees for striping") {
  const auto topology =
      Topology::parse(GENERATE("hypercube:6", "torus:4x4x4", "torus:8x8", "torus:3x5"));
  ChannelTable table{topology, 8};
  CHECK(table.allocate_trees(nodes_from(0, topology.size()), 2).plans.size() == 2);
}

TEST_CASE("a tree whose center is a three-way fork has its top next to it") {
  ChannelTable table{Topology::mesh({3, 2}), 1};
  for (const NodeId corner : nodes_from(3, 2, 2)) table.allocate_trees(std::array{corner});
  CHECK(table.allocate_trees(nodes_from(0, 3, 2)).plans.at(0).depth == 2);
}

TEST_CASE("a chain in node order uses no link and no engine twice") {
  const auto topology = Topology::parse(GENERATE("mesh:8x8", "torus:8x8", "hypercube:6"));
  const auto members = nodes_from(0, 64);
  CHECK(ChannelTable{topology, 1}.allocate_chain(members).refusal.empty());
  const Plan chain = ChannelTable{topology, 8}.allocate_chain(members).plans.at(0);
  CHECK(chain.link_load == 1);
  CHECK(chain.engine_load == 1);
}

TEST_CASE("a chain over all nodes in any order fits beside the group's tree") {
  const auto topology = Topology::parse(GENERATE("mesh:8x8", "torus:8x8", "hypercube:6"));
  auto members = nodes_from(0, 64);
  std::mt19937 random{1};
  for (int run = 0; run < 5; ++run) {
    std::shuffle(members.begin(), members.end(), random);
    ChannelTable table{topology, 8};
    table.allocate_trees(members);
    const Plan chain = table.allocate_chain(members).plans.at(0);
    int busiest = 0;
    for (const auto& link : Walk{topology, chain, members, ~0U}.link_loads)
      busiest = std::max(busiest, link.second);
    CHECK(chain.link_load == busiest);
    CHECK(chain.engine_load <= 4);
  }
}

TEST_CASE("the planner goes round full routers and refuses without taking anything") {
  ChannelTable table{Topology::mesh({3, 2}), 1};
  const Plan blocker = table.allocate_trees(nodes_from(1, 1)).plans.at(0);
  const Plan around = table.allocate_trees(nodes_from(0, 2, 2)).plans.at(0);
  CHECK(around.routers.size() == 5);
  CHECK_THAT(table.allocate_trees(nodes_from(4, 1)).refusal, ContainsSubstring("node 4"));
  table.release(around);

  REQUIRE(table.allocate_trees(nodes_from(4, 1)).refusal.empty());
  CHECK_THAT(table.allocate_trees(nodes_from(0, 2, 2)).refusal, ContainsSubstring("no tree"));
  CHECK_THAT(table.allocate_chain(nodes_from(0, 2, 2)).refusal, ContainsSubstring("chain"));
  CHECK(rules_in_use(table) == 4);
  table.release(blocker);
  CHECK(table.allocate_trees(nodes_from(0, 2, 2)).plans.at(0).routers.size() == 3);
}

TEST_CASE("stripes cover a stream in whole flits") {
  const std::size_t bytes = GENERATE(0, 1, 8, 9, 17, 1000);
  std::size_t covered = 0;
  for (std::size_t tree = 0; tree < 3; ++tree) {
    const ByteRange stripe = stripe_of(bytes, 8, tree, 3);
    CHECK(stripe.offset == covered);
    covered += stripe.bytes;
    CHECK((covered % 8 == 0 || covered == bytes));
  }
  CHECK(covered == bytes);
}
