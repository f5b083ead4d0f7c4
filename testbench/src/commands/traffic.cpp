#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "booksim/config.hpp"
#include "commands/traffic_report.hpp"
#include "wormfold/cli/command.hpp"
#include "wormfold/cli/common_options.hpp"
#include "wormfold/errors.hpp"
#include "wormfold/traffic_experiment.hpp"

namespace wormfold::cli {
namespace {

class TrafficCommand : public Command {
 public:
  [[nodiscard]] About about() const override {
    return {"traffic",
            "Measure the RTL network's latency and throughput under synthetic traffic",
            {"wormfold traffic --topology mesh:8x8 --pattern uniform --load 0.3",
             "wormfold traffic --topology torus:4x4 --pattern tornado --find-saturation",
             "wormfold traffic --topology mesh:2x2 --pattern hotspot --counters --json"}};
  }

  [[nodiscard]] bool observable() const override { return true; }

  void declare(Options& options) override {
    constexpr Cycles kLongest = TrafficExperiment::kLongestPhase;
    options.heading("Traffic");
    options.add("pattern", experiment_.pattern, names_of<Pattern>());
    options.add("load", experiment_.load, "flits per node per cycle", 0.0, 1.0);
    options.add("loads", loads_, "a run at each, for a curve: 0.1,0.2,0.3", 0.0, 1.0);
    options.exclusive({"load", "loads"});
    options.add("hotspots", experiment_.hotspots.nodes, "the hot nodes of the pattern hotspot");
    options.add("hotspot-fraction", experiment_.hotspots.fraction,
                "of packets that go to them; the rest are uniform", 0.0, 1.0);
    options.add("warmup", experiment_.warmup, "cycles before measuring", Cycles{0}, kLongest);
    options.add("cycles", experiment_.cycles, "cycles to measure", Cycles{1}, kLongest);
    options.add("find-saturation", find_saturation_, "search for the highest stable load");
    options.add("counters", experiment_.count_vcs, "show how each link and VC spent its cycles");
    options.add("booksim-config", booksim_config_, "a BookSim 2 file; other options win over it");

    declare_network(options, experiment_.network);
    options.at("packet-flits").help = "of every packet, head included";
    declare_limits(options, limits_);
  }

  void run(Options& options, Result& result) override {
    experiment_.observer = result.observer;
    for (const auto* name : {"load", "loads"}) {
      if (find_saturation_) options.unused(name, "--find-saturation chooses the loads");
    }
    if (!loads_.empty()) options.unused("load", "--loads gives the loads");
    if (booksim_config_) apply_booksim_config(options, result);
    check(options);
    experiment_.max_cycles = limits_.max_cycles;
    experiment_.stall_rate = limits_.stall_rate;
    const NetworkConfig& network = experiment_.network;
    result.line("traffic", fmt::format("{}, in packets of {} flits, on {} with {} routing",
                                       name_of(experiment_.pattern), network.longest_packet(),
                                       network.topology.name(), name_of(network.routing)));
    if (find_saturation_ || !loads_.empty()) {
      run_several(result);
    } else {
      report_run(experiment_.load, measure(experiment_, result.totals), result);
    }
  }

 private:
  /// The runs that ended are reported even if a later one fails.
  void run_several(Result& result) const {
    std::vector<LoadPoint> points;
    const auto keep = [&](const LoadPoint& point) {
      points.insert(std::ranges::upper_bound(points, point.load, {}, &LoadPoint::load), point);
    };
    const std::string key = find_saturation_ ? "search" : "curve";
    try {
      if (find_saturation_) {
        search_saturation(experiment_, result.totals, keep);
      } else {
        for (const double load : loads_) keep(measure_at(experiment_, load, result.totals));
      }
    } catch (const Error&) {
      if (!points.empty()) report_points(key, points, result);
      throw;
    }
    if (find_saturation_) report_saturation(points, result);
    report_points(key, points, result);
  }

  void apply_booksim_config(Options& options, Result& result) const {
    const auto left_out = booksim::apply_config(*booksim_config_, options, experiment_);
    const auto list = [&](std::string_view label, const std::vector<std::string>& keys) {
      if (!keys.empty()) result.line(label, fmt::to_string(fmt::join(keys, ", ")));
    };
    list("replaced by RTL", left_out.replaced);
    list("without effect", left_out.unused);
    result.fields.push_back(
        {"booksim_keys", Fields{{"replaced", left_out.replaced}, {"unused", left_out.unused}}});
  }

  void check(Options& options) const {
    const bool has_hotspots = experiment_.pattern == Pattern::hotspot;
    for (const auto* name : {"hotspots", "hotspot-fraction"}) {
      if (!has_hotspots) options.unused(name, "it is for the pattern 'hotspot'");
    }
    options.blame(has_hotspots ? "hotspots" : "pattern",
                  [&] { std::ignore = experiment_.destinations(); });
  }

  TrafficExperiment experiment_;
  RunOptions limits_;
  std::vector<double> loads_;
  bool find_saturation_ = false;
  std::optional<std::filesystem::path> booksim_config_;
};

}  // namespace

std::unique_ptr<Command> make_traffic_command() {
  return std::make_unique<TrafficCommand>();
}

}  // namespace wormfold::cli
