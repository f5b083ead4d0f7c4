/* Derived datatypes: which elements each selects, its bounds, and what it says of itself. */
#include <stddef.h>

#include "check.h"

enum { kRoom = 128, kOrigin = 32, kInt = sizeof(int) };

static MPI_Datatype type;

static void check_bounds(MPI_Datatype tested, MPI_Aint lb, MPI_Aint extent, MPI_Aint true_lb,
                         MPI_Aint true_extent) {
  MPI_Aint start = 0, length = 0;
  MPI_Type_get_extent(tested, &start, &length);
  CHECK(start == lb && length == extent);
  MPI_Type_get_true_extent(tested, &start, &length);
  CHECK(start == true_lb && length == true_extent);

  MPI_Count wide[4];
  MPI_Type_get_extent_x(tested, &wide[0], &wide[1]);
  MPI_Type_get_true_extent_x(tested, &wide[2], &wide[3]);
  CHECK(wide[0] == lb && wide[1] == extent && wide[2] == true_lb && wide[3] == true_extent);
}

/* `items` of `type` hold the ints at `places`, in that order, both sent and received. Frees it. */
static void check_places(int combiner, int items, int count, const int* places) {
  int memory[kRoom], packed[kRoom], expected[kRoom], size = 0, found = 0, unused = 0;
  MPI_Type_commit(&type);
  MPI_Type_size(type, &size);
  MPI_Type_get_envelope(type, &unused, &unused, &unused, &found);
  CHECK(size * items == count * kInt && found == combiner);

  for (int at = 0; at < kRoom; ++at) memory[at] = at - kOrigin;
  MPI_Status status;
  MPI_Sendrecv(memory + kOrigin, items, type, (rank + 1) % ranks, 0, packed, kRoom, MPI_INT,
               (rank + ranks - 1) % ranks, 0, MPI_COMM_WORLD, &status);
  CHECK(count_in(&status, MPI_INT) == count && memcmp(packed, places, count * sizeof(int)) == 0);

  fill(memory, kRoom, -99);
  fill(expected, kRoom, -99);
  for (int at = 0; at < count; ++at) expected[kOrigin + places[at]] = places[at];
  if (rank == 0) {
    MPI_Bcast(packed, count, MPI_INT, 0, MPI_COMM_WORLD);
  } else {
    MPI_Bcast(memory + kOrigin, items, type, 0, MPI_COMM_WORLD);
    CHECK(memcmp(memory, expected, sizeof memory) == 0);
  }
  MPI_Type_free(&type);
  CHECK(type == MPI_DATATYPE_NULL);
}

#define CHECK_PLACES(combiner, items, ...) \
  check_places(MPI_COMBINER_##combiner, items, LENGTH(((int[]){__VA_ARGS__})), (int[]){__VA_ARGS__})

static void constructors(void) {
  const int lengths[] = {2, 0, 1}, places[] = {4, 9, -1};
  const MPI_Aint offsets[] = {4 * kInt, 9 * kInt, -kInt};
  MPI_Type_contiguous(3, MPI_INT, &type);
  CHECK_PLACES(CONTIGUOUS, 2, 0, 1, 2, 3, 4, 5);
  MPI_Type_vector(2, 2, 3, MPI_INT, &type);
  CHECK_PLACES(VECTOR, 2, 0, 1, 3, 4, 5, 6, 8, 9);
  MPI_Type_vector(3, 1, -2, MPI_INT, &type);
  check_bounds(type, -4 * kInt, 5 * kInt, -4 * kInt, 5 * kInt);
  CHECK_PLACES(VECTOR, 2, 0, -2, -4, 5, 3, 1);
  MPI_Type_create_hvector(2, 1, 5 * kInt, MPI_INT, &type);
  CHECK_PLACES(HVECTOR, 2, 0, 5, 6, 11);
  MPI_Type_indexed(3, lengths, places, MPI_INT, &type);
  CHECK_PLACES(INDEXED, 2, 4, 5, -1, 11, 12, 6);
  MPI_Type_create_hindexed(3, lengths, offsets, MPI_INT, &type);
  CHECK_PLACES(HINDEXED, 1, 4, 5, -1);
  MPI_Type_create_indexed_block(3, 2, places, MPI_INT, &type);
  CHECK_PLACES(INDEXED_BLOCK, 1, 4, 5, 9, 10, -1, 0);
  MPI_Type_create_hindexed_block(3, 1, offsets, MPI_INT, &type);
  CHECK_PLACES(HINDEXED_BLOCK, 1, 4, 9, -1);
  MPI_Type_create_struct(3, lengths, offsets, (MPI_Datatype[]){MPI_INT, MPI_INT, MPI_2INT}, &type);
  CHECK_PLACES(STRUCT, 1, 4, 5, -1, 0);

  const int sizes[] = {3, 4}, subsizes[] = {2, 2}, starts[] = {1, 2};
  MPI_Type_create_subarray(2, sizes, subsizes, starts, MPI_ORDER_C, MPI_INT, &type);
  check_bounds(type, 0, 12 * kInt, 6 * kInt, 6 * kInt);
  CHECK_PLACES(SUBARRAY, 2, 6, 7, 10, 11, 18, 19, 22, 23);
  MPI_Type_create_subarray(2, sizes, subsizes, starts, MPI_ORDER_FORTRAN, MPI_INT, &type);
  CHECK_PLACES(SUBARRAY, 1, 7, 8, 10, 11);
}

static void resizing(void) {
  MPI_Datatype column, narrow;
  MPI_Type_vector(2, 1, 3, MPI_INT, &column);
  MPI_Type_create_resized(column, -kInt, kInt, &narrow);
  MPI_Type_free(&column);
  check_bounds(narrow, -kInt, kInt, 0, 4 * kInt);
  MPI_Type_dup(narrow, &type);
  CHECK_PLACES(DUP, 3, 0, 3, 1, 4, 2, 5);
  /* Bounds that were set stay in the types made from them. */
  MPI_Type_contiguous(2, narrow, &type);
  check_bounds(type, -kInt, 2 * kInt, 0, 5 * kInt);
  CHECK_PLACES(CONTIGUOUS, 1, 0, 3, 1, 4);
  type = narrow;
  CHECK_PLACES(RESIZED, 2, 0, 3, 1, 4);

  MPI_Type_contiguous(0, MPI_INT, &type);
  MPI_Status status;
  MPI_Sendrecv_replace(NULL, 5, type = committed(type), 0, 0, 0, 0, MPI_COMM_SELF, &status);
  CHECK(count_in(&status, type) == 0);
  MPI_Type_free(&type);
}

typedef struct {
  double weight;
  int ids[2];
  char mark;
} Record;

static MPI_Datatype record_type(MPI_Aint base) {
  const MPI_Aint offsets[] = {MPI_Aint_add(base, offsetof(Record, weight)),
                              MPI_Aint_add(base, offsetof(Record, ids)),
                              MPI_Aint_add(base, offsetof(Record, mark))};
  MPI_Datatype made;
  MPI_Type_create_struct(3, (int[]){1, 2, 1}, offsets,
                         (MPI_Datatype[]){MPI_DOUBLE, MPI_INT, MPI_CHAR}, &made);
  return committed(made);
}

static void structs(void) {
  type = record_type(0);
  check_bounds(type, 0, sizeof(Record), 0, offsetof(Record, mark) + 1);
  Record own = {rank / 2.0, {rank, -rank}, (char)('a' + rank)}, all[kMaxRanks];
  MPI_Aint address = 0;
  MPI_Get_address(&own, &address);
  MPI_Datatype absolute = record_type(address);
  MPI_Allgather(MPI_BOTTOM, 1, absolute, all, 1, type, MPI_COMM_WORLD);
  for (int from = 0; from < ranks; ++from) {
    CHECK(all[from].weight == from / 2.0 && all[from].ids[1] == -from &&
          all[from].mark == 'a' + from);
  }
  MPI_Type_free(&absolute);

  /* A message that ends in the middle of the second record. */
  char packed[64];
  int position = 0, elements = 0, bound = 0;
  MPI_Status status;
  MPI_Pack(&own, 1, type, packed, sizeof packed, &position, MPI_COMM_SELF);
  MPI_Pack_size(1, type, MPI_COMM_SELF, &bound);
  CHECK(position <= bound);
  MPI_Pack(&(double){1.5}, 1, MPI_DOUBLE, packed, sizeof packed, &position, MPI_COMM_SELF);
  memset(all, 0, sizeof all);
  MPI_Sendrecv(packed, position, MPI_PACKED, 0, 0, all, 2, type, 0, 0, MPI_COMM_SELF, &status);
  MPI_Get_elements(&status, type, &elements);
  CHECK(elements == 5 && count_in(&status, type) == MPI_UNDEFINED);
  CHECK(all[0].mark == own.mark && all[1].weight == 1.5 && all[1].mark == 0);

  const int end = position;
  position = 0;
  MPI_Unpack(packed, end, &position, &all[2], 1, type, MPI_COMM_SELF);
  MPI_Unpack(packed, end, &position, &all[3].weight, 1, MPI_DOUBLE, MPI_COMM_SELF);
  CHECK(position == end && all[2].ids[1] == -rank && all[3].weight == 1.5);
  MPI_Type_free(&type);
}

static void names_and_contents(void) {
  char name[MPI_MAX_OBJECT_NAME];
  int length = 0, integers[2], counts[3], combiner = 0;
  MPI_Type_get_name(MPI_DOUBLE_INT, name, &length);
  CHECK(strcmp(name, "MPI_DOUBLE_INT") == 0 && length == 14);
  MPI_Type_size(MPI_DOUBLE_INT, &length);
  CHECK(length == sizeof(double) + sizeof(int));
  MPI_Type_size(MPI_WCHAR, &length);
  CHECK(length == sizeof(wchar_t));

  MPI_Datatype inner, part;
  MPI_Aint stride = 0;
  MPI_Type_contiguous(3, MPI_SHORT, &inner);
  MPI_Type_create_hvector(4, 2, 40, inner, &type);
  MPI_Type_free(&inner);
  MPI_Type_set_name(type, "rows");
  MPI_Type_get_name(type, name, &length);
  CHECK(strcmp(name, "rows") == 0);
  MPI_Type_get_envelope(type, &counts[0], &counts[1], &counts[2], &combiner);
  CHECK(counts[0] == 2 && counts[1] == 1 && counts[2] == 1);
  MPI_Type_get_contents(type, 2, 1, 1, integers, &stride, &inner);
  CHECK(integers[0] == 4 && integers[1] == 2 && stride == 40);
  MPI_Type_get_contents(inner, 1, 0, 1, integers, &stride, &part);
  CHECK(integers[0] == 3 && part == MPI_SHORT);
  MPI_Type_free(&inner);
  MPI_Type_free(&type);
}

int main(void) {
  begin();
  constructors();
  resizing();
  structs();
  names_and_contents();
  return MPI_Finalize();
}
