/* y = A x, with the rows of A shared among the ranks: broadcast x, multiply, gather y. */
#include "example.h"

enum { kOrder = 250 };

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  const int rank = rank_in(MPI_COMM_WORLD);
  int *counts, *starts;
  share_out(kOrder, size_of(MPI_COMM_WORLD), &counts, &starts);

  double x[kOrder] = {0};
  for (int j = 0; rank == 0 && j < kOrder; ++j) x[j] = j;
  MPI_Bcast(x, kOrder, MPI_DOUBLE, 0, MPI_COMM_WORLD);

  /* A[i][j] = i + j */
  double own[kOrder] = {0};
  for (int row = 0; row < counts[rank]; ++row) {
    for (int j = 0; j < kOrder; ++j) own[row] += (starts[rank] + row + j) * x[j];
  }
  double y[kOrder];
  MPI_Gatherv(own, counts[rank], MPI_DOUBLE, y, counts, starts, MPI_DOUBLE, 0, MPI_COMM_WORLD);

  if (rank == 0) {
    const double sum = kOrder * (kOrder - 1) / 2.0;
    const double sum_of_squares = sum * (2 * kOrder - 1) / 3;
    for (int i = 0; i < kOrder; ++i) require(y[i] == i * sum + sum_of_squares, "the closed form");
    printf("all %d elements of A x are right; the last is %.0f\n", kOrder, y[kOrder - 1]);
  }
  free(counts);
  free(starts);
  return MPI_Finalize();
}
