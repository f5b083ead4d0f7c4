#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <functional>

#include "parts.hpp"

namespace wormfold::benchmark {
namespace {

constexpr double kTargetRatio = 5;

struct SpeedPoint {
  int side;
  double load;
  /// Enough to keep BookSim busy for some seconds, so that neither start-up counts for much.
  Cycles cycles;
};

constexpr SpeedPoint kLoadedMesh{8, 0.30, 20'000};
constexpr auto kPoints = std::to_array<SpeedPoint>({{8, 0.005, 400'000},
                                                    {8, 0.05, 100'000},
                                                    kLoadedMesh,
                                                    {16, 0.005, 60'000},
                                                    {16, 0.025, 20'000},
                                                    {16, 0.15, 6'000},
                                                    {32, 0.005, 10'000},
                                                    {32, 0.0125, 6'000},
                                                    {32, 0.075, 2'000}});

double millions_a_second(std::size_t nodes, const Figures& figures) {
  return static_cast<double>(nodes * figures.cycles) / figures.user_seconds * 1e-6;
}

Point point_of(const SpeedPoint& speed) {
  return {.topology = Topology::mesh({speed.side, speed.side}),
          .load = speed.load,
          .period = speed.cycles / 2,
          .drains = false};
}

/// Prints one row, and returns whether Wormfold ran fast enough beside BookSim at `point`.
bool race(const Programs& programs, const Point& point, int repeats, std::string_view name,
          const std::function<Figures()>& wormfold) {
  const std::size_t nodes = point.topology.size();
  double theirs = 0;
  double ours = 0;
  // In turns, so that a busy spell of the machine slows both.
  for (int i = 0; i < repeats; ++i) {
    theirs = std::max(theirs, millions_a_second(nodes, programs.booksim(point)));
    ours = std::max(ours, millions_a_second(nodes, wormfold()));
  }
  const bool met = ours >= kTargetRatio * theirs;
  fmt::print("{:<12}{:<22}{:>10.2f}{:>10.2f}{:>8.1f}{}\n", point.topology.name(), name, theirs,
             ours, ours / theirs, met ? "" : "  missed");
  return met;
}

}  // namespace

int compare_speed(const Programs& programs, int repeats) {
  fmt::print("Million router-cycles a second of user CPU time, best of {}\n", repeats);
  fmt::print("{:<12}{:<22}{:>10}{:>10}{:>8}\n", "topology", "work", "BookSim", "Wormfold", "ratio");
  int misses = 0;
  for (const SpeedPoint& speed : kPoints) {
    const Point point = point_of(speed);
    const auto traffic = [&] { return programs.wormfold(point); };
    if (!race(programs, point, repeats, fmt::format("uniform {}", speed.load), traffic)) ++misses;
  }
  const auto allreduce = [&] {
    return programs.wormfold({"collective", "allreduce", "--topology", "mesh:8x8", "--bytes",
                              "64KiB", "--dtype", "f64", "--algorithm", "offload"});
  };
  if (!race(programs, point_of(kLoadedMesh), repeats, "64 KiB allreduce", allreduce)) ++misses;
  fmt::print(
      "The target is a ratio of {}. The allreduce is offloaded, made and checked; BookSim has no\n"
      "such thing, and runs uniform {} beside it.\n\n",
      kTargetRatio, kLoadedMesh.load);
  return misses;
}

}  // namespace wormfold::benchmark
