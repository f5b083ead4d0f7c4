#include <algorithm>
#include <bit>
#include <cmath>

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
  const Region data = load_root(s);
  if (s.rank() != root) return s.receive(root, data);
  for (int step = 1; step < s.ranks(); ++step) s.send((root + step) % s.ranks(), data);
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
         Estimate{(rounds - depth) * model.turn(bytes)};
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

struct DisjointTreesPlan {
  /// Segments that leave the root, one a round.
  Segmented rounds;
  /// Messages that make up a segment: see `disjoint_trees`.
  int halves = 1;
};

DisjointTreesPlan plan_disjoint_trees(const CostModel& model, const Call& call) {
  constexpr int kMostSegments = 1024;
  const int dims = dimensions(model.group);
  const double bytes = most_bytes(call);
  if (dims == 0) return {};
  // The dimensions take turns, so their average counts.
  Traffic mean{.hops = 0, .sharing = 0, .both_ways = true};
  for (int dim = 0; dim < dims; ++dim) {
    const Traffic round = Butterfly::round_traffic(model.group, 1 << dim);
    mean.hops += round.hops;
    mean.sharing += round.sharing;
  }
  mean.hops /= dims;
  mean.sharing /= dims;
  if (dims == 1) return {{1, model.message(bytes, {.hops = mean.hops})}};

  const auto whole =
      best_segments(model, bytes, kMostSegments, mean, [&](int count, double segment) {
        const double message = model.message(segment, mean).cycles;
        // With one segment to a tree, most ranks sit out the last round and hold nobody up.
        const bool sparse = count > 1 && count <= dims;
        return (count + dims - 1) * message + (sparse ? model.period(segment, mean) : message);
      });
  const auto halved =
      best_segments(model, bytes, kMostSegments, mean, [&](int count, double segment) {
        const double half = segment / 2;
        const double start = model.t.startup;
        const bool paced =
            !mean.contended() && model.is_pushed(half) && model.stream(half, mean) <= start;
        const double round =
            std::max(model.message(half, mean).cycles, 2 * model.period(half, mean));
        return paced ? (count + dims) * round + start : HUGE_VAL;
      });
  if (halved.cost.cycles < whole.cost.cycles) return {halved, 2};
  return {whole};
}

/// Johnsson and Ho's edge-disjoint spanning binomial trees. Segment i leaves the root in round i,
/// along dimension i mod d. It doubles through that half of the cube in the next d - 1 rounds, and
/// crosses back in the last. In round r all messages use dimension r mod d, so each rank sends at
/// most one and receives at most one.
///
/// That holds only while the ranks keep in step. Either each round ends with a fence, or a segment
/// goes as two messages so short that start-ups set the pace, and one travels during the other's.
void disjoint_trees(ScheduleBuilder& s) {
  const int dims = dimensions(s.group());
  const auto plan = plan_disjoint_trees(CostModel{s.group()}, s.call());
  const int segments = plan.rounds.segments;
  const Blocks parts = Blocks::even(load_root(s), segments * plan.halves, 1);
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
    const int peer = s.rank() ^ bit;
    const int out = segment_from(node, round);
    const int in = segment_from(node ^ bit, round);
    for (int half = 0; half < plan.halves; ++half) {
      if (exists(out)) s.send_next(peer, parts[out * plan.halves + half]);
      if (exists(in)) s.receive(peer, parts[in * plan.halves + half]);
    }
    if (plan.halves == 2 || segments == 1) continue;
    // Nothing else flows to the root, which would run ahead.
    if (node == bit && exists(round + 1)) s.signal(peer);
    node == 0 && exists(round + 1) ? s.await(peer) : s.fence();
  }
}

Estimate disjoint_trees_cost(const CostModel& model, const Call& call) {
  return plan_disjoint_trees(model, call).rounds.cost;
}

void scatter_allgather(ScheduleBuilder& s) {
  if (too_short_to_split(s.group(), s.call())) return binomial(s);
  const Blocks blocks = Blocks::even(load_root(s), s.ranks(), s.call().element_size());
  binomial_scatter(s, blocks);
  s.fence();
  fastest_allgather(s, blocks);
}

Estimate scatter_allgather_cost(const CostModel& model, const Call& call) {
  if (too_short_to_split(model.group, call)) return binomial_cost(model, call);
  const double block = most_bytes(call) / model.group.size();
  // A lopsided tree lets some ranks start the allgather while others still wait for their block.
  const Estimate overlap{.contended = !std::has_single_bit(model.group.nodes().size())};
  return binomial_scatter_cost(model, call.root, block) + fastest_allgather_cost(model, block) +
         overlap;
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
       "(k + log p) T(m/k), or (k/2 + log p) T(m/k) + t_s if m t_w / k < t_s"},
      {"scatter-allgather",
       kBroadcast,
       scatter_allgather,
       {},
       scatter_allgather_cost,
       "2 log p T(0) + 2 m t_w (p - 1)/p"},
  };
}

}  // namespace wormfold
