#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "parts.hpp"

namespace wormfold::benchmark {
namespace {

constexpr double kTargetRatio = 3;

struct SpeedPoint {
  int side;
  double load;
  /// Enough to keep BookSim busy for some seconds, so that neither start-up counts for much.
  Cycles cycles;
};

constexpr auto kPoints = std::to_array<SpeedPoint>({{8, 0.005, 400'000},
                                                    {8, 0.05, 100'000},
                                                    {8, 0.30, 20'000},
                                                    {16, 0.005, 60'000},
                                                    {16, 0.025, 20'000},
                                                    {16, 0.15, 6'000},
                                                    {32, 0.005, 10'000},
                                                    {32, 0.0125, 6'000},
                                                    {32, 0.075, 2'000}});

double millions_a_second(std::size_t nodes, const Figures& figures) {
  return static_cast<double>(nodes * figures.cycles) / figures.user_seconds * 1e-6;
}

}  // namespace

int compare_speed(const Programs& programs, int repeats) {
  fmt::print("Million router-cycles a second of user CPU time, uniform traffic, best of {}\n",
             repeats);
  fmt::print("{:<12}{:>8}{:>9}{:>10}{:>10}{:>8}\n", "topology", "load", "cycles", "BookSim",
             "Wormfold", "ratio");
  int misses = 0;
  for (const auto [side, load, cycles] : kPoints) {
    const Point point{.topology = Topology::mesh({side, side}),
                      .load = load,
                      .period = cycles / 2,
                      .drains = false};
    const std::size_t nodes = point.topology.size();
    double theirs = 0;
    double ours = 0;
    // In turns, so that a busy spell of the machine slows both.
    for (int i = 0; i < repeats; ++i) {
      theirs = std::max(theirs, millions_a_second(nodes, programs.booksim(point)));
      ours = std::max(ours, millions_a_second(nodes, programs.wormfold(point)));
    }
    const bool missed = ours < kTargetRatio * theirs;
    misses += missed ? 1 : 0;
    fmt::print("{:<12}{:>8}{:>9}{:>10.2f}{:>10.2f}{:>8.1f}{}\n", point.topology.name(), load,
               cycles, theirs, ours, ours / theirs, missed ? "  missed" : "");
  }
  fmt::print("The target is a ratio of {}.\n\n", kTargetRatio);
  return misses;
}

void time_offload(const Programs& programs, int repeats) {
  const auto topology = Topology::mesh({8, 8});
  std::vector<Figures> runs(repeats);
  for (Figures& run : runs) {
    run = programs.wormfold({"collective", "allreduce", "--topology", topology.name(), "--bytes",
                             "64KiB", "--dtype", "f64", "--algorithm", "offload"});
  }
  const Figures best = std::ranges::min(runs, {}, &Figures::user_seconds);
  fmt::print(
      "Offloaded f64 allreduce of 64 KiB on {}, with its data made and checked, best of {}\n"
      "{} cycles in {:.2f} s of user CPU time: {:.2f} million node-cycles a second\n\n",
      topology.name(), repeats, best.cycles, best.user_seconds,
      millions_a_second(topology.size(), best));
}

}  // namespace wormfold::benchmark
