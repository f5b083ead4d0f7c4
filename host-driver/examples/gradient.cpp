// Sums a gradient over 16 ranks, in the routers and then in software. The driver checks both.
#include <fmt/core.h>

#include <vector>

#include "wormfold/simulation.hpp"

int main() try {
  for (const char* algorithm : {"offload", "software"}) {
    wormfold::Simulation sim{{.topology = wormfold::Topology::mesh({4, 4})},
                             {.algorithm = algorithm}};
    const auto report = sim.run([](wormfold::Rank& rank) {
      std::vector<double> gradient(1024, rank.id());
      rank.world().allreduce(std::span{gradient}, wormfold::Op::sum);
    });
    fmt::print("{}: {} cycles, {} link flits\n", algorithm, report.cycles, report.link_flits);
  }
} catch (const wormfold::Error& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
