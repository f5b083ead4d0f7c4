// The software algorithms on the RTL network. The driver's checker verifies every run.
#include <algorithm>

#include "support/algorithm_cases.hpp"
#include "support/catch.hpp"
#include "wormfold/comparison.hpp"
#include "wormfold/names.hpp"
#include "wormfold/random_data.hpp"
#include "wormfold/replay.hpp"

namespace wormfold::testing {
namespace {

using enum Collective;

/// Runs each rank's call in place, and compares the outputs with a replay in memory.
void run_in_place(Rank& rank, const Algorithm& algorithm, const Group& group,
                  const std::vector<Call>& calls) {
  const auto input_of = [&](int id) { return random_input(calls[id], id, group.size(), 7); };
  const Call& call = calls[rank.id()];
  std::vector<std::byte> buffer = input_of(rank.id());
  const std::size_t input_bytes = buffer.size();
  const std::size_t output_bytes = call.output_bytes(rank.id(), group.size());
  buffer.resize(std::max(input_bytes, output_bytes));
  rank.world().run(call, std::span{buffer}.first(input_bytes),
                   std::span{buffer}.first(output_bytes), {algorithm.name});
  if (rank.id() != call.root) return;

  RankData inputs;
  for (int id = 0; id < group.size(); ++id) inputs.push_back(input_of(id));
  const std::vector<std::span<const std::byte>> views(inputs.begin(), inputs.end());
  buffer.resize(output_bytes);
  INFO(name_of(call.collective) << " by " << algorithm.name << ", " << group.size() << " ranks on "
                                << group.topology().name());
  CHECK(buffer == replay(algorithm, group, calls, views)[call.root]);
}

/// Every algorithm, one after another with no reset between.
void run_all(const Group& group, std::optional<std::size_t> count = {}) {
  std::mt19937 random(group.size());
  std::vector<std::pair<const Algorithm*, std::vector<Call>>> jobs;
  for (const Algorithm* algorithm : built_in_algorithms()) {
    const int root = static_cast<int>(random() % group.size());
    const Call plain{.collective = algorithm->collective,
                     .type = DataType::f32,
                     .count = count.value_or(telling_count(algorithm->collective, group.size())),
                     .root = root,
                     .shift = root};
    Call own = plain;
    if (own.reduces()) own.user_op = composition();
    for (auto& calls :
         {std::vector(group.size(), plain), with_random_counts(own, group.size(), random)}) {
      if (algorithm->why_not(group, calls[0]).empty()) jobs.emplace_back(algorithm, calls);
    }
  }
  Simulation simulation{group.machine().network, {}, {.nodes = group.nodes()}};
  simulation.run([&](Rank& rank) {
    for (const auto& [algorithm, calls] : jobs) run_in_place(rank, *algorithm, group, calls);
  });
}

Comparison compare_on(std::string_view topology, const Call& call,
                      const ComparisonOptions& options = {}) {
  Totals totals;
  return compare({.network = {.topology = Topology::parse(topology)}, .call = call}, options,
                 totals);
}

Call of_bytes(Collective collective, std::size_t bytes, int root = 0) {
  return {.collective = collective, .type = DataType::i64, .count = bytes / 8, .root = root};
}

TEST_CASE("every software algorithm verifies on the RTL with short and long messages") {
  for (const int ranks : {1, 4, 7}) {
    for (const Group& group : groups_of(ranks)) run_all(group);
  }
  run_all(groups_of(4).back(), 1500);
  run_all(groups_of(3).front(), 1500);
}

TEST_CASE("every software algorithm verifies on the RTL at 1 to 17 and 28 and 64 ranks",
          "[.long]") {
  for (const int ranks : rank_counts()) {
    for (const Group& group : groups_of(ranks)) run_all(group);
  }
}

TEST_CASE("software allreduce on hypercube:6 meets its targets") {
  const ComparisonOptions chosen{.prune = 1};
  CHECK(compare_on("hypercube:6", of_bytes(allreduce, 8), chosen).best_software()->cycles <= 850);
  const auto large = compare_on("hypercube:6", of_bytes(allreduce, 64 << 10), {{"rabenseifner"}});
  CHECK(large.best_software()->cycles <= 29'000);
}

TEST_CASE("offload is at least 4.2 times as fast as any software for 8 bytes on hypercube:7") {
  CHECK(compare_on("hypercube:7", of_bytes(allreduce, 8)).speed_up().value() >= 4.2);
}

TEST_CASE("without contention every algorithm is within 15% of its formula and above the bound") {
  for (const auto* topology : {"hypercube:3", "mesh:3x2"}) {
    for (const auto& entry : hw::names<Collective>) {
      for (const std::size_t bytes : {8, 3000}) {
        const Comparison comparison = compare_on(topology, of_bytes(entry.first, bytes));
        for (const Contender& one : comparison.contenders) {
          if (!one.ran()) continue;
          INFO(entry.second << " of " << bytes << " by " << one.algorithm << " on " << topology);
          const auto cycles = static_cast<double>(one.cycles);
          CHECK(one.cycles >= comparison.lower_bound_cycles);
          if (one.estimate->contended) continue;
          CHECK(std::abs(cycles - one.estimate->cycles) <= 0.15 * one.estimate->cycles);
        }
        INFO(entry.second << " of " << bytes << " by " << comparison.automatic << " on "
                          << topology);
        const Contender* offload = comparison.find("offload");
        const Cycles software = comparison.best_software()->cycles;
        const Cycles best = offload ? std::min(offload->cycles, software) : software;
        CHECK(10 * comparison.find(comparison.automatic)->cycles <= 11 * best);
      }
    }
  }
}

}  // namespace
}  // namespace wormfold::testing
