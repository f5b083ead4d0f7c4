/* As many allreduces of 64 KiB as the argument says. through_api.cpp is the same program. */
#include <mpi.h>
#include <stdlib.h>

enum { kCount = 8192 };

int main(int argc, char** argv) {
  static double own[kCount], sums[kCount];
  int rank = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int at = 0; at < kCount; ++at) own[at] = (rank + 1.0) / (at + 1);
  for (int calls = atoi(argv[1]); calls > 0; --calls) {
    MPI_Allreduce(own, sums, kCount, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  }
  return MPI_Finalize();
}
