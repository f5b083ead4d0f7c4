#include "wormfold/cost_model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "group_layout.hpp"
#include "wormfold/algorithms.hpp"
#include "wormfold/plan.hpp"

namespace wormfold {
namespace {

/// Cycles from a host into its router, and out of the last router into the other host.
constexpr double kInterfaceCycles = 3;
/// The driver's header, which leads every message, behind the head flit.
constexpr double kHeaderBytes = 16;

double header_flits(const NetworkConfig& network) {
  return std::ceil(kHeaderBytes / static_cast<double>(network.flit_bytes())) + 1;
}

/// Flits on the wire for each flit of payload.
double packing(const NetworkConfig& network) {
  return 1 + 1.0 / std::max(1, network.longest_packet() - 1);
}

/// The depth of each tree that the planner gives a group on an empty network, the least first.
const std::vector<int>& tree_depths(const Group& group) {
  const NetworkConfig& network = group.machine().network;
  const int most = useful_trees(network);
  return group.layout().remember("tree depths", most, [&] {
    ChannelTable table{network.topology, network.channels};
    std::vector<int> depths;
    for (const Plan& plan : table.allocate_trees(group.nodes(), most).plans)
      depths.push_back(plan.depth);
    return depths;
  });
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

std::optional<double> offload_cycles(const CostModel& model, const Call& call) {
  using enum Collective;
  const Collective collective = call.collective;
  if (call.user_op || collective == scatter || collective == gather || collective == alltoall ||
      collective == shift) {
    return std::nullopt;
  }
  const GroupLayout& layout = model.group.layout();
  const NetworkConfig& network = model.group.machine().network;
  const bool is_scan = collective == scan || collective == exscan;
  const bool has_blocks = collective == allgather || collective == reduce_scatter;
  const std::size_t bytes = collective == barrier ? 0
                            : has_blocks          ? call.block_offset(layout.size())
                                                  : call.block_bytes(0);
  const bool rounds =
      call.reduces() && is_floating(call.type) && (call.op == Op::sum || call.op == Op::prod);
  const double alu = rounds ? 5 : 0;
  const double delay = network.link_delay();
  const auto& depths = tree_depths(model.group);
  if (depths.empty()) return std::nullopt;
  const double flits = model.flits(static_cast<double>(bytes));
  const std::size_t trees =
      is_scan ? 1 : stripes_worth_using(static_cast<std::size_t>(flits), depths.size());
  const double levels = depths[trees - 1];
  const double port = network.host_full_duplex ? 1 : 2;
  const double credit_loop = 4 + 2 * delay + (rounds ? alu + 1 : 0);
  const double on_a_tree =
      std::max<double>(network.link_cycles_per_flit, credit_loop / network.channel_depth);
  const double per_flit = std::max(port, on_a_tree / static_cast<double>(trees));

  double cycles = model.t.startup + 7 + levels * (5 + 2 * delay) + flits * per_flit;
  if (is_scan) {
    return cycles + (layout.size() - 1) * (1 + alu + layout.rotation(1).mean_hops * (2 + delay));
  }
  return cycles + levels * alu;
}

std::string_view offload_formula(Collective collective) {
  using enum Collective;
  if (collective == barrier) return "t_s + levels t_l";
  if (collective == scan || collective == exscan) return "t_s + levels t_l + p t_l + m";
  const bool has_blocks = collective == allgather || collective == reduce_scatter;
  return has_blocks ? "t_s + levels t_l + p m" : "t_s + levels t_l + m";
}

Choice choose_software(const Group& group, const Call& call) {
  const CostModel model{group};
  Choice best;
  for (const Algorithm* algorithm : algorithms_for(call.collective)) {
    if (!algorithm->cost || !algorithm->why_not(group, call).empty()) continue;
    const double cycles = algorithm->cost(model, call).cycles;
    if (!best.algorithm || cycles < best.cycles) best = {algorithm, cycles};
  }
  best.reason =
      fmt::format("the cost model expects {} to be the fastest software, at {:.0f} cycles",
                  best.algorithm->name, best.cycles);
  return best;
}

Choice choose(const Group& group, const Call& call) {
  Choice software = choose_software(group, call);
  const auto offloaded = offload_cycles(CostModel{group}, call);
  if (!offloaded) return software;
  software.reason = fmt::format("the cost model expects {:.0f} cycles offloaded and {:.0f} by {}",
                                *offloaded, software.cycles, software.algorithm->name);
  if (software.cycles <= *offloaded) return software;
  return {.cycles = *offloaded, .reason = std::move(software.reason)};
}

}  // namespace wormfold
