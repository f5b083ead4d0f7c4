/* Cartesian and distributed-graph topologies, and their collectives. It needs at least 6 ranks. */
#include "forms.h"

enum { kMaxDegree = 4, kUntouched = -1 };

static int kind_of(MPI_Comm comm) {
  int kind = 0;
  MPI_Topo_test(comm, &kind);
  return kind;
}

/* Block `at` comes from `sources[at]`, which sent it as its block `sent_as[at]`. */
static void check_collectives(MPI_Comm comm, int degree, const int* sources, const int* sent_as) {
  const int own = rank_in(comm);
  int out[kMaxDegree], in[5][kMaxDegree], ones[kMaxDegree], places[kMaxDegree];
  MPI_Aint offsets[kMaxDegree];
  MPI_Datatype types[kMaxDegree];
  for (int at = 0; at < kMaxDegree; ++at) {
    out[at] = 100 * own + at;
    ones[at] = 1;
    places[at] = at;
    offsets[at] = at * (MPI_Aint)sizeof(int);
    types[at] = MPI_INT;
  }
  for (form = 0; form < kForms; ++form) {
    for (int call = 0; call < 5; ++call) fill(in[call], kMaxDegree, kUntouched);
    COLLECTIVE(Neighbor_allgather, Ineighbor_allgather, &own, 1, MPI_INT, in[0], 1, MPI_INT, comm);
    COLLECTIVE(Neighbor_allgatherv, Ineighbor_allgatherv, &own, 1, MPI_INT, in[1], ones, places,
               MPI_INT, comm);
    COLLECTIVE(Neighbor_alltoall, Ineighbor_alltoall, out, 1, MPI_INT, in[2], 1, MPI_INT, comm);
    COLLECTIVE(Neighbor_alltoallv, Ineighbor_alltoallv, out, ones, places, MPI_INT, in[3], ones,
               places, MPI_INT, comm);
    COLLECTIVE(Neighbor_alltoallw, Ineighbor_alltoallw, out, ones, offsets, types, in[4], ones,
               offsets, types, comm);
    for (int call = 0; call < 5; ++call) {
      for (int at = 0; at < degree; ++at) {
        const int value = call < 2 ? sources[at] : 100 * sources[at] + sent_as[at];
        CHECK(in[call][at] == (sources[at] == MPI_PROC_NULL ? kUntouched : value));
      }
    }
  }
}

static void check_grid_collectives(MPI_Comm grid) {
  int sources[kMaxDegree];
  MPI_Cart_shift(grid, 0, 1, &sources[0], &sources[1]);
  MPI_Cart_shift(grid, 1, 1, &sources[2], &sources[3]);
  check_collectives(grid, 4, sources, (int[]){1, 0, 3, 2});
}

static void check_dims(int size, int fixed, int first, int second, int third) {
  int dims[3] = {0, fixed, 0};
  MPI_Dims_create(size, 3, dims);
  CHECK(dims[0] == first && dims[1] == second && dims[2] == third);
}

/* 2 rows, and 3 columns that wrap around. */
static void cartesian(void) {
  MPI_Comm grid, copy, row;
  MPI_Cart_create(MPI_COMM_WORLD, 2, (int[]){2, 3}, (int[]){0, 1}, 0, &grid);
  CHECK((grid == MPI_COMM_NULL) == (rank >= 6));
  if (rank >= 6) return;
  MPI_Comm_dup(grid, &copy);
  MPI_Comm_free(&grid);
  CHECK(kind_of(copy) == MPI_CART && kind_of(MPI_COMM_WORLD) == MPI_UNDEFINED);

  int dims[2], periods[2], place[2], found = 0, source = 0;
  MPI_Cartdim_get(copy, &found);
  MPI_Cart_get(copy, 2, dims, periods, place);
  CHECK(found == 2 && dims[0] == 2 && dims[1] == 3 && !periods[0] && periods[1]);
  CHECK(place[0] == rank / 3 && place[1] == rank % 3);
  MPI_Cart_coords(copy, 5, 2, place);
  MPI_Cart_rank(copy, (int[]){1, -2}, &found);
  CHECK(place[0] == 1 && place[1] == 2 && found == 4);
  MPI_Cart_shift(copy, 0, 1, &source, &found);
  CHECK(rank < 3 ? source == MPI_PROC_NULL && found == rank + 3
                 : source == rank - 3 && found == MPI_PROC_NULL);
  MPI_Cart_shift(copy, 1, -4, &source, &found);
  CHECK(source == rank / 3 * 3 + (rank + 1) % 3 && found == rank / 3 * 3 + (rank + 2) % 3);
  check_grid_collectives(copy);

  MPI_Cart_sub(copy, (int[]){0, 1}, &row);
  MPI_Cart_get(row, 1, dims, periods, place);
  MPI_Allreduce(&rank, &found, 1, MPI_INT, MPI_MIN, row);
  CHECK(dims[0] == 3 && periods[0] && place[0] == rank % 3 && found == rank / 3 * 3);
  MPI_Comm_free(&row);
  MPI_Comm_free(&copy);
}

/* On a ring of 1 or 2, one rank is both neighbours. MPI 4.0 says which block goes where. */
static void short_rings(void) {
  MPI_Comm grid;
  MPI_Cart_create(MPI_COMM_WORLD, 2, (int[]){2, 1}, (int[]){1, 1}, 0, &grid);
  if (grid == MPI_COMM_NULL) return;
  check_grid_collectives(grid);
  MPI_Comm_free(&grid);
}

static int after(int distance) {
  return (rank + ranks + distance) % ranks;
}

/* Each rank sends to the next and to the one after it. */
static void graphs(void) {
  MPI_Comm graph;
  int in = 0, out = 0, weighted = 0, sources[2] = {after(-2), after(-1)},
      destinations[2] = {after(1), after(2)};
  int source_weights[2] = {2, 1}, destination_weights[2] = {1, 2};
  MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, 2, sources, source_weights, 2, destinations,
                                 destination_weights, MPI_INFO_NULL, 0, &graph);
  CHECK(kind_of(graph) == MPI_DIST_GRAPH);
  check_collectives(graph, 2, sources, (int[]){1, 0});
  MPI_Comm_free(&graph);

  /* The same graph, with each rank giving the edges of the one before it. */
  MPI_Dist_graph_create(MPI_COMM_WORLD, 1, (int[]){after(-1)}, (int[]){2}, (int[]){rank, after(1)},
                        destination_weights, MPI_INFO_NULL, 0, &graph);
  MPI_Dist_graph_neighbors_count(graph, &in, &out, &weighted);
  CHECK(in == 2 && out == 2 && weighted);
  MPI_Dist_graph_neighbors(graph, 2, sources, source_weights, 2, destinations, destination_weights);
  CHECK(source_weights[0] + source_weights[1] == 3 &&
        destination_weights[0] + destination_weights[1] == 3);
  for (int at = 0; at < 2; ++at) {
    CHECK(sources[at] == after(-source_weights[at]) &&
          destinations[at] == after(destination_weights[at]));
  }
  MPI_Comm_free(&graph);
}

int main(int argc, char** argv) {
  begin();
  CHECK(ranks >= 6);
  if (argc > 1 && strcmp(argv[1], "short-rings") == 0) {
    short_rings();
  } else {
    check_dims(24, 0, 4, 3, 2);
    check_dims(7, 0, 7, 1, 1);
    check_dims(36, 3, 4, 3, 3);
    cartesian();
    graphs();
  }
  return MPI_Finalize();
}
