/* Pi, from the share of random points in a square that fall inside its quarter circle. */
#include <math.h>

#include "example.h"

enum { kPoints = 1000000 };

static long count_hits(long first, long stride) {
  long hits = 0;
  for (long point = first; point < kPoints; point += stride) {
    const double x = random_fraction(2 * point);
    const double y = random_fraction(2 * point + 1);
    hits += x * x + y * y < 1;
  }
  return hits;
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  const int rank = rank_in(MPI_COMM_WORLD);

  const long own = count_hits(rank, size_of(MPI_COMM_WORLD));
  long hits = 0;
  MPI_Reduce(&own, &hits, 1, MPI_LONG, MPI_SUM, 0, MPI_COMM_WORLD);

  if (rank == 0) {
    const double pi = 4.0 * (double)hits / kPoints;
    require(hits == count_hits(0, 1), "as many hits as one rank counts alone");
    require(fabs(pi - acos(-1)) < 0.01, "pi within 6 standard deviations");
    printf("%ld of %d points hit, so pi is about %.4f\n", hits, kPoints, pi);
  }
  return MPI_Finalize();
}
