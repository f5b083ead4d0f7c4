// workload_api TOPOLOGY allreduce|shift CALLS COUNT: calls on COUNT doubles. mpi.c is the same
// program for MPI.
#include <cstdio>
#include <string>
#include <vector>

#include "wormfold/simulation.hpp"

int main(int argc, char** argv) try {
  const std::vector<std::string> arguments{argv + 1, argv + argc};
  const bool shifts = arguments.at(1) == "shift";
  const int calls = std::stoi(arguments.at(2));
  const int count = std::stoi(arguments.at(3));

  wormfold::Simulation sim{{.topology = wormfold::Topology::parse(arguments[0])},
                           {.algorithm = "offload"}};
  sim.run([&](wormfold::Rank& rank) {
    const int ranks = rank.world().size();
    std::vector<double> own(count);
    std::vector<double> result(count);
    for (int at = 0; at < count; ++at) own[at] = (rank.id() + 1.0) / (at + 1);
    for (int call = 0; call < calls; ++call) {
      if (shifts) {
        rank.world().send_receive(own, (rank.id() + 1) % ranks, result,
                                  (rank.id() + ranks - 1) % ranks);
      } else {
        rank.world().allreduce(own, result, wormfold::Op::sum);
      }
    }
  });
} catch (const std::exception& error) {
  std::fprintf(stderr, "workload_api: %s\n", error.what());
  return 1;
}
