/* Each rank sorts its samples into bins, and one vector reduction adds all the bins. */
#include <string.h>

#include "example.h"

enum { kSamples = 100000, kBins = 256 };

/* Each sample is the mean of two random numbers, so the histogram is a triangle. */
static void count_samples(int first, int stride, int* bins) {
  for (long sample = first; sample < kSamples; sample += stride) {
    ++bins[(int)((random_fraction(2 * sample) + random_fraction(2 * sample + 1)) / 2 * kBins)];
  }
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  const int rank = rank_in(MPI_COMM_WORLD);

  int bins[kBins] = {0};
  count_samples(rank, size_of(MPI_COMM_WORLD), bins);
  MPI_Reduce(rank == 0 ? MPI_IN_PLACE : bins, rank == 0 ? bins : NULL, kBins, MPI_INT, MPI_SUM, 0,
             MPI_COMM_WORLD);

  if (rank == 0) {
    int alone[kBins] = {0};
    count_samples(0, 1, alone);
    require(memcmp(bins, alone, sizeof bins) == 0, "the bins that one rank counts alone");
    for (int bin = 16; bin < kBins; bin += 32) printf("bin %3d: %d\n", bin, bins[bin]);
  }
  return MPI_Finalize();
}
