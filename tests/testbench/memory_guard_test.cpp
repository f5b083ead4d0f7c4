#include <unistd.h>

#include "support/catch.hpp"
#include "wormfold/collective_experiment.hpp"
#include "wormfold/errors.hpp"

namespace wormfold::testing {
namespace {

/// A reduce-scatter whose inputs take this part of the machine's memory.
CollectiveExperiment filling(double part, const char* algorithm, bool reproducible) {
  constexpr double kBlocks = 256 * 256;
  const auto memory = static_cast<double>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  return {.network = {.topology = Topology::mesh({16, 16})},
          .driver = {.algorithm = algorithm, .reproducible = reproducible},
          .call = {.collective = Collective::reduce_scatter,
                   .type = DataType::f64,
                   .count = static_cast<std::size_t>(part * memory / kBlocks / sizeof(double))}};
}

TEST_CASE("the memory guard counts what software and reproducible sums add") {
  CHECK_NOTHROW(filling(1.0 / 5, "offload", true).validate());
  CHECK_THROWS_AS(filling(1.0 / 6, "software", false).validate(), BadInput);
  CHECK_NOTHROW(filling(1.0 / 9, "software", false).validate());
  CHECK_THROWS_AS(filling(1.0 / 9, "software", true).validate(), BadInput);
  CHECK_THROWS_AS(filling(1.0 / 9, "auto", true).validate(), BadInput);
}

TEST_CASE("the memory guard counts the limbs that the given values need") {
  CollectiveExperiment sum{
      .network = {.topology = Topology::mesh({2})},
      .driver = {.algorithm = "offload", .reproducible = true},
      .call = {.collective = Collective::allreduce, .type = DataType::f64, .count = 1}};
  for (const double value : {0x1p-500, 0x1p+499}) {
    const auto bytes = std::as_bytes(std::span{&value, 1});
    sum.inputs.emplace_back(bytes.begin(), bytes.end());
  }
  // Two inputs and two outputs, the checker's copies, and 20 limbs of 50 bits for each.
  CHECK(sum.memory_needed() == 4 * sizeof(double) * (2 + 20));
}

}  // namespace
}  // namespace wormfold::testing
