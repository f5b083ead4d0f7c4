#include "wormfold/cost_model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "group_layout.hpp"
#include "wormfold/algorithms.hpp"
#include "wormfold/names.hpp"
#include "wormfold/plan.hpp"

namespace wormfold {
namespace {

/// Cycles from a host into its router, and out of the last router into the other host.
constexpr double kInterfaceCycles = 3;
/// The driver's header, which leads every message, behind the head flit.
constexpr double kHeaderBytes = 16;
/// A hop through a fan rule, a fold rule, and one that sums floating point or multiplies.
constexpr double kFanCycles = 2;
constexpr double kFoldCycles = 3;
constexpr double kDeepFoldCycles = 8;
/// An offloaded call's way from the host into its router, through the top of the tree, and out.
constexpr double kCallCycles = 7;

double header_flits(const NetworkConfig& network) {
  return std::ceil(kHeaderBytes / static_cast<double>(network.flit_bytes())) + 1;
}

/// Flits on the wire for each flit of payload.
double packing(const NetworkConfig& network) {
  return 1 + 1.0 / std::max(1, network.longest_packet() - 1);
}

/// What the speed of a tree or a chain depends on: see Plan.
struct PlanShape {
  int depth;
  int link_load;
  int engine_load;
};

/// What the planner gives a group on an empty network.
struct Circuits {
  std::string refusal;
  /// The shallowest first.
  std::vector<PlanShape> trees;
  /// Only for a scan.
  std::vector<PlanShape> chain;
};

const Circuits& circuits_for(const Group& group, const Call& call) {
  const NetworkConfig& network = group.machine().network;
  return group.layout().remember("circuits", call.scans() ? 1 : 0, [&] {
    Circuits circuits;
    const auto shapes_of = [&](const Allocation& allocation) {
      circuits.refusal = allocation.refusal;
      std::vector<PlanShape> shapes;
      shapes.reserve(allocation.plans.size());
      for (const Plan& plan : allocation.plans) {
        shapes.push_back({plan.depth, plan.link_load, plan.engine_load});
      }
      return shapes;
    };
    ChannelTable table{network.topology, network.channels};
    circuits.trees = shapes_of(table.allocate_trees(group.nodes(), useful_trees(network)));
    if (call.scans() && circuits.refusal.empty()) {
      circuits.chain = shapes_of(table.allocate_chain(group.nodes()));
    }
    return circuits;
  });
}

std::string note_on_first_step(double cycles) {
  return cycles > 0 ? fmt::format(", including {:.0f} for the first step", cycles) : "";
}

}  // namespace

CostParameters CostParameters::of(const Machine& machine) {
  const NetworkConfig& network = machine.network;
  // A virtual channel moves one bufferful in the time that a credit takes to come back.
  const double credit_loop = 2.0 + 2 * network.link_delay();
  const double flit = packing(network) * std::max<double>(network.link_cycles_per_flit,
                                                          credit_loop / network.vc_depth);
  return {.startup = static_cast<double>(machine.host.startup),
          .ends = kInterfaceCycles + header_flits(network) * network.link_cycles_per_flit,
          .hop = 1.0 + network.link_delay(),
          .flit = flit,
          .combine = static_cast<double>(machine.host.combine)};
}

double CostModel::flits(double bytes) const {
  return std::ceil(bytes / static_cast<double>(group.machine().network.flit_bytes()));
}

double CostModel::stream(double bytes, const Traffic& traffic) const {
  const NetworkConfig& network = group.machine().network;
  const double ways = traffic.both_ways && !network.host_full_duplex ? 2 : 1;
  const double turns = std::max(ways, traffic.sharing * network.link_cycles_per_flit);
  return flits(bytes) * std::max(t.flit, turns * packing(network)) + header_flits(network) * turns;
}

double CostModel::port(double bytes) const {
  const NetworkConfig& network = group.machine().network;
  return flits(bytes) * packing(network) + header_flits(network);
}

double CostModel::period(double bytes, const Traffic& traffic) const {
  return std::max(t.startup, stream(bytes, traffic));
}

double CostModel::turn(double bytes, const Traffic& traffic) const {
  return is_pushed(bytes) ? period(bytes, traffic) : t.startup + stream(bytes, traffic);
}

bool CostModel::is_pushed(double bytes) const {
  return bytes <= static_cast<double>(group.machine().bytes_to_push);
}

double CostModel::latency(double bytes, const Traffic& traffic) const {
  const NetworkConfig& network = group.machine().network;
  const double header = header_flits(network);
  double way = t.ends + traffic.hops * t.hop;
  if (network.switching == Switching::store_and_forward) {
    const double packet = std::min<double>(network.longest_packet(), flits(bytes) + header);
    way += (traffic.hops + 1) * (packet - 1) * network.link_cycles_per_flit;
  }
  // The receiver acknowledges as it posts the receive, so the start-up and the push hide the wait.
  const double push = stream(static_cast<double>(group.machine().bytes_to_push));
  const double wait = is_pushed(bytes) ? 0 : std::max(0.0, way - t.startup - push);
  return way + wait - stream(0);
}

Estimate CostModel::message(double bytes, const Traffic& traffic) const {
  if (bytes == 0) return {};
  return {t.startup + latency(bytes, traffic) + stream(bytes, traffic), traffic.contended()};
}

Estimate CostModel::signal(const Traffic& traffic) const {
  return {t.startup + latency(0, traffic) + stream(0, traffic), traffic.contended()};
}

std::string why_not_offload(const Group& group, const Call& call) {
  using enum Collective;
  const Collective collective = call.collective;
  if (call.user_op) return "a user's operator runs only on the host";
  if (collective == scatter || collective == gather || collective == alltoall ||
      collective == shift) {
    return fmt::format("the routers have no {} operation", name_of(collective));
  }
  if (group.machine().network.channels == 0) return "the routers were built without channels";
  // One channel is enough for a tree, and planning one takes time.
  return call.scans() ? circuits_for(group, call).refusal : std::string{};
}

std::optional<double> offload_cycles(const CostModel& model, const Call& call) {
  using enum Collective;
  const Group& group = model.group;
  if (!why_not_offload(group, call).empty()) return std::nullopt;
  const NetworkConfig& network = group.machine().network;
  const Circuits& circuits = circuits_for(group, call);
  if (!circuits.refusal.empty()) return std::nullopt;
  const double flits = model.flits(static_cast<double>(stream_bytes(call, group.size())));
  const bool is_deep =
      call.reduces() && (call.op == Op::prod || (call.op == Op::sum && is_floating(call.type)));
  const double fold = is_deep ? kDeepFoldCycles : kFoldCycles;
  const double delay = network.link_delay();

  // Cycles for each flit at the slowest of a plan's links, engines and credit loops.
  const auto pace = [&](const PlanShape& plan) {
    const double credit_loop = 1 + 2 * delay + fold + (is_deep ? 1 : 0);
    return std::max({1.0 * plan.link_load * network.link_cycles_per_flit, 1.0 * plan.engine_load,
                     credit_loop / network.channel_depth});
  };
  const auto up_and_down = [&](const PlanShape& tree, double fold_cycles) {
    return model.t.startup + kCallCycles + tree.depth * (fold_cycles + kFanCycles + 2 * delay);
  };
  const double port = network.host_full_duplex ? 1 : 2;

  if (call.scans()) {
    // A header passes through the tree first. Between members, the chain uses fan rules if it can.
    const PlanShape& chain = circuits.chain.front();
    const double way = up_and_down(circuits.trees.front(), kFoldCycles) +
                       (group.size() - 1) * (fold - kFanCycles) +
                       chain.depth * (kFanCycles + delay);
    return way + flits * std::max(port, pace(chain));
  }
  const std::size_t trees =
      stripes_worth_using(static_cast<std::size_t>(flits), circuits.trees.size());
  const PlanShape& deepest = circuits.trees[trees - 1];
  const double stripe = flits / static_cast<double>(trees);
  // Measured: where all members send, stripes hold each other up by about half a queue at each
  // level.
  const double held_up = trees == 1 || call.collective == broadcast
                             ? 0
                             : std::min(stripe, deepest.depth * network.channel_depth / 2.0);
  const double streaming = std::max(flits, stripe * pace(deepest)) + held_up * (pace(deepest) - 1);
  // A port that cannot send and receive at once still sends while the first result is on its way.
  return std::max(up_and_down(deepest, fold) + streaming,
                  model.t.startup + kCallCycles + flits * port);
}

std::string_view offload_formula(Collective collective) {
  using enum Collective;
  if (collective == barrier) return "t_s + levels t_l";
  if (collective == scan || collective == exscan) return "t_s + levels t_l + p t_l + m";
  const bool has_blocks = collective == allgather || collective == reduce_scatter;
  return has_blocks ? "t_s + levels t_l + p m" : "t_s + levels t_l + m";
}

Choice choose_software(const Group& group, const Call& call, double first_step) {
  const CostModel model{group};
  Choice best;
  for (const Algorithm* algorithm : algorithms_for(call.collective)) {
    if (!algorithm->cost || !algorithm->why_not(group, call).empty()) continue;
    const double cycles = first_step + algorithm->cost(model, call).cycles;
    if (!best.algorithm || cycles < best.cycles) best = {algorithm, cycles};
  }
  best.reason =
      fmt::format("the cost model expects {} to be the fastest software, at {:.0f} cycles{}",
                  best.algorithm->name, best.cycles, note_on_first_step(first_step));
  return best;
}

Choice choose(const Group& group, const Call& call, double first_step) {
  Choice software = choose_software(group, call, first_step);
  auto offloaded = offload_cycles(CostModel{group}, call);
  if (!offloaded) return software;
  *offloaded += first_step;
  software.reason =
      fmt::format("the cost model expects {:.0f} cycles offloaded and {:.0f} by {}{}", *offloaded,
                  software.cycles, software.algorithm->name, note_on_first_step(first_step));
  if (software.cycles <= *offloaded) return software;
  return {.cycles = *offloaded, .reason = std::move(software.reason)};
}

}  // namespace wormfold
