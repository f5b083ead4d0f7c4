#include "commands/traffic_report.hpp"

#include <fmt/core.h>

#include "wormfold/cli/table.hpp"

namespace wormfold::cli {
namespace {

void report_load(std::string key, std::string_view label, double load, Result& result) {
  result.line(label, fmt::format("{:.4g}", load), "flits/node/cycle");
  result.fields.push_back({std::move(key), load});
}

Value summary(const Histogram& cycles) {
  const auto if_any = [&](const Value& value) { return cycles.count() > 0 ? value : Value(); };
  return Fields{{"mean", if_any(cycles.mean())},
                {"p50", if_any(cycles.percentile(50))},
                {"p99", if_any(cycles.percentile(99))},
                {"max", if_any(cycles.max())}};
}

void report_latency(const TrafficResult& measured, Result& result) {
  Table table{{"cycles", "mean", "p50", "p99", "max"}};
  const auto add = [&](std::string key, std::string label, const Histogram& cycles) {
    result.fields.push_back({std::move(key), summary(cycles)});
    table.add_row({std::move(label), fmt::format("{:.2f}", cycles.mean()),
                   std::to_string(cycles.percentile(50)), std::to_string(cycles.percentile(99)),
                   std::to_string(cycles.max())});
  };
  add("latency", "latency", measured.latency);
  add("source_queueing", "  in the source queue", measured.source_queueing);
  add("network_latency", "  in the network", measured.network_latency);
  if (measured.latency.count() > 0) result.text += "\n" + table.text();
}

Fields counter_fields(const VcCounters& counters) {
  return {{"busy", counters.busy},
          {"waiting_for_credit", counters.waiting_for_credit},
          {"lost_arbitration", counters.lost_arbitration}};
}

/// `vcs` are those of one link.
Value report_link(std::span<const TrafficReport::Vc> vcs, Table& table) {
  const auto& link = vcs.front();
  const auto add_row = [&](std::string vc, const VcCounters& counters) {
    table.add_row({std::to_string(index(link.from)), std::to_string(index(link.to)),
                   std::to_string(link.port), std::move(vc), std::to_string(counters.busy),
                   std::to_string(counters.waiting_for_credit),
                   std::to_string(counters.lost_arbitration)});
  };
  VcCounters sum;
  Value::List each;
  for (const auto& vc : vcs) {
    sum.busy += vc.counters.busy;
    sum.waiting_for_credit += vc.counters.waiting_for_credit;
    sum.lost_arbitration += vc.counters.lost_arbitration;
    each.emplace_back(counter_fields(vc.counters));
    add_row(std::to_string(vc.vc), vc.counters);
  }
  add_row("all", sum);

  Fields fields{{"from", index(link.from)}, {"to", index(link.to)}, {"port", link.port}};
  for (auto& field : counter_fields(sum)) fields.push_back(std::move(field));
  fields.push_back({"vcs", std::move(each)});
  return fields;
}

void report_counters(std::span<const TrafficReport::Vc> vcs, Result& result) {
  const std::size_t per_link = vcs.back().vc + 1;
  Table table{{"from", "to", "port", "VC", "busy", "waiting for credit", "lost arbitration"}};
  Value::List links;
  for (std::size_t first = 0; first < vcs.size(); first += per_link) {
    links.push_back(report_link(vcs.subspan(first, per_link), table));
  }
  result.fields.push_back({"links", std::move(links)});
  result.text += "\nCycles of each link's virtual channels:\n" + table.text();
}

const LoadPoint* highest_stable(const std::vector<LoadPoint>& points) {
  const LoadPoint* highest = nullptr;
  for (const auto& point : points) {
    if (!point.result.saturated) highest = &point;
  }
  return highest;
}

}  // namespace

void report_run(double load, const TrafficResult& measured, Result& result) {
  result.saturated = measured.saturated;
  result.line("status", measured.saturated ? "saturated: latency grows with the length of the run"
                                           : "stable");
  report_load("offered_load", "offered load", load, result);
  report_load("created_load", "created load", measured.created_load, result);
  report_load("accepted_load", "accepted load", measured.accepted_load, result);
  report_load("channel_load_bound", "channel bound", measured.load_bound, result);
  result.figure("measured_cycles", "measured for", measured.measured_cycles, "cycles");
  result.figure("packets", "packets", measured.latency.count(), "measured and verified");
  result.fields.push_back({"hops", measured.hops});
  if (measured.hops) result.line("hops", fmt::format("{:.3f}", *measured.hops), "links on average");
  report_latency(measured, result);
  if (!measured.vcs.empty()) report_counters(measured.vcs, result);
}

void report_points(std::string key, const std::vector<LoadPoint>& points, Result& result) {
  Table table{{"offered", "accepted", "mean latency", "status"}};
  Value::List runs;
  for (const auto& point : points) {
    const auto& measured = point.result;
    const bool has_latency = !measured.saturated && measured.latency.count() > 0;
    table.add_row({fmt::format("{:.4f}", point.load), fmt::format("{:.4f}", measured.accepted_load),
                   has_latency ? fmt::format("{:.2f} cycles", measured.latency.mean()) : "",
                   measured.saturated ? "saturated" : "stable"});
    runs.emplace_back(Fields{{"offered_load", point.load},
                             {"accepted_load", measured.accepted_load},
                             {"latency", summary(measured.latency)},
                             {"saturated", measured.saturated}});
  }
  result.text += "\n" + table.text() + "\n";
  const LoadPoint* highest = highest_stable(points);
  const LoadPoint& shown = highest != nullptr ? *highest : points.front();
  report_run(shown.load, shown.result, result);
  result.fields.push_back({std::move(key), std::move(runs)});
}

void report_saturation(const std::vector<LoadPoint>& points, Result& result) {
  const LoadPoint* highest = highest_stable(points);
  const double saturation = highest != nullptr ? highest->load : 0;
  const double bound = points.front().result.load_bound;
  result.fields.push_back({"saturation_load", saturation});
  result.line("saturation load", fmt::format("{:.4g}", saturation),
              fmt::format("flits/node/cycle, {:.0f}% of the channel-load bound of {:.4g}",
                          100 * saturation / bound, bound));
}

}  // namespace wormfold::cli
