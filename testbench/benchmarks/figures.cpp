#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "parts.hpp"
#include "wormfold/channel_load.hpp"
#include "wormfold/errors.hpp"

namespace wormfold::benchmark {
namespace {

constexpr double kHighestCompared = 0.90;
constexpr double kToCarry = 0.95;
constexpr double kHopsTolerance = 0.02;

/// Its latency has reached 3 times the zero-load one, which is 3 cycles a link and 8 more.
bool booksim_saturated(const Figures& figures) {
  return figures.saturated || figures.latency >= 3 * (3 * figures.hops + 8);
}

/// One topology and pattern.
class Comparison {
 public:
  Comparison(const Programs& programs, Point point)
      : programs_{programs}, point_{std::move(point)} {}

  /// BookSim's highest stable load, to within 2%.
  double booksim_saturation(double bound) {
    double carried = 0;
    // On a torus, BookSim breaks ties otherwise, so it may pass Wormfold's bound.
    double too_much = std::min(1.0, 1.5 * bound);
    while (too_much - carried > 0.02 * too_much) {
      point_.load = (carried + too_much) / 2;
      (booksim_saturated(programs_.booksim(point_)) ? too_much : carried) = point_.load;
    }
    return carried;
  }

  Figures theirs(double load) { return programs_.booksim(at(load)); }
  Figures ours(double load) { return programs_.wormfold(at(load)); }

 private:
  const Point& at(double load) {
    point_.load = load;
    return point_;
  }

  const Programs& programs_;
  Point point_;
};

/// Prints one row, and returns whether it met every target.
bool compare(const Programs& programs, const Topology& topology, std::string_view pattern,
             double bound) {
  Comparison comparison{
      programs,
      {.topology = topology, .pattern = std::string{pattern}, .period = 2000, .periods = 6}};
  const double saturation = comparison.booksim_saturation(bound);

  std::vector<std::string_view> missed;
  std::string latencies;
  Figures theirs;
  Figures ours;
  bool always_lower = true;
  for (const double share : {0.1, 0.6, kHighestCompared}) {
    theirs = comparison.theirs(share * saturation);
    ours = comparison.ours(share * saturation);
    latencies += fmt::format("{:>8.1f} /{:>5.1f}", ours.latency, theirs.latency);
    always_lower = always_lower && !ours.saturated && ours.latency < theirs.latency;
  }
  if (std::abs(ours.hops - theirs.hops) > kHopsTolerance * theirs.hops) missed.emplace_back("hops");
  if (!always_lower) missed.emplace_back("latency");
  const bool carried = !comparison.ours(kToCarry * saturation).saturated;
  if (!carried) missed.emplace_back("load");

  fmt::print("{:<13}{:<10}{:>6.2f} /{:>5.2f}{:>12.3f}{}{:>9}{}{}\n", topology.name(), pattern,
             ours.hops, theirs.hops, saturation, latencies, carried ? "yes" : "no",
             missed.empty() ? "" : "  missed: ", fmt::join(missed, ", "));
  return missed.empty();
}

std::optional<double> bound_if_it_fits(const Topology& topology, Pattern pattern) {
  try {
    return channel_load_bound({.topology = topology}, {topology, pattern});
  } catch (const BadInput&) {
    return std::nullopt;
  }
}

}  // namespace

int compare_figures(const Programs& programs, const std::vector<Topology>& topologies) {
  fmt::print(
      "Wormfold / BookSim: mean links, and mean latency in cycles at shares of BookSim's\n"
      "saturation load, which is in flits per node per cycle\n");
  fmt::print("{:<13}{:<10}{:>13}{:>12}{:>15}{:>15}{:>15}{:>9}\n", "topology", "pattern", "hops",
             "saturation", "at 10%", "at 60%", "at 90%", "95% ok");
  int misses = 0;
  for (const Topology& topology : topologies) {
    for (const auto& [pattern, name] : hw::names<Pattern>) {
      const auto bound = bound_if_it_fits(topology, pattern);
      if (pattern == Pattern::hotspot || !bound) continue;
      misses += compare(programs, topology, name, *bound) ? 0 : 1;
    }
  }
  fmt::print("The targets: hops agree, latency is lower, and 95% of that load is carried.\n\n");
  return misses;
}

}  // namespace wormfold::benchmark
