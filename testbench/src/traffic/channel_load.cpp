#include "wormfold/channel_load.hpp"

#include <algorithm>

namespace wormfold {
namespace {

class LinkLoads {
 public:
  explicit LinkLoads(const Topology& topology)
      : topology_{topology},
        ports_per_dim_{topology.kind() == Topology::Kind::hypercube ? 1 : 2},
        loads_(topology.size() * topology.ports()) {}

  /// Uniform traffic loads every row alike, whatever the order of the dimensions.
  void add_uniform(double share) {
    for_each_link([&](NodeId node, int port, int dim) {
      const int radix = topology_.radices()[dim];
      const int from = topology_.coordinate(node, dim);
      const bool up = ports_per_dim_ == 1 ? from == 0 : port % 2 == 0;
      at(node, port) += share * pairs_crossing(radix, from, up) / radix;
    });
  }

  void add_targets(const Destinations& destinations, const std::vector<int>& order, double share) {
    for (std::size_t n = 0; n < topology_.size(); ++n) {
      const auto& targets = destinations.targets(node_at(n));
      for (const NodeId target : targets) {
        const double half = share / static_cast<double>(targets.size()) / 2;
        for (const bool ties_go_down : {false, true}) {
          add_path(node_at(n), target, order, ties_go_down, half);
        }
      }
    }
  }

  void spread_over_parallel_links() {
    std::vector<double> sums(loads_.size());
    const auto sum = [&](NodeId node, int port, int dim) -> double& {
      return sums[topology_.coordinate(node, dim) * topology_.ports() + port];
    };
    for_each_link([&](NodeId node, int port, int dim) { sum(node, port, dim) += at(node, port); });
    for_each_link([&](NodeId node, int port, int dim) {
      at(node, port) =
          sum(node, port, dim) * topology_.radices()[dim] / static_cast<double>(topology_.size());
    });
  }

  [[nodiscard]] const std::vector<double>& loads() const { return loads_; }

 private:
  double& at(NodeId node, int port) { return loads_[index(node) * topology_.ports() + port]; }

  void for_each_link(const auto& visit) const {
    for (std::size_t n = 0; n < topology_.size(); ++n) {
      for (int port = 0; port < topology_.ports(); ++port) {
        if (topology_.neighbor(node_at(n), port)) visit(node_at(n), port, port / ports_per_dim_);
      }
    }
  }

  /// The ordered pairs of one row's nodes whose way leaves coordinate `from` in this direction.
  [[nodiscard]] double pairs_crossing(int radix, int from, bool up) const {
    if (topology_.kind() != Topology::Kind::torus) {
      const int behind = up ? from + 1 : radix - from;
      return behind * (radix - behind);
    }
    const int farthest = (radix - 1) / 2;
    // Half-way round, packets go up and down in turn.
    return farthest * (farthest + 1) / 2.0 + (radix % 2 == 0 ? radix / 4.0 : 0);
  }

  void add_path(NodeId here, NodeId to, const std::vector<int>& order, bool ties_go_down,
                double load) {
    for (const int dim : order) {
      const NodeId corner = topology_.with_coordinate(here, dim, topology_.coordinate(to, dim));
      if (corner == here) continue;
      const auto path = topology_.route(here, corner, ties_go_down);
      const int port =
          dim * ports_per_dim_ + (leaves_downwards(here, path[1], dim, ties_go_down) ? 1 : 0);
      for (std::size_t hop = 0; hop + 1 < path.size(); ++hop) at(path[hop], port) += load;
      here = corner;
    }
  }

  [[nodiscard]] bool leaves_downwards(NodeId here, NodeId next, int dim, bool ties_go_down) const {
    if (ports_per_dim_ == 1) return false;
    // On a ring of two, both ports lead to the same node.
    if (topology_.radices()[dim] == 2)
      return topology_.kind() == Topology::Kind::torus ? ties_go_down : next < here;
    return topology_.neighbor(here, 2 * dim) != next;
  }

  const Topology& topology_;
  int ports_per_dim_;
  std::vector<double> loads_;
};

double busiest_receiver(std::size_t nodes, const Destinations& destinations) {
  const auto& targets = destinations.targets(NodeId{});
  if (destinations.is_permutation() || targets.empty()) return 1;
  std::vector<double> times_named(nodes);
  for (const NodeId node : targets) ++times_named[index(node)];
  const double share = std::ranges::max(times_named) / static_cast<double>(targets.size());
  const double uniform = destinations.uniform_share();
  return uniform + (1 - uniform) * share * static_cast<double>(nodes);
}

}  // namespace

std::vector<double> link_loads(const NetworkConfig& network, const Destinations& destinations) {
  LinkLoads links{network.topology};
  // Each of Valiant's two phases has a random node at one end. So the first is uniform traffic, and
  // the second is too, unless some nodes receive more than others.
  if (network.routing == Routing::valiant) {
    links.add_uniform(destinations.is_permutation() ? 2 : 1);
    if (destinations.is_permutation()) return links.loads();
  }

  links.add_uniform(destinations.uniform_share());
  const double targeted = 1 - destinations.uniform_share();
  const auto order = network.dimensions_in_order();
  if (network.routing == Routing::o1turn) {
    links.add_targets(destinations, order, targeted / 2);
    links.add_targets(destinations, {order.rbegin(), order.rend()}, targeted / 2);
  } else {
    links.add_targets(destinations, order, targeted);
  }
  if (network.routing == Routing::adaptive) links.spread_over_parallel_links();
  return links.loads();
}

double channel_load_bound(const NetworkConfig& network, const Destinations& destinations) {
  double busiest = busiest_receiver(network.topology.size(), destinations);
  for (const double load : link_loads(network, destinations)) {
    busiest = std::max(busiest, load * network.link_cycles_per_flit);
  }
  return 1 / busiest;
}

}  // namespace wormfold
