// Cycle counts are exact, so these limits hold on any machine.
#include <algorithm>
#include <numeric>

#include "offload/rig.hpp"

using namespace wormfold;
using enum Collective;

namespace {

constexpr std::size_t kStreamBytes = 64 << 10;
constexpr Cycles kStreamLimit = 8600;

/// 16 nodes of 64, few of them neighbors, in no useful order.
std::vector<NodeId> scattered_nodes() {
  std::vector<NodeId> nodes;
  for (std::size_t rank = 0; rank < 16; ++rank) nodes.push_back(node_at(rank * 27 % 64));
  return nodes;
}

/// `call`, sized so that 64 KiB pass each link of its tree or chain.
CollectiveExperiment streaming(std::string_view topology, const Call& call,
                               bool scattered = false) {
  auto experiment = offloaded(topology, call);
  if (scattered) experiment.run.nodes = scattered_nodes();
  const bool has_blocks = call.collective == allgather || call.collective == reduce_scatter;
  experiment.call.count =
      kStreamBytes / call.element_size() / (has_blocks ? experiment.ranks() : 1);
  return experiment;
}

Cycles rows_allreduce(int rows) {
  Simulation simulation{network_of("mesh:8x8"), offload_only()};
  Cycles longest = 0;
  simulation.run([&](Rank& rank) {
    std::vector<int> members(8);
    std::iota(members.begin(), members.end(), rank.id() / 8 * 8);
    Communicator row = rank.world().create(members);
    row.barrier();
    simulation.align();
    if (rank.id() >= 8 * rows) return;
    std::vector<double> data(kStreamBytes / sizeof(double), rank.id());
    const Cycles start = rank.now();
    row.allreduce(data, Op::sum);
    longest = std::max(longest, rank.now() - start);
  });
  return longest;
}

}  // namespace

TEST_CASE("short offloaded calls on 64 nodes meet their latency limits") {
  CHECK(measure(offloaded("mesh:8x8", {barrier})).cycles <= 80);
  CHECK(measure(offloaded("mesh:8x8", {allreduce, DataType::i64, Op::sum, {}, 1})).cycles <= 100);
  CHECK(measure(offloaded("mesh:8x8", {allreduce, DataType::f64, Op::sum, {}, 1})).cycles <= 160);
}

TEST_CASE("a long allreduce crosses each tree link once each way at the host port's rate") {
  const auto result = measure(
      streaming(GENERATE("mesh:8x8", "torus:8x8", "hypercube:6"), {allreduce, DataType::f64}));
  CHECK(result.cycles <= kStreamLimit);
  CHECK(result.link_flits == 2 * 63 * (1 + kStreamBytes / 8));
}

TEST_CASE("each collective streams at the host port's rate in a scattered group") {
  const Call call = GENERATE(Call{broadcast}, Call{reduce, DataType::f16, Op::prod},
                             Call{allgather}, Call{reduce_scatter, DataType::f32, Op::maxloc});
  CHECK(measure(streaming("mesh:8x8", call, true)).cycles <= kStreamLimit);
}

TEST_CASE("a long scan streams along all nodes of a mesh") {
  CHECK(measure(streaming("mesh:8x8", {scan, DataType::f64})).cycles <= 9200);
}

TEST_CASE("the rows of a mesh do not slow each other") {
  CHECK(100 * rows_allreduce(8) <= 105 * rows_allreduce(1));
}

TEST_CASE("slow links are made up for by striping over disjoint trees") {
  auto experiment = streaming("hypercube:6", {broadcast});
  experiment.network.link_cycles_per_flit = 4;
  CHECK(measure(experiment).cycles <= 17'000);
}

TEST_CASE("every type and operator streams at the host port's rate", "[.long]") {
  const auto [topology, scattered] = GENERATE(table<std::string, bool>(
      {{"mesh:8x8", false}, {"torus:8x8", false}, {"hypercube:6", false}, {"mesh:8x8", true}}));
  Cycles longest = 0;
  for (const Collective collective : {broadcast, reduce, allreduce, allgather, reduce_scatter}) {
    for (const Call& call : every_reduction(collective)) {
      if (!call.reduces() && call.op != Op::sum) continue;
      const Cycles cycles = measure(streaming(topology, call, scattered)).cycles;
      CAPTURE(name_of(collective), name_of(call.type), name_of(call.op));
      CHECK(cycles <= kStreamLimit);
      longest = std::max(longest, cycles);
    }
  }
  WARN(topology << (scattered ? ", scattered" : "") << ": at most " << longest << " cycles");
}
