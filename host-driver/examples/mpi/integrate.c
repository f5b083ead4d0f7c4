/* The integral of 4 / (1 + x^2) from 0 to 1, which is pi, by the midpoint rule. */
#include <math.h>

#include "example.h"

enum { kIntervals = 100000 };

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  const int rank = rank_in(MPI_COMM_WORLD);
  const int ranks = size_of(MPI_COMM_WORLD);

  double own = 0;
  for (int interval = rank; interval < kIntervals; interval += ranks) {
    const double x = (interval + 0.5) / kIntervals;
    own += 4 / (1 + x * x) / kIntervals;
  }
  double area = 0;
  MPI_Reduce(&own, &area, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);

  if (rank == 0) {
    require(fabs(area - acos(-1)) < 1e-10, "pi to 10 places");
    printf("the integral is %.10f\n", area);
  }
  return MPI_Finalize();
}
