// The targets for software's speed, and the cost model against the RTL.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "support/catch.hpp"
#include "wormfold/comparison.hpp"
#include "wormfold/names.hpp"
#include "wormfold/random.hpp"

namespace wormfold::testing {
namespace {

using enum Collective;

CollectiveExperiment call_on(std::string_view topology, Collective collective, std::size_t bytes) {
  return {.network = {.topology = Topology::parse(topology)},
          .call = {.collective = collective, .type = DataType::i64, .count = bytes / 8}};
}

Comparison compared(const CollectiveExperiment& experiment, const ComparisonOptions& options = {}) {
  Totals totals;
  return compare(experiment, options, totals);
}

double error_of_formula(const Contender& one) {
  const double formula = one.estimate.value().cycles;
  return std::abs(static_cast<double>(one.cycles) - formula) / std::max(formula, 1.0);
}

/// How much longer `auto` takes than the fastest path.
double loss_of_auto(const Comparison& comparison) {
  const Contender* offload = comparison.find("offload");
  const Cycles software = comparison.best_software()->cycles;
  const Cycles best = offload ? std::min(offload->cycles, software) : software;
  const Cycles taken = comparison.find(comparison.automatic)->cycles;
  return static_cast<double>(taken - best) / static_cast<double>(std::max<Cycles>(best, 1));
}

/// A whole network of 4 to 42 nodes with default costs, and any call on it.
CollectiveExperiment random_call(std::uint64_t seed) {
  Random random{seed, 0};
  const auto between = [&](int low, int high) {
    return low + static_cast<int>(random.below(high - low + 1));
  };
  const std::vector sides{between(2, 7), between(2, 6)};
  const std::array shapes{Topology::mesh(sides), Topology::torus(sides),
                          Topology::hypercube(between(2, 5))};
  const Topology& topology = shapes.at(random.below(shapes.size()));
  const int ranks = static_cast<int>(topology.size());
  Call call{
      .collective = hw::names<Collective>.at(random.below(hw::names<Collective>.size())).first,
      .type = random.below(2) == 0 ? DataType::i64 : DataType::f64};
  // Sizes are even on a logarithmic scale, to 64 KiB for a vector and 4 KiB for a block.
  const bool has_blocks = call.collective >= scatter && call.collective <= reduce_scatter;
  call.count = static_cast<std::size_t>(std::exp2(random.fraction() * (has_blocks ? 9 : 13)));
  call.root = between(0, ranks - 1);
  call.shift = between(1, ranks - 1);
  return {.network = {.topology = topology}, .call = call};
}

void check_random_calls(std::uint64_t first_seed, std::uint64_t calls) {
  double worst_formula = 0;
  double worst_auto = 0;
  for (std::uint64_t seed = first_seed; seed < first_seed + calls; ++seed) {
    const CollectiveExperiment experiment = random_call(seed);
    const Call& call = experiment.call;
    const Comparison comparison = compared(experiment);
    INFO(fmt::format("{} of {} {} on {}, root {}, shift {}", name_of(call.collective), call.count,
                     name_of(call.type), experiment.network.topology.name(), call.root,
                     call.shift));
    for (const Contender& one : comparison.contenders) {
      if (!one.ran() || !one.estimate) continue;
      CAPTURE(one.algorithm, one.cycles, one.estimate->cycles);
      CHECK(one.cycles >= comparison.lower_bound_cycles);
      if (one.estimate->contended) continue;
      CHECK(error_of_formula(one) <= 0.15);
      worst_formula = std::max(worst_formula, error_of_formula(one));
    }
    CAPTURE(comparison.automatic, comparison.best_software()->algorithm);
    CHECK(loss_of_auto(comparison) <= 0.10);
    worst_auto = std::max(worst_auto, loss_of_auto(comparison));
  }
  fmt::print("{} calls: without contention a formula is at most {:.1f}% off; auto loses {:.1f}%\n",
             calls, 100 * worst_formula, 100 * worst_auto);
}

TEST_CASE("software allreduce on hypercube:6 takes 850 cycles for 8 bytes and 29000 for 64 KiB") {
  const auto cycles = [](std::size_t bytes) {
    CollectiveExperiment experiment = call_on("hypercube:6", allreduce, bytes);
    experiment.driver.algorithm = "software";
    Totals totals;
    return measure(experiment, totals).cycles;
  };
  CHECK(cycles(8) <= 850);
  CHECK(cycles(64 << 10) <= 29'000);
}

TEST_CASE("offload is at least 4.2 times as fast as any software for 8 bytes on hypercube:7") {
  CHECK(compared(call_on("hypercube:7", allreduce, 8)).speed_up().value() >= 4.2);
}

TEST_CASE("formulas hold within 15% and auto within 10% on random calls") {
  check_random_calls(0, 40);
}

TEST_CASE("formulas hold within 15% and auto within 10% on many more", "[.long]") {
  check_random_calls(1000, 400);
}

TEST_CASE("formulas hold near the push size and on uneven or scattered or half-duplex groups") {
  const auto error = [](const CollectiveExperiment& experiment, const char* algorithm) {
    return error_of_formula(*compared(experiment, {{algorithm}}).find(algorithm));
  };
  CHECK(error(call_on("hypercube:5", scan, 2328), "recursive-doubling") <= 0.15);
  CHECK(error(call_on("hypercube:4", broadcast, 2912), "disjoint-trees") <= 0.15);
  CHECK(error(call_on("torus:3x3", allreduce, 456), "recursive-doubling") <= 0.15);

  CollectiveExperiment scattered = call_on("mesh:6x6", reduce, 480);
  for (const int node : {14, 24, 25, 21, 8, 10, 34, 29, 7}) {
    scattered.run.nodes.push_back(node_at(node));
  }
  CHECK(error(scattered, "neighbor-tree") <= 0.15);

  CollectiveExperiment half_duplex = call_on("hypercube:4", reduce, 384);
  half_duplex.network.host_full_duplex = false;
  CHECK(error(half_duplex, "offload") <= 0.15);
}

TEST_CASE("offload's formula knows of stripes") {
  for (const char* topology : {"hypercube:4", "torus:4x4", "mesh:4x4"}) {
    CollectiveExperiment experiment = call_on(topology, broadcast, 8 << 10);
    experiment.network.link_cycles_per_flit = 4;
    CAPTURE(topology);
    CHECK(error_of_formula(*compared(experiment, {{"offload"}}).find("offload")) <= 0.02);
  }
}

TEST_CASE("offload's formula knows of a chain that crosses itself") {
  CollectiveExperiment experiment = call_on("mesh:8", scan, 8 << 10);
  for (const int node : {0, 7, 1, 6, 2, 5, 3, 4}) experiment.run.nodes.push_back(node_at(node));
  const Comparison comparison = compared(experiment);
  CHECK(comparison.find("offload")->cycles > 4 * experiment.call.count);
  CHECK(error_of_formula(*comparison.find("offload")) <= 0.15);
  CHECK(loss_of_auto(comparison) <= 0.10);
}

TEST_CASE("a chain that cannot fit is known before the run") {
  CollectiveExperiment experiment = call_on("mesh:32", scan, 8);
  for (int node = 0; node < 16; ++node) {
    experiment.run.nodes.insert(experiment.run.nodes.end(), {node_at(node), node_at(31 - node)});
  }
  const Comparison comparison = compared(experiment);
  CHECK_THAT(comparison.contenders.front().skipped, ContainsSubstring("too few free channels"));
  CHECK(comparison.automatic == comparison.best_software()->algorithm);
}

}  // namespace
}  // namespace wormfold::testing
