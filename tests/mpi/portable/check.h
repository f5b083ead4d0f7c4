/* What the portable tests share. They use nothing but the MPI standard, so any MPI can run them. */
#pragma once

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The tests size their arrays for this many. */
enum { kMaxRanks = 16 };

static int rank, ranks;

static inline void report_failure(const char* file, int line, const char* condition) {
  fprintf(stderr, "%s:%d: at rank %d of %d, this is false: %s\n", file, line, rank, ranks,
          condition);
  exit(1);
}

#define CHECK(...) ((__VA_ARGS__) ? (void)0 : report_failure(__FILE__, __LINE__, #__VA_ARGS__))
#define LENGTH(array) ((int)(sizeof(array) / sizeof *(array)))

static inline void learn_world(void) {
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  CHECK(ranks <= kMaxRanks);
}

static inline void begin(void) {
  MPI_Init(NULL, NULL);
  learn_world();
}

static inline int rank_in(MPI_Comm comm) {
  int own = -1;
  MPI_Comm_rank(comm, &own);
  return own;
}

static inline int size_of(MPI_Comm comm) {
  int size = -1;
  MPI_Comm_size(comm, &size);
  return size;
}

static inline int class_of(int code) {
  int error_class = -1;
  MPI_Error_class(code, &error_class);
  return error_class;
}

static inline int count_in(const MPI_Status* status, MPI_Datatype type) {
  int count = -1;
  MPI_Get_count(status, type, &count);
  return count;
}

static inline MPI_Datatype committed(MPI_Datatype type) {
  MPI_Type_commit(&type);
  return type;
}

static inline void fill(int* values, int count, int value) {
  for (int at = 0; at < count; ++at) values[at] = value;
}
