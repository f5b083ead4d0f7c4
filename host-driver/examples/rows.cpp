// Each row of a mesh sums its ranks' numbers while the hosts compute. The rows' first ranks then
// send their sums to rank 0.
#include <fmt/core.h>

#include <array>

#include "wormfold/simulation.hpp"

namespace {

constexpr int kSide = 4;

void program(wormfold::Rank& rank) {
  auto& world = rank.world();
  auto row = world.split(rank.id() / kSide).value();

  std::array sum{rank.id()};
  auto request = row.nonblocking().reduce(sum, wormfold::Op::sum, 0);
  rank.compute(500);
  request.wait();
  row.free();

  if (row.rank() == 0 && rank.id() != 0) world.send(sum, 0);
  if (rank.id() != 0) return;
  int total = sum[0];
  for (int other = 1; other < kSide; ++other) {
    world.receive(sum, wormfold::kAnySource);
    total += sum[0];
  }
  if (total != rank.size() * (rank.size() - 1) / 2) throw wormfold::Mismatch{"wrong total"};
  const auto path = request.path();
  fmt::print("total {} at cycle {}, by {}: {}\n", total, rank.now(), path.algorithm, path.reason);
}

}  // namespace

int main() try {
  wormfold::Simulation{{.topology = wormfold::Topology::mesh({kSide, kSide})}}.run(program);
} catch (const wormfold::Error& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
