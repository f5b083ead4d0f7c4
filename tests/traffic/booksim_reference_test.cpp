// Against figures measured with BookSim 2 (Jiang et al., ISPASS 2013) at commit 28f4329: 4 VCs of 4
// flits, 4-flit packets, dimension-order routing and its shortest pipeline.
// testbench/benchmarks/ makes the same comparison with a BookSim binary.
#include "networks.hpp"
#include "support/catch.hpp"

namespace wormfold::test {
namespace {

struct Reference {
  const char* topology;
  Pattern pattern;
  /// The highest load with less than 3 times the zero-load latency, and the mean latency there.
  double saturation;
  double saturation_latency;
  /// The highest measured load up to 90% of it, and the mean latency and links there.
  double load;
  double latency;
  double hops;
  /// One over the load on the busiest link, with ties half-way round a ring split evenly.
  double bound;
};

using enum Pattern;
constexpr auto kReferences = std::to_array<Reference>({
    {"mesh:8x8", uniform, 0.39, 64.77, 0.275, 32.73, 5.251, 0.500},
    {"mesh:8x8", transpose, 0.14, 44.91, 0.107, 27.50, 5.262, 0.143},
    {"mesh:8x8", bitcomp, 0.225, 85.08, 0.188, 45.24, 7.959, 0.250},
    {"mesh:8x8", bitrev, 0.14, 51.36, 0.107, 28.65, 5.221, 0.143},
    {"mesh:8x8", shuffle, 0.225, 55.74, 0.188, 26.60, 4.023, 0.250},
    {"mesh:8x8", tornado, 0.255, 72.19, 0.183, 38.41, 7.496, 0.333},
    {"mesh:8x8", neighbor, 0.96, 54.16, 0.75, 23.55, 3.496, 1.000},
    {"torus:8x8", uniform, 0.51, 39.99, 0.425, 30.13, 3.994, 1.000},
    {"torus:8x8", transpose, 0.25, 47.27, 0.214, 28.97, 4.014, 0.286},
    {"torus:8x8", bitcomp, 0.4, 50.44, 0.275, 25.01, 4.001, 0.500},
    {"torus:8x8", bitrev, 0.21, 43.05, 0.185, 29.48, 3.997, 0.286},
    {"torus:8x8", shuffle, 0.235, 45.42, 0.157, 23.38, 4.054, 0.286},
    {"torus:8x8", tornado, 0.195, 50.19, 0.1, 30.21, 6.000, 0.333},
    {"torus:8x8", neighbor, 0.94, 38.75, 0.75, 19.99, 2.000, 1.000},
    {"hypercube:6", uniform, 0.82, 49.12, 0.55, 25.04, 3.001, 1.000},
    {"hypercube:6", transpose, 0.21, 49.97, 0.188, 28.06, 2.990, 0.250},
    {"hypercube:6", bitcomp, 0.97, 73.56, 0.75, 31.86, 6.000, 1.000},
    {"hypercube:6", bitrev, 0.23, 40.62, 0.188, 21.60, 3.000, 0.250},
    {"hypercube:6", shuffle, 0.95, 45.36, 0.75, 22.02, 3.002, 1.000},
    {"hypercube:6", tornado, 0.91, 22.97, 0.75, 12.44, 0.000, 1.000},
    {"hypercube:6", neighbor, 0.97, 73.56, 0.75, 31.86, 6.000, 1.000},
});

}  // namespace

TEST_CASE("the latency of an idle mesh is under half of BookSim's 23.75 cycles") {
  const auto result = run({.network = routed("mesh:8x8"), .load = 0.005, .cycles = 100'000});
  CHECK(result.latency.mean() < 11.8);
}

TEST_CASE("hops agree with BookSim's and latency is lower") {
  for (const Reference& booksim : kReferences) {
    CAPTURE(booksim.topology, name_of(booksim.pattern));
    const auto result = run({.network = routed(booksim.topology),
                             .pattern = booksim.pattern,
                             .load = booksim.load,
                             .cycles = 4000});
    CHECK_FALSE(result.saturated);
    CHECK(result.hops.value_or(-1) == Approx(booksim.hops).epsilon(0.02));
    CHECK(result.latency.mean() < booksim.latency);
    CHECK(result.load_bound == Approx(booksim.bound).margin(0.0005));
  }
}

TEST_CASE("BookSim's saturation load is carried at a lower latency") {
  for (const Reference& booksim : kReferences) {
    CAPTURE(booksim.topology, name_of(booksim.pattern));
    const auto result = run({.network = routed(booksim.topology),
                             .pattern = booksim.pattern,
                             .load = booksim.saturation,
                             .warmup = 2000,
                             .cycles = 14'000});
    CHECK_FALSE(result.saturated);
    CHECK(result.accepted_load == Approx(booksim.saturation).epsilon(0.02));
    CHECK(result.latency.mean() < booksim.saturation_latency);
  }
}

TEST_CASE("a mesh carries uniform traffic at 0.45") {
  const auto [seed, latency] =
      GENERATE(table<std::uint64_t, double>({{1, 59.73}, {2, 73.34}, {3, 48.55}}));
  TrafficExperiment experiment{
      .network = routed("mesh:8x8"), .load = 0.45, .warmup = 2000, .cycles = 14'000};
  experiment.network.seed = seed;
  const auto result = run(experiment);
  CHECK_FALSE(result.saturated);
  CHECK(result.accepted_load == Approx(0.45).epsilon(0.02));
  CHECK(result.latency.mean() == Approx(latency).margin(0.005));
}

}  // namespace wormfold::test
