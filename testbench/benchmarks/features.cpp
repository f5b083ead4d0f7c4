#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "parts.hpp"

namespace wormfold::benchmark {
namespace {

/// For ten times the work. Caches make large networks dearer for each node.
constexpr double kMostGrowth = 30;

struct Feature {
  std::string name;
  /// With {} for the size.
  std::string command;
  std::string small;
  std::string large;
  double most_seconds = HUGE_VAL;
  double most_mebibytes = HUGE_VAL;
};

void add_scaling(std::vector<Feature>& all) {
  const std::string allreduce = "wormfold collective allreduce --algorithm offload";
  all.insert(
      all.end(),
      {{"start-up, nodes", "wormfold collective barrier --topology {}", "mesh:2x1", "mesh:4x4",
        0.05},
       {"idle cycles", "wormfold collective barrier --skew {}", "1000000", "10000000", 0.05},
       {"1 KiB allreduce, nodes", allreduce + " --bytes 1KiB --topology {}", "mesh:20x20",
        "mesh:64x64", 10, 1024},
       {"tree planning, nodes", "wormfold collective barrier --algorithm offload --topology {}",
        "torus:20x20", "torus:63x63"},
       {"auto, nodes", "wormfold collective broadcast --count 50 --topology {}", "mesh:13x13",
        "mesh:41x41"},
       {"embedding, nodes", "wormfold collective shift --placement ring --topology {}",
        "mesh:12x12", "mesh:38x38"},
       {"stress, runs", "wormfold stress --seed 77 --runs {}", "5", "50"},
       {"sweep, runs", "wormfold sweep {}.toml --out runs.csv", "small", "large"}});
}

void add_collectives(std::vector<Feature>& all) {
  const auto add = [&](const std::string& name, const std::string& options, int count) {
    all.push_back({name + ", count",
                   "wormfold collective " + options + " --topology mesh:7x6 --count {}",
                   std::to_string(count), std::to_string(10 * count)});
  };
  for (const std::string path : {"offload", "software"}) {
    const auto add_one = [&](const std::string& name, int count) {
      add(fmt::format("{} {}", name, path), fmt::format("{} --algorithm {}", name, path), count);
    };
    for (const auto* name : {"broadcast", "reduce", "allreduce", "scan", "exscan"})
      add_one(name, 1500);
    for (const auto* name : {"allgather", "reduce-scatter"}) add_one(name, 35);
    if (path == "offload") continue;
    for (const auto* name : {"scatter", "gather", "shift"}) add_one(name, 500);
    add_one("alltoall", 35);
  }
  for (const std::string options :
       {"--dtype i8", "--dtype u32 --op prod", "--dtype f16", "--dtype bf16", "--dtype f32",
        "--op prod", "--dtype f32 --op maxloc", "--reproducible", "--link-error-rate 0.001",
        "--output out.csv", "--trace out.json", "--report out.html", "--wave out.fst"}) {
    add("allreduce " + options, "allreduce --algorithm offload " + options, 1500);
  }
  for (const std::string name : {"simple-multicast", "push-pull"}) {
    add("broadcast " + name, "broadcast --drop-rate 0.05 --algorithm " + name, 1500);
  }
}

void add_traffic(std::vector<Feature>& all) {
  for (const std::string options :
       {"--routing dor", "--routing o1turn", "--routing valiant", "--routing adaptive",
        "--switching cut-through", "--switching store-and-forward", "--link-error-rate 0.001",
        "--counters", "--trace out.json"}) {
    all.push_back(
        {"traffic " + options + ", cycles",
         "wormfold traffic --topology mesh:7x6 --load 0.12 --warmup 0 --cycles {} " + options,
         "2000", "20000"});
  }
}

void add_programs(std::vector<Feature>& all) {
  const auto add = [&](const std::string& name, const std::string& topology,
                       const std::string& work, const std::string& small,
                       const std::string& large) {
    all.push_back({"API " + name, fmt::format("api {} {}", topology, work), small, large});
    all.push_back({"MPI " + name,
                   fmt::format("wormfold mpirun --quiet --algorithm offload --topology {} mpi {}",
                               topology, work),
                   small, large});
  };
  add("start-up, nodes", "{}", "allreduce 0 1", "mesh:10x10", "mesh:40x25");
  add("allreduce, count", "mesh:8x8", "allreduce 1 {}", "8192", "81920");
  add("allreduce, calls", "mesh:7x6", "allreduce {} 1", "100", "1000");
  add("messages, count", "mesh:7x6", "shift 1 {}", "1500", "15000");
  add("messages, calls", "mesh:7x6", "shift {} 1", "100", "1000");
}

Usage best_of(const Programs& programs, const Feature& feature, const std::string& size,
              int repeats) {
  const auto sweep = [](int seeds) {
    return fmt::format("command = 'traffic'\ncycles = 2000\nseeds = {}\n", seeds);
  };
  const auto command = command_of(fmt::format(fmt::runtime(feature.command), size));
  std::vector<Usage> runs(repeats);
  for (Usage& run : runs) {
    run = programs.measure(command, {{"small.toml", sweep(10)}, {"large.toml", sweep(100)}});
  }
  return std::ranges::min(runs, {}, &Usage::wall_seconds);
}

}  // namespace

int time_features(const Programs& programs, int repeats, std::string_view filter) {
  std::vector<Feature> features;
  for (const auto add : {add_scaling, add_collectives, add_traffic, add_programs}) add(features);

  fmt::print("Wall time and peak memory at one size and at ten times it, best of {}\n", repeats);
  fmt::print("{:<46}{:>12}{:>8}{:>8}{:>8}{:>7}{:>7}\n", "feature, and what grows", "larger size",
             "ms", "ms", "growth", "MiB", "MiB");
  int misses = 0;
  for (const Feature& feature : features) {
    if (feature.name.find(filter) == std::string::npos) continue;
    // The extra run may have to compile the RTL.
    const Usage small = best_of(programs, feature, feature.small, repeats + 1);
    const Usage large = best_of(programs, feature, feature.large, repeats);
    const double growth = large.wall_seconds / small.wall_seconds;
    const bool met = growth <= kMostGrowth && large.wall_seconds <= feature.most_seconds &&
                     large.peak_mebibytes <= feature.most_mebibytes;
    misses += met ? 0 : 1;
    fmt::print("{:<46}{:>12}{:>8.0f}{:>8.0f}{:>8.1f}{:>7.0f}{:>7.0f}{}\n", feature.name,
               feature.large, small.wall_seconds * 1e3, large.wall_seconds * 1e3, growth,
               small.peak_mebibytes, large.peak_mebibytes, met ? "" : "  missed");
  }
  fmt::print(
      "The targets: growth of at most {}; 50 ms for start-up and idle cycles; 10 s and 1 GiB for\n"
      "4,096 nodes.\n\n",
      kMostGrowth);
  return misses;
}

}  // namespace wormfold::benchmark
