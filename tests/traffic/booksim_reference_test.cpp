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
  /// The highest load with less than 3 times the zero-load latency.
  double saturation;
  /// The highest measured load up to 90% of that, and the mean latency and links there.
  double load;
  double latency;
  double hops;
  /// One over the load on the busiest link, with ties half-way round a ring split evenly.
  double bound;
};

using enum Pattern;
constexpr auto kReferences = std::to_array<Reference>({
    {"mesh:8x8", uniform, 0.39, 0.275, 32.73, 5.251, 0.500},
    {"mesh:8x8", transpose, 0.14, 0.107, 27.50, 5.262, 0.143},
    {"mesh:8x8", bitcomp, 0.225, 0.188, 45.24, 7.959, 0.250},
    {"mesh:8x8", bitrev, 0.14, 0.107, 28.65, 5.221, 0.143},
    {"mesh:8x8", shuffle, 0.225, 0.188, 26.60, 4.023, 0.250},
    {"mesh:8x8", tornado, 0.255, 0.183, 38.41, 7.496, 0.333},
    {"mesh:8x8", neighbor, 0.96, 0.75, 23.55, 3.496, 1.000},
    {"torus:8x8", uniform, 0.51, 0.425, 30.13, 3.994, 1.000},
    {"torus:8x8", transpose, 0.25, 0.214, 28.97, 4.014, 0.286},
    {"torus:8x8", bitcomp, 0.4, 0.275, 25.01, 4.001, 0.500},
    {"torus:8x8", bitrev, 0.21, 0.185, 29.48, 3.997, 0.286},
    {"torus:8x8", shuffle, 0.235, 0.157, 23.38, 4.054, 0.286},
    {"torus:8x8", tornado, 0.195, 0.1, 30.21, 6.000, 0.333},
    {"torus:8x8", neighbor, 0.94, 0.75, 19.99, 2.000, 1.000},
    {"hypercube:6", uniform, 0.82, 0.55, 25.04, 3.001, 1.000},
    {"hypercube:6", transpose, 0.21, 0.188, 28.06, 2.990, 0.250},
    {"hypercube:6", bitcomp, 0.97, 0.75, 31.86, 6.000, 1.000},
    {"hypercube:6", bitrev, 0.23, 0.188, 21.60, 3.000, 0.250},
    {"hypercube:6", shuffle, 0.95, 0.75, 22.02, 3.002, 1.000},
    {"hypercube:6", tornado, 0.91, 0.75, 12.44, 0.000, 1.000},
    {"hypercube:6", neighbor, 0.97, 0.75, 31.86, 6.000, 1.000},
});

}  // namespace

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

TEST_CASE("95% of BookSim's saturation load is carried") {
  for (const Reference& booksim : kReferences) {
    CAPTURE(booksim.topology, name_of(booksim.pattern));
    const double load = 0.95 * booksim.saturation;
    const auto result =
        run({.network = routed(booksim.topology), .pattern = booksim.pattern, .load = load});
    CHECK_FALSE(result.saturated);
    CHECK(result.accepted_load == Approx(load).epsilon(0.02));
  }
}

}  // namespace wormfold::test
