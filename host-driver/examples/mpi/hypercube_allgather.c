/* Allgather by hand on a hypercube, from the highest dimension down. What a rank holds at each step
   lies at even distances in the result, so a strided type sends it with no copying. */
#include "example.h"

enum { kBlock = 8, kMaxDimensions = 30 };

/* Before the step in which partners are `distance` apart, a rank has the blocks of all ranks that
   equal its own modulo 2 * distance. */
static MPI_Datatype blocks_held(int ranks, int distance) {
  MPI_Datatype type;
  MPI_Type_vector(ranks / (2 * distance), kBlock, 2 * distance * kBlock, MPI_INT, &type);
  MPI_Type_commit(&type);
  return type;
}

static int* first_held(int* all, int rank, int distance) {
  return all + rank % (2 * distance) * kBlock;
}

static void gather_blocking(int* all, int rank, int ranks) {
  for (int distance = ranks / 2; distance > 0; distance /= 2) {
    const int partner = rank ^ distance;
    MPI_Datatype type = blocks_held(ranks, distance);
    MPI_Sendrecv(first_held(all, rank, distance), 1, type, partner, 0,
                 first_held(all, partner, distance), 1, type, partner, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    MPI_Type_free(&type);
  }
}

/* All receives are posted first, and each send waits only for the receive before it. */
static void gather_nonblocking(int* all, int rank, int ranks) {
  MPI_Datatype types[kMaxDimensions];
  MPI_Request receives[kMaxDimensions], sends[kMaxDimensions];
  int steps = 0;
  for (int distance = ranks / 2; distance > 0; distance /= 2, ++steps) {
    types[steps] = blocks_held(ranks, distance);
    MPI_Irecv(first_held(all, rank ^ distance, distance), 1, types[steps], rank ^ distance, 0,
              MPI_COMM_WORLD, &receives[steps]);
  }
  for (int step = 0; step < steps; ++step) {
    const int distance = ranks >> (step + 1);
    MPI_Isend(first_held(all, rank, distance), 1, types[step], rank ^ distance, 0, MPI_COMM_WORLD,
              &sends[step]);
    MPI_Type_free(&types[step]);
    MPI_Wait(&receives[step], MPI_STATUS_IGNORE);
  }
  for (int step = 0; step < steps; ++step) MPI_Wait(&sends[step], MPI_STATUS_IGNORE);
}

static void gather_by_mpi(int* all, int rank, int ranks) {
  (void)rank, (void)ranks;
  MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, all, kBlock, MPI_INT, MPI_COMM_WORLD);
}

static void try_out(const char* name, void (*gather)(int*, int, int), int rank, int ranks) {
  int* all = allocate((size_t)ranks * kBlock, sizeof *all);
  for (int at = rank * kBlock; at < (rank + 1) * kBlock; ++at) all[at] = at + 1;
  MPI_Barrier(MPI_COMM_WORLD);
  const double start = MPI_Wtime();
  gather(all, rank, ranks);
  const double seconds = MPI_Wtime() - start;
  for (int at = 0; at < ranks * kBlock; ++at)
    require(all[at] == at + 1, "every block in its place");
  if (rank == 0) printf("%-14s %8.3f us\n", name, seconds * 1e6);
  free(all);
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  const int rank = rank_in(MPI_COMM_WORLD);
  const int ranks = size_of(MPI_COMM_WORLD);
  require((ranks & (ranks - 1)) == 0, "a number of ranks that is a power of 2");

  try_out("blocking", gather_blocking, rank, ranks);
  try_out("nonblocking", gather_nonblocking, rank, ranks);
  try_out("MPI_Allgather", gather_by_mpi, rank, ranks);
  return MPI_Finalize();
}
