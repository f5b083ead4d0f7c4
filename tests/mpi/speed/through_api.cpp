// through_mpi.c, written with the C++ API.
#include <cstdlib>
#include <vector>

#include "wormfold/simulation.hpp"

int main(int /*argc*/, char** argv) {
  constexpr int kCount = 8192;
  wormfold::Simulation sim{{.topology = wormfold::Topology::mesh({8, 8})},
                           {.algorithm = "offload"}};
  sim.run([&](wormfold::Rank& rank) {
    std::vector<double> own(kCount);
    std::vector<double> sums(kCount);
    for (int at = 0; at < kCount; ++at) own[at] = (rank.id() + 1.0) / (at + 1);
    for (int calls = std::atoi(argv[1]); calls > 0; --calls) {
      rank.world().allreduce(own, sums, wormfold::Op::sum);
    }
  });
}
