#include "wormfold/model_fit.hpp"

#include <algorithm>
#include <bit>
#include <optional>

#include "wormfold/collective_experiment.hpp"

namespace wormfold {
namespace {

struct Point {
  double x;
  double y;
};

Point mean_of(const std::vector<Point>& points) {
  Point sum{};
  for (const auto& [x, y] : points) sum = {sum.x + x, sum.y + y};
  const auto size = static_cast<double>(points.size());
  return {sum.x / size, sum.y / size};
}

/// Of the least-squares line. Empty if all points have one x.
std::optional<double> slope_of(const std::vector<Point>& points) {
  const Point mean = mean_of(points);
  double spread = 0;
  double together = 0;
  for (const auto& [x, y] : points) {
    spread += (x - mean.x) * (x - mean.x);
    together += (x - mean.x) * (y - mean.y);
  }
  return spread > 0 ? std::optional{together / spread} : std::nullopt;
}

struct MessageTimes {
  /// Links, and cycles from the send's start to the receive's end, for each destination.
  std::vector<Point> by_distance;
  /// Cycles until the first send gave the host back.
  double host_busy = 0;
};

/// Node 0 sends to each other node, and waits for an answer so that the next message is alone.
MessageTimes time_messages(const NetworkConfig& network, const DriverConfig& driver,
                           std::size_t bytes, Totals& totals) {
  MessageTimes times;
  Cycles start = 0;
  Simulation simulation{network, driver};
  const Report report = simulation.run([&](Rank& rank) {
    Communicator& world = rank.world();
    std::vector<std::byte> data(bytes);
    const std::span<std::byte> nothing;
    if (rank.id() != 0) {
      world.receive(data, 0);
      times.by_distance.push_back({1.0 * network.topology.distance(NodeId{}, rank.node()),
                                   static_cast<double>(rank.now() - start)});
      world.send(nothing, 0);
      return;
    }
    for (int peer = 1; peer < rank.size(); ++peer) {
      start = rank.now();
      Request send = world.isend(data, peer);
      if (peer == 1) times.host_busy = static_cast<double>(rank.now() - start);
      send.wait();
      world.receive(nothing, peer);
    }
  });
  totals.simulated_cycles += report.cycles;
  totals.link_flits += report.link_flits;
  return times;
}

/// The cycles that each further flit adds to a broadcast or a reduce between two neighbors.
double cycles_per_flit(Collective collective, const NetworkConfig& network, DriverConfig driver,
                       Totals& totals) {
  driver.algorithm = "binomial";
  CollectiveExperiment experiment{
      network, driver, {.nodes = {node_at(0), node_at(1)}}, {collective}};
  std::vector<Point> points;
  for (const std::size_t flits : {512, 1024, 2048, 4096}) {
    experiment.call.count = flits * network.flit_bytes();
    points.push_back(
        {static_cast<double>(flits), static_cast<double>(measure(experiment, totals).cycles)});
  }
  return slope_of(points).value();
}

MeanMessage mean_message(const NetworkConfig& network, const DriverConfig& driver,
                         std::size_t bytes, Totals& totals) {
  const Point mean = mean_of(time_messages(network, driver, bytes, totals).by_distance);
  const Group group{{network, driver.costs, driver.bytes_to_push}};
  return {network.topology, network.link_cycles_per_flit, mean.y,
          CostModel{group}
              .message(static_cast<double>(std::max<std::size_t>(bytes, 1)), {.hops = mean.x})
              .cycles};
}

}  // namespace

CostParameters fit_cost_parameters(const NetworkConfig& network, const DriverConfig& driver,
                                   Totals& totals) {
  if (network.topology.size() < 2) {
    throw BadInput{network.topology.name() + " has no links to measure; give at least 2 nodes"};
  }
  const MessageTimes times = time_messages(network, driver, network.flit_bytes(), totals);
  CostParameters fit{.startup = times.host_busy};
  // Where all nodes are neighbors, t_h cannot be told from t_0.
  fit.hop = slope_of(times.by_distance).value_or(CostParameters::of({network}).hop);
  fit.flit = cycles_per_flit(Collective::broadcast, network, driver, totals);
  fit.combine = cycles_per_flit(Collective::reduce, network, driver, totals) - fit.flit;
  const Point mean = mean_of(times.by_distance);
  fit.ends = mean.y - fit.startup - mean.x * fit.hop - fit.flit;
  return fit;
}

EqualWires study_equal_wires(std::size_t nodes, std::size_t bytes, NetworkConfig network,
                             const DriverConfig& driver, Totals& totals) {
  const int dims = std::countr_zero(nodes);
  if (!std::has_single_bit(nodes) || dims % 2 != 0 || dims == 0) {
    throw BadInput{"equal wires need 4, 16, 64, 256, ... nodes, not " + std::to_string(nodes)};
  }
  // A router's wires carry two flits a cycle in all.
  const auto on = [&](const Topology& topology, int links) {
    network.topology = topology;
    network.link_cycles_per_flit = links / 2;
    return mean_message(network, driver, bytes, totals);
  };
  const int side = 1 << dims / 2;
  return {on(Topology::torus({side, side}), 4), on(Topology::hypercube(dims), dims)};
}

}  // namespace wormfold
