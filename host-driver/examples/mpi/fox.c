/* C = A B by Fox's algorithm, on a square grid of ranks with one block of each matrix apiece. In
   every stage, one block of A is broadcast along each row and the blocks of B move up a column. */
#include <string.h>

#include "example.h"

enum { kBlock = 8, kElements = kBlock * kBlock };

typedef double Block[kBlock][kBlock];

/* Small integers, so that every sum is exact. */
static double a_at(int row, int column) {
  return (3 * row + column) % 7 - 3;
}

static double b_at(int row, int column) {
  return (row + 5 * column) % 11 - 5;
}

static void add_product(Block a, Block b, Block c) {
  for (int i = 0; i < kBlock; ++i) {
    for (int k = 0; k < kBlock; ++k) {
      for (int j = 0; j < kBlock; ++j) c[i][j] += a[i][k] * b[k][j];
    }
  }
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int sides[2] = {0, 0};
  MPI_Dims_create(size_of(MPI_COMM_WORLD), 2, sides);
  require(sides[0] == sides[1], "a square number of ranks");
  const int side = sides[0];

  MPI_Comm grid, row;
  int place[2], above, below;
  MPI_Cart_create(MPI_COMM_WORLD, 2, sides, (int[]){1, 1}, 0, &grid);
  MPI_Cart_sub(grid, (int[]){0, 1}, &row);
  MPI_Cart_coords(grid, rank_in(grid), 2, place);
  MPI_Cart_shift(grid, 0, -1, &below, &above);
  const int top = place[0] * kBlock, left = place[1] * kBlock;

  Block a, b, c = {{0}};
  for (int i = 0; i < kBlock; ++i) {
    for (int j = 0; j < kBlock; ++j) {
      a[i][j] = a_at(top + i, left + j);
      b[i][j] = b_at(top + i, left + j);
    }
  }
  for (int stage = 0; stage < side; ++stage) {
    Block shared;
    memcpy(shared, a, sizeof a);
    MPI_Bcast(shared, kElements, MPI_DOUBLE, (place[0] + stage) % side, row);
    add_product(shared, b, c);
    MPI_Sendrecv_replace(b, kElements, MPI_DOUBLE, above, 0, below, 0, grid, MPI_STATUS_IGNORE);
  }

  for (int i = 0; i < kBlock; ++i) {
    for (int j = 0; j < kBlock; ++j) {
      double expected = 0;
      for (int k = 0; k < side * kBlock; ++k) expected += a_at(top + i, k) * b_at(k, left + j);
      require(c[i][j] == expected, "the product by its definition");
    }
  }
  MPI_Barrier(grid);
  if (rank_in(grid) == 0)
    printf("the product of order %d is right on all %d x %d ranks\n", side * kBlock, side, side);
  MPI_Comm_free(&row);
  MPI_Comm_free(&grid);
  return MPI_Finalize();
}
