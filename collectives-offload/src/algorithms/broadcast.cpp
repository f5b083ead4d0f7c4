#include <algorithm>
#include <bit>

#include "algorithms/butterfly.hpp"
#include "algorithms/families.hpp"
#include "algorithms/trees.hpp"

namespace wormfold {
namespace {

/// The output, which at the root now holds the input.
Region load_root(ScheduleBuilder& s) {
  if (s.rank() == s.call().root) s.copy(s.input(), s.output());
  return s.output();
}

void sequential(ScheduleBuilder& s) {
  const int root = s.call().root;
  TreeLinks star{root};
  if (s.rank() == root) {
    star = {.children = rotated(s.ranks(), root + 1)};
    star.children.pop_back();
  }
  broadcast_down(s, star, load_root(s));
}

void binomial(ScheduleBuilder& s) {
  broadcast_down(s, BinomialPlace{s.ranks(), s.call().root, s.rank()}.links(), load_root(s));
}

Estimate binomial_cost(const CostModel& model, const Call& call) {
  return binomial_broadcast_cost(model, call.root, most_bytes(call));
}

void neighbors(ScheduleBuilder& s) {
  broadcast_down(s, neighbor_tree(s.group(), s.call().root, s.rank()), load_root(s));
}

Estimate neighbors_cost(const CostModel& model, const Call& call) {
  const double bytes = most_bytes(call);
  const auto [rounds, depth, hops] = neighbor_tree_shape(model.group, call.root);
  if (bytes == 0 || depth == 0) return {};
  return depth * model.message(bytes, {.hops = 1.0 * hops / depth}) +
         Estimate{(rounds - depth) * std::max(model.t.startup, model.stream(bytes))};
}

void pipeline(ScheduleBuilder& s) {
  const int segments = plan_ring_chain(CostModel{s.group()}, most_bytes(s.call()), false).segments;
  broadcast_down(s, ring_chain(s.group(), s.call().root, s.rank()), load_root(s), segments);
}

Estimate pipeline_cost(const CostModel& model, const Call& call) {
  return plan_ring_chain(model, most_bytes(call), false).cost;
}

int dimensions(const Group& group) {
  return std::countr_zero(group.nodes().size());
}

Segmented plan_disjoint_trees(const CostModel& model, const Call& call) {
  const int dims = dimensions(model.group);
  // The dimensions take turns, so their average counts.
  Traffic mean{.hops = 0, .sharing = 0};
  for (int dim = 0; dim < dims; ++dim) {
    const Traffic round = Butterfly::round_traffic(model.group, 1 << dim);
    mean.hops += round.hops;
    mean.sharing += round.sharing;
  }
  if (dims == 0) return {};
  mean.hops /= dims;
  mean.sharing /= dims;
  return plan_pipeline(model, most_bytes(call), dims == 1 ? 1 : dims + 1, mean, false);
}

/// Johnsson and Ho's edge-disjoint spanning binomial trees. Segment i leaves the root in round i,
/// along dimension i mod d. It doubles through that half of the cube in the next d - 1 rounds, and
/// crosses back in the last. In round r all messages use dimension r mod d, so each rank sends at
/// most one and receives at most one.
void disjoint_trees(ScheduleBuilder& s) {
  const int dims = dimensions(s.group());
  const int segments = plan_disjoint_trees(CostModel{s.group()}, s.call()).segments;
  const Blocks parts = Blocks::even(load_root(s), segments, 1);
  // The segment that crosses from `node`, which is numbered from the root, in this round.
  const auto segment_from = [&](int node, int round) {
    if (node == 0) return round;
    if (node == 1 << round % dims) return -1;
    int age = dims;
    while ((node >> wrap(round - age, dims) & 1) == 0) --age;
    return round - age;
  };
  const auto exists = [&](int segment) { return segment >= 0 && segment < segments; };
  const int node = s.rank() ^ s.call().root;
  for (int round = 0; dims > 0 && round < segments + dims; ++round) {
    const int bit = 1 << round % dims;
    if (const int out = segment_from(node, round); exists(out)) s.send(s.rank() ^ bit, parts[out]);
    if (const int in = segment_from(node ^ bit, round); exists(in)) {
      s.receive(s.rank() ^ bit, parts[in]);
    }
  }
}

Estimate disjoint_trees_cost(const CostModel& model, const Call& call) {
  return plan_disjoint_trees(model, call).cost;
}

void scatter_allgather(ScheduleBuilder& s) {
  const Blocks blocks = Blocks::even(load_root(s), s.ranks(), s.call().element_size());
  binomial_scatter(s, blocks);
  fastest_allgather(s, blocks);
}

Estimate scatter_allgather_cost(const CostModel& model, const Call& call) {
  const double block = most_bytes(call) / model.group.size();
  return binomial_scatter_cost(model, call.root, block) + fastest_allgather_cost(model, block);
}

}  // namespace

std::vector<Algorithm> broadcast_algorithms() {
  constexpr auto kBroadcast = Collective::broadcast;
  return {
      {"binomial", kBroadcast, binomial, {}, binomial_cost, "log p T(m)"},
      {"sequential",
       kBroadcast,
       sequential,
       {},
       sequential_send_cost,
       "T(m) + (p - 2) max(t_s, m t_w)"},
      {"neighbor-tree", kBroadcast, neighbors, {}, neighbors_cost, "S T(m)"},
      {"pipeline",
       kBroadcast,
       pipeline,
       {},
       pipeline_cost,
       "(p - 1) T(m/k) + (k - 1) max(t_s, m t_w / k)"},
      {"disjoint-trees", kBroadcast, disjoint_trees, unless_power_of_two, disjoint_trees_cost,
       "(log p + 1) T(m/k) + (k - 1) max(t_s, m t_w / k)"},
      {"scatter-allgather",
       kBroadcast,
       scatter_allgather,
       {},
       scatter_allgather_cost,
       "2 log p T(0) + 2 m t_w (p - 1)/p"},
  };
}

}  // namespace wormfold
