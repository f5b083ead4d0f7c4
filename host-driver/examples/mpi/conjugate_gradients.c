/* Solves a tridiagonal system by conjugate gradients. Each iteration swaps one number with each
   neighbour and takes two dot products, so its time is mostly the latency of MPI_Allreduce. */
#include <math.h>

#include "example.h"

/* Each rank's unknowns. A vector has a ghost element before them and one after. */
enum { kOwn = 32, kMaxIterations = 100 };

typedef double Vector[kOwn + 2];

static int left, right;

static double dot(const Vector a, const Vector b) {
  double sum = 0;
  for (int i = 1; i <= kOwn; ++i) sum += a[i] * b[i];
  MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  return sum;
}

/* The matrix has 3 on its diagonal and -1 beside it. */
static void multiply(Vector x, Vector product) {
  MPI_Sendrecv(&x[1], 1, MPI_DOUBLE, left, 0, &x[kOwn + 1], 1, MPI_DOUBLE, right, 0, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
  MPI_Sendrecv(&x[kOwn], 1, MPI_DOUBLE, right, 0, &x[0], 1, MPI_DOUBLE, left, 0, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
  for (int i = 1; i <= kOwn; ++i) product[i] = 3 * x[i] - x[i - 1] - x[i + 1];
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  const int rank = rank_in(MPI_COMM_WORLD);
  const int ranks = size_of(MPI_COMM_WORLD);
  left = rank > 0 ? rank - 1 : MPI_PROC_NULL;
  right = rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL;

  Vector solution = {0}, x = {0}, residual = {0}, direction = {0}, product = {0};
  for (int i = 1; i <= kOwn; ++i) solution[i] = random_fraction(rank * kOwn + i);
  multiply(solution, residual);
  for (int i = 1; i <= kOwn; ++i) direction[i] = residual[i];

  int iterations = 0;
  for (double norm = dot(residual, residual); norm > 1e-20; ++iterations) {
    require(iterations < kMaxIterations, "convergence");
    multiply(direction, product);
    const double step = norm / dot(direction, product);
    for (int i = 1; i <= kOwn; ++i) {
      x[i] += step * direction[i];
      residual[i] -= step * product[i];
    }
    const double previous = norm;
    norm = dot(residual, residual);
    for (int i = 1; i <= kOwn; ++i) direction[i] = residual[i] + norm / previous * direction[i];
  }

  double error = 0;
  for (int i = 1; i <= kOwn; ++i) error = fmax(error, fabs(x[i] - solution[i]));
  MPI_Allreduce(MPI_IN_PLACE, &error, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  require(error < 1e-9, "the solution that the system was made from");
  if (rank == 0) printf("%d unknowns solved in %d iterations\n", ranks * kOwn, iterations);
  return MPI_Finalize();
}
