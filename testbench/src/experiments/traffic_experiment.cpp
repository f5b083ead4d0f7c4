#include "wormfold/traffic_experiment.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "wormfold/channel_load.hpp"
#include "wormfold/errors.hpp"
#include "wormfold/observer.hpp"

namespace wormfold {
namespace {

constexpr Cycles kCyclesBetweenChecks = 10'000;
// A queue that is served exactly as fast as it fills holds about sqrt(n) of the n packets created
// so far. A stable one holds ever less than that, and an overloaded one ever more.
constexpr double kLimitOfOneQueue = 3;
constexpr double kLimitOfMeanQueue = 0.5;
/// The mean of a few packets' queues says nothing yet.
constexpr double kLeastMeanQueue = 4;
/// A run is cut short only with its queues this far past the limits.
constexpr double kPlainOverload = 2;

/// Warms up, measures, and keeps the load on until the measured packets have arrived. Saturated
/// sources stop at once, and drop what they have not sent.
class MeasuredTraffic final : public SyntheticTraffic {
 public:
  MeasuredTraffic(const TrafficExperiment& experiment, TrafficResult& result)
      : SyntheticTraffic{experiment.network, experiment.destinations(), experiment.load},
        topology_{experiment.network.topology},
        begin_{experiment.warmup},
        end_{begin_ + experiment.cycles},
        last_creation_{end_ + std::max(experiment.cycles, kCyclesBetweenChecks)},
        next_check_{begin_},
        result_{result} {}

  Cycles create(Cycles now, std::vector<NodeId>& sources) override {
    if (now == next_check_) check(now);
    if (now >= end_ && (finished() || now >= last_creation_)) return kNever;
    const Cycles next = SyntheticTraffic::create(now, sources);
    return now >= end_ ? now + 1 : std::min(next, next_check_);
  }

  std::optional<Packet> take(NodeId source, Cycles now) override {
    if (now >= end_ && finished()) return std::nullopt;
    return SyntheticTraffic::take(source, now);
  }

  [[nodiscard]] Cycles measured_cycles() const { return end_ - begin_; }
  [[nodiscard]] std::uint64_t measured_packets() const { return measured_; }
  [[nodiscard]] std::uint64_t accepted_packets() const { return accepted_; }
  [[nodiscard]] std::uint64_t all_arrivals() const { return all_arrivals_; }
  [[nodiscard]] std::uint64_t measured_distance() const { return distance_; }

 private:
  [[nodiscard]] bool finished() const {
    return result_.saturated || result_.latency.count() == measured_;
  }
  [[nodiscard]] bool in_window(Cycles cycle) const { return cycle >= begin_ && cycle < end_; }

  [[nodiscard]] SourceQueue all_queues() const {
    SourceQueue all;
    for (std::size_t n = 0; n < topology_.size(); ++n) {
      all.created += queue(node_at(n)).created;
      all.waiting += queue(node_at(n)).waiting;
    }
    return all;
  }

  /// How many times its limit the longest queue, or the mean one, holds.
  [[nodiscard]] double overload() const {
    const auto nodes = static_cast<double>(topology_.size());
    const SourceQueue all = all_queues();
    const double root = std::sqrt(static_cast<double>(all.created) / nodes);
    double longest = 0;
    for (std::size_t n = 0; n < topology_.size(); ++n) {
      longest = std::max(longest, static_cast<double>(queue(node_at(n)).waiting));
    }
    const double mean = static_cast<double>(all.waiting) / nodes;
    const double scale = std::max(root, kLeastMeanQueue / kLimitOfMeanQueue);
    return std::max(longest / kLimitOfOneQueue, mean / kLimitOfMeanQueue) / scale;
  }

  void check(Cycles now) {
    if (now == begin_) {
      created_in_warmup_ = all_queues().created;
    } else if (result_.saturated || overload() > (now == end_ ? 1 : kPlainOverload)) {
      result_.saturated = true;
      end_ = now;
    }
    if (now == end_) measured_ = all_queues().created - created_in_warmup_;
    next_check_ = now == end_ ? kNever : std::min(now + kCyclesBetweenChecks, end_);
  }

  void arrived(const Journey& journey, Cycles now) override {
    ++all_arrivals_;
    if (in_window(now)) ++accepted_;
    if (!in_window(journey.created)) return;
    result_.latency.add(now - journey.created);
    result_.source_queueing.add(journey.sent - journey.created);
    result_.network_latency.add(now - journey.sent);
    distance_ += topology_.distance(journey.source, journey.destination);
  }

  const Topology& topology_;
  Cycles begin_;
  Cycles end_;
  Cycles last_creation_;
  Cycles next_check_;
  TrafficResult& result_;
  std::uint64_t created_in_warmup_ = 0;
  std::uint64_t measured_ = 0;
  std::uint64_t accepted_ = 0;
  std::uint64_t all_arrivals_ = 0;
  std::uint64_t distance_ = 0;
};

void validate(const TrafficExperiment& experiment) {
  experiment.network.validate();
  constexpr Cycles kLongest = TrafficExperiment::kLongestPhase;
  if (experiment.warmup > kLongest || experiment.cycles < 1 || experiment.cycles > kLongest) {
    throw BadInput{fmt::format("warmup is {} and cycles is {}; they must be 0 to {} and 1 to {}",
                               experiment.warmup, experiment.cycles, kLongest, kLongest)};
  }
}

/// Random arrivals need slack, so no queue is stable at the bound itself. Only a 1-flit packet in
/// every cycle is not random.
bool reaches_bound(const TrafficExperiment& experiment, double bound) {
  constexpr double kRounding = 1e-9;
  const bool is_random = experiment.load < experiment.network.longest_packet();
  return experiment.load > bound * (is_random ? 1 - kRounding : 1 + kRounding);
}

void require_drained(const TrafficReport& report, const Scoreboard& scoreboard) {
  if (report.ending == TrafficReport::Ending::deadlock) throw Deadlock{report.waiting_channels};
  if (report.ending == TrafficReport::Ending::cycle_limit) {
    throw CycleLimit{fmt::format("the traffic had not drained by cycle {}", report.cycles)};
  }
  scoreboard.require_all_arrived();
}

double ratio(std::uint64_t part, std::uint64_t whole) {
  return static_cast<double>(part) / static_cast<double>(whole);
}

TrafficResult run_once(const TrafficExperiment& experiment, double bound, Totals& totals) {
  TrafficResult result{.saturated = reaches_bound(experiment, bound), .load_bound = bound};
  MeasuredTraffic traffic{experiment, result};
  auto report = run_traffic(experiment.network, traffic,
                            {.max_cycles = experiment.max_cycles,
                             .stall_rate = experiment.stall_rate,
                             .measure_from = experiment.warmup,
                             .measure_end = experiment.warmup + experiment.cycles,
                             .count_vcs = experiment.count_vcs,
                             .observer = experiment.observer});
  totals.simulated_cycles += report.cycles;
  totals.link_flits += report.link_flits;
  require_drained(report, traffic.scoreboard());

  const std::uint64_t flits = experiment.network.longest_packet();
  result.measured_cycles = traffic.measured_cycles();
  const std::uint64_t node_cycles = experiment.network.topology.size() * result.measured_cycles;
  result.created_load = ratio(traffic.measured_packets() * flits, node_cycles);
  result.accepted_load = ratio(traffic.accepted_packets() * flits, node_cycles);
  if (result.latency.count() > 0) {
    // Only the network knows where Valiant's packets went.
    result.hops = experiment.network.routing == Routing::valiant
                      ? ratio(report.all_link_flits, traffic.all_arrivals() * flits)
                      : ratio(traffic.measured_distance(), result.latency.count());
  }
  result.vcs = std::move(report.vcs);
  return result;
}

}  // namespace

TrafficResult measure(const TrafficExperiment& experiment, Totals& totals) {
  validate(experiment);
  const double bound = channel_load_bound(experiment.network, experiment.destinations());
  const Totals before = totals;
  auto result = run_once(experiment, bound, totals);
  if (result.measured_cycles == experiment.cycles) return result;

  // The links were counted for the window as planned, so a run that was cut short is made again.
  auto shorter = experiment;
  shorter.cycles = result.measured_cycles;
  totals = before;
  return run_once(shorter, bound, totals);
}

LoadPoint measure_at(TrafficExperiment experiment, double load, Totals& totals) {
  experiment.load = load;
  if (experiment.observer != nullptr) experiment.observer->announce(fmt::format("load {}", load));
  return {load, measure(experiment, totals)};
}

std::vector<LoadPoint> search_saturation(const TrafficExperiment& experiment, Totals& totals,
                                         const std::function<void(const LoadPoint&)>& on_point) {
  constexpr int kHalvings = 7;
  validate(experiment);
  double carried = 0;
  double too_much = channel_load_bound(experiment.network, experiment.destinations());
  std::vector<LoadPoint> points;
  for (int i = 0; i < kHalvings; ++i) {
    points.push_back(measure_at(experiment, (carried + too_much) / 2, totals));
    if (on_point) on_point(points.back());
    (points.back().result.saturated ? too_much : carried) = points.back().load;
  }
  std::ranges::sort(points, {}, &LoadPoint::load);
  return points;
}

}  // namespace wormfold
