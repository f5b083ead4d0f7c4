// Negotiated congestion: each leg takes its cheapest path, links and routers above their fair load
// get dearer, and the legs through them move, until none is above it or the work is used up.
#include "chain_search.hpp"

#include <numeric>

namespace wormfold::planning {
namespace {

constexpr int kEngines = 2;
constexpr int kRounds = 200;
constexpr int kMostWork = 400'000;
constexpr int kHopCost = 4;
constexpr int kOverloadCost = 6;
/// Lacking room counts as this much more load.
constexpr int kPastRoom = 4;

class Negotiation {
 public:
  Negotiation(const Topology& topology, const RouterGraph& graph, std::span<const int> members)
      : topology_{topology},
        graph_{graph},
        members_{members},
        legs_(members.size() - 1),
        routers_(graph.size()),
        links_(graph.neighbors.size()),
        frontier_{graph.size()} {
    for (int router = 0; router < graph.size(); ++router) {
      routers_[router] = {.lanes = kEngines, .room = graph.room[router]};
    }
    for (const int member : members) routers_[member].uses = 1;
  }

  std::optional<std::vector<Leg>> run() {
    std::vector<int> lengths;
    for (std::size_t leg = 0; leg < legs_.size(); ++leg) {
      lengths.push_back(distance(members_[leg], members_[leg + 1]));
    }
    const int links = std::reduce(lengths.begin(), lengths.end());
    if (links + 1 > std::reduce(graph_.room.begin(), graph_.room.end())) return std::nullopt;
    fair_load_ = ceil_div(links + 1, kEngines * graph_.size());

    // Short legs have the fewest choices, so they choose first.
    std::vector<int> order(legs_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](int leg) { return lengths[leg]; });

    std::optional<std::vector<Leg>> best;
    int best_load = kUnreachable;
    for (int round = 0; round < kRounds && best_load > fair_load_; ++round) {
      for (const int leg : order) {
        if (frontier_.work() > kMostWork * (round == 0 ? 8 : 1)) return best;
        if (!legs_[leg].empty() && load_of(legs_[leg]) <= fair_load_) continue;
        if (!reroute(leg)) return best;
      }
      int load = 0;
      for (const Leg& leg : legs_) load = std::max(load, load_of(leg));
      if (load < best_load) {
        best = legs_;
        best_load = load;
      }
      for (auto* resources : {&routers_, &links_}) {
        for (Resource& resource : *resources) resource.history += resource.load() > fair_load_;
      }
    }
    return best;
  }

 private:
  /// A link, or a router's engines.
  struct Resource {
    int lanes = 1;
    int room = kUnreachable;
    int uses = 0;
    /// Rounds that it ended overloaded.
    int history = 0;

    /// On its busiest lane. Having no room is worse than any load.
    [[nodiscard]] int load() const {
      return uses > room ? kUnreachable : (uses + lanes - 1) / lanes;
    }
  };

  [[nodiscard]] int distance(int from, int to) const {
    return topology_.distance(node_at(from), node_at(to));
  }

  [[nodiscard]] int cost(const Resource& resource) const {
    const int excess = std::max(0, resource.uses / resource.lanes + 1 - fair_load_) +
                       (resource.uses >= resource.room ? kPastRoom : 0);
    return resource.history + excess * excess * (kOverloadCost + resource.history);
  }

  template <typename Visit>
  void for_each_resource(const Leg& leg, Visit visit) {
    for (const Hop& hop : leg) {
      visit(links_[graph_.link(hop)]);
      if (&hop != &leg.front()) visit(routers_[hop.from]);
    }
  }

  int load_of(const Leg& leg) {
    int load = 0;
    for_each_resource(leg,
                      [&](const Resource& resource) { load = std::max(load, resource.load()); });
    return load;
  }

  bool reroute(int position) {
    Leg& leg = legs_[position];
    for_each_resource(leg, [](Resource& resource) { --resource.uses; });
    leg.clear();

    const int goal = members_[position + 1];
    frontier_.start(members_[position]);
    for (int router = frontier_.next(); router != goal; router = frontier_.next()) {
      if (router == kNone) return false;
      const auto here = frontier_.label(router);
      graph_.for_each_neighbor(router, [&](int next, int port) {
        if (next != goal && graph_.room[next] == 0) return;
        const int total = here.cost + kHopCost + cost(links_[graph_.link({router, port})]) +
                          (next == goal ? 0 : cost(routers_[next]));
        frontier_.offer(next, {total, here.links + 1, {router, port}},
                        total + kHopCost * distance(next, goal));
      });
    }
    leg = frontier_.path_back_from(goal);
    std::ranges::reverse(leg);
    for_each_resource(leg, [](Resource& resource) { ++resource.uses; });
    return true;
  }

  const Topology& topology_;
  const RouterGraph& graph_;
  std::span<const int> members_;
  std::vector<Leg> legs_;
  std::vector<Resource> routers_;
  std::vector<Resource> links_;
  int fair_load_ = 1;
  Frontier frontier_;
};

}  // namespace

std::optional<std::vector<Leg>> find_chain(const Topology& topology, const RouterGraph& graph,
                                           std::span<const int> members) {
  return Negotiation{topology, graph, members}.run();
}

}  // namespace wormfold::planning
