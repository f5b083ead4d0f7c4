// The formulas are held against the RTL in tests/algorithms.
#include "wormfold/cost_model.hpp"

#include <cmath>

#include "support/algorithm_cases.hpp"
#include "support/catch.hpp"

using namespace wormfold;
using namespace wormfold::testing;
using enum Collective;

namespace {

Call of_bytes(Collective collective, std::size_t bytes) {
  return {.collective = collective, .count = bytes};
}

std::string chosen(const Choice& choice) {
  return choice.algorithm ? choice.algorithm->name : "offload";
}

}  // namespace

TEST_CASE("Formulas reduce to the textbook's with the parameters that they are given") {
  const CostParameters t{.startup = 1000, .ends = 0, .hop = 10, .flit = 2, .combine = 3};
  const auto cycles = [&](const char* topology, Collective collective, const char* name) {
    const Group group = whole(topology);
    return find_algorithm(collective, name).cost({group, t}, of_bytes(collective, 800)).cycles;
  };
  constexpr double kStep = 1000 + 10 + 100 * 2;
  CHECK(cycles("mesh:9", broadcast, "neighbor-tree") == 8 * kStep);
  CHECK(cycles("mesh:5x5", broadcast, "neighbor-tree") == 8 * kStep);
  CHECK(cycles("hypercube:5", broadcast, "binomial") == 5 * kStep);
  CHECK(cycles("hypercube:5", reduce, "neighbor-tree") == 5 * (kStep + 100 * 3));
  CHECK(cycles("torus:9", allgather, "ring") == 8 * kStep);
  CHECK(cycles("torus:5x5", allgather, "torus") == 8 * 1010 + 24 * 100 * 2);
  CHECK(cycles("hypercube:5", allgather, "recursive-doubling") == 5 * 1010 + 31 * 100 * 2);
}

TEST_CASE("The choice follows the size and the shape") {
  const Group cube = whole("hypercube:6");
  CHECK(chosen(choose_software(cube, of_bytes(allreduce, 8))) == "recursive-doubling");
  CHECK(chosen(choose_software(cube, of_bytes(allreduce, 64 << 10))) == "rabenseifner");
  CHECK(chosen(choose_software(whole("mesh:8x8"), of_bytes(allreduce, 1 << 20))) == "ring");
  CHECK(chosen(choose(cube, of_bytes(allreduce, 8))) == "offload");
  CHECK(chosen(choose(cube, of_bytes(alltoall, 8))) != "offload");

  Call own = of_bytes(allreduce, 1 << 17);
  own.user_op = composition();
  CHECK(chosen(choose(whole("mesh:8x8"), own)) == "rabenseifner");
}

TEST_CASE("Every estimate is finite and all ranks choose alike with counts of their own") {
  std::mt19937 random{3};
  for (const int ranks : {1, 2, 7, 16}) {
    const Group group = groups_of(ranks).front();
    for (const Algorithm* algorithm : built_in_algorithms()) {
      for (const std::size_t bytes : {0, 1, 5000}) {
        const Call call = of_bytes(algorithm->collective, bytes);
        if (!algorithm->why_not(group, call).empty()) continue;
        INFO(algorithm->name << ", " << ranks << " ranks, " << bytes << " bytes");
        const double cycles = algorithm->cost(CostModel{group}, call).cycles;
        CHECK((std::isfinite(cycles) && cycles >= 0));
        const auto calls = with_random_counts(call, ranks, random);
        CHECK(chosen(choose(group, calls.front())) == chosen(choose(group, calls.back())));
      }
    }
  }
}

TEST_CASE("The lower bound is a start-up and the longest way or the busiest port or cut") {
  const Group mesh = whole("mesh:8x8");
  CHECK(lower_bound_cycles(mesh, {}) == 100 + 14);
  CHECK(lower_bound_cycles(mesh, of_bytes(allreduce, 800)) == 100 + 14 + 100);
  CHECK(lower_bound_cycles(mesh, {.collective = broadcast, .count = 800, .root = 27}) == 208);
  CHECK(lower_bound_cycles(mesh, of_bytes(allgather, 80)) == 100 + 1 + 63 * 10);
  CHECK(lower_bound_cycles(mesh, of_bytes(alltoall, 80)) == 100 + 1 + 32 * 32 * 10 / 8);
  CHECK(lower_bound_cycles(whole("hypercube:6"), of_bytes(alltoall, 80)) == 100 + 1 + 63 * 10);
  CHECK(lower_bound_cycles(mesh, of_bytes(allreduce, 0)) == 0);
  CHECK(lower_bound_cycles(whole("mesh:1"), of_bytes(allreduce, 8)) == 0);

  const Group half_duplex{{.network = {.host_full_duplex = false}}};
  CHECK(lower_bound_cycles(half_duplex, of_bytes(allreduce, 800)) == 100 + 1 + 200);

  // The near block arrives while the far one travels: the run takes 377 cycles.
  const Group spread{{.network = {.topology = Topology::mesh({256})}},
                     {node_at(0), node_at(1), node_at(255)}};
  CHECK(lower_bound_cycles(spread, of_bytes(gather, 128)) == 100 + 255 + 16);
}
