/* workload_mpi allreduce|shift CALLS COUNT: api.cpp, written for MPI. */
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char** argv) {
  int rank = 0;
  int ranks = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  if (argc != 4) MPI_Abort(MPI_COMM_WORLD, 2);
  const int shifts = strcmp(argv[1], "shift") == 0;
  const int calls = atoi(argv[2]);
  const int count = atoi(argv[3]);

  double* own = calloc(count, sizeof *own);
  double* result = calloc(count, sizeof *result);
  for (int at = 0; at < count; ++at) own[at] = (rank + 1.0) / (at + 1);
  for (int call = 0; call < calls; ++call) {
    if (shifts) {
      MPI_Sendrecv(own, count, MPI_DOUBLE, (rank + 1) % ranks, 0, result, count, MPI_DOUBLE,
                   (rank + ranks - 1) % ranks, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    } else {
      MPI_Allreduce(own, result, count, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    }
  }
  free(own);
  free(result);
  return MPI_Finalize();
}
