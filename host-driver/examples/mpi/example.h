/* What the MPI examples share. */
#pragma once

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

static inline int rank_in(MPI_Comm comm) {
  int rank = 0;
  MPI_Comm_rank(comm, &rank);
  return rank;
}

static inline int size_of(MPI_Comm comm) {
  int size = 0;
  MPI_Comm_size(comm, &size);
  return size;
}

static inline void require(int holds, const char* what) {
  if (holds) return;
  fprintf(stderr, "rank %d expected %s\n", rank_in(MPI_COMM_WORLD), what);
  MPI_Abort(MPI_COMM_WORLD, 1);
}

/* Zeroed. */
static inline void* allocate(size_t count, size_t size) {
  void* memory = calloc(count > 0 ? count : 1, size);
  if (!memory) require(0, "enough memory");
  return memory;
}

/* Shares `total` items among the ranks as evenly as can be. The caller frees both arrays. */
static inline void share_out(int total, int ranks, int** counts, int** starts) {
  *counts = (int*)allocate(ranks, sizeof(int));
  *starts = (int*)allocate(ranks, sizeof(int));
  for (int rank = 0; rank < ranks; ++rank) {
    (*starts)[rank] = total * rank / ranks;
    (*counts)[rank] = total * (rank + 1) / ranks - (*starts)[rank];
  }
}

/* In [0, 1), and a function of `index` alone, so results do not depend on the number of ranks. */
static inline double random_fraction(unsigned long long index) {
  unsigned long long bits = (index + 1) * 0x9e3779b97f4a7c15ULL;
  for (int round = 0; round < 2; ++round) bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93ULL;
  return (double)(bits >> 11) / (double)(1ULL << 53);
}
