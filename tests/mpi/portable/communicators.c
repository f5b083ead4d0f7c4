/* Groups, communicators and their attributes. It needs at least 4 ranks. */
#include "check.h"

#define WORLD MPI_COMM_WORLD

static MPI_Group world_group;

/* Frees it. */
static void check_members(MPI_Group group, int count, const int* members) {
  int size = 0, own = 0, expected_own = MPI_UNDEFINED;
  MPI_Group_size(group, &size);
  CHECK(size == count);
  for (int at = 0; at < count; ++at) {
    int world_rank = -1;
    MPI_Group_translate_ranks(group, 1, &at, world_group, &world_rank);
    CHECK(world_rank == members[at]);
    if (world_rank == rank) expected_own = at;
  }
  MPI_Group_rank(group, &own);
  CHECK(own == expected_own);
  MPI_Group_free(&group);
}

#define CHECK_MEMBERS(group, ...) \
  check_members(group, LENGTH(((int[]){__VA_ARGS__})), (int[]){__VA_ARGS__})

static int compare_groups(MPI_Group one, MPI_Group other) {
  int result = -1;
  MPI_Group_compare(one, other, &result);
  return result;
}

static int compare(MPI_Comm one, MPI_Comm other) {
  int result = -1;
  MPI_Comm_compare(one, other, &result);
  return result;
}

static int sum_of_world_ranks(MPI_Comm comm) {
  int sum = -1;
  MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, comm);
  return sum;
}

static void groups(void) {
  MPI_Group one, other, made;
  MPI_Group_incl(world_group, 3, (int[]){3, 0, 2}, &one);
  MPI_Group_range_incl(world_group, 1, (int[][3]){{2, 0, -1}}, &other);
  MPI_Group_union(one, other, &made);
  CHECK_MEMBERS(made, 3, 0, 2, 1);
  MPI_Group_intersection(one, other, &made);
  CHECK_MEMBERS(made, 0, 2);
  MPI_Group_difference(one, other, &made);
  CHECK_MEMBERS(made, 3);
  MPI_Group_excl(one, 1, (int[]){1}, &made);
  CHECK_MEMBERS(made, 3, 2);
  MPI_Group_range_excl(other, 1, (int[][3]){{0, 2, 2}}, &made);
  CHECK_MEMBERS(made, 1);
  MPI_Group_difference(one, one, &made);
  CHECK(compare_groups(made, MPI_GROUP_EMPTY) == MPI_IDENT);
  MPI_Group_free(&made);

  MPI_Group_incl(one, 3, (int[]){2, 1, 0}, &made);
  CHECK(compare_groups(one, made) == MPI_SIMILAR && compare_groups(one, other) == MPI_UNEQUAL);
  int translated[3];
  MPI_Group_translate_ranks(one, 3, (int[]){0, MPI_PROC_NULL, 1}, other, translated);
  CHECK(translated[0] == MPI_UNDEFINED && translated[1] == MPI_PROC_NULL && translated[2] == 2);
  CHECK_MEMBERS(made, 2, 0, 3);
  CHECK_MEMBERS(one, 3, 0, 2);
  CHECK_MEMBERS(other, 2, 1, 0);
}

static void duplicates(void) {
  MPI_Comm copy;
  MPI_Comm_dup(WORLD, &copy);
  CHECK(compare(WORLD, WORLD) == MPI_IDENT && compare(WORLD, copy) == MPI_CONGRUENT);
  CHECK(compare(WORLD, MPI_COMM_SELF) == MPI_UNEQUAL);

  char name[MPI_MAX_OBJECT_NAME];
  int length = 0;
  MPI_Comm_get_name(WORLD, name, &length);
  CHECK(strcmp(name, "MPI_COMM_WORLD") == 0);
  MPI_Comm_set_name(copy, "copy");
  MPI_Comm_get_name(copy, name, &length);
  CHECK(strcmp(name, "copy") == 0 && length == 4);

  /* Messages keep to their communicator, and requests outlive it. */
  const int next = (rank + 1) % ranks;
  int on_copy = 0, on_world = 0;
  MPI_Request requests[2];
  MPI_Irecv(&on_copy, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, copy, &requests[0]);
  MPI_Send_init(&(int){2}, 1, MPI_INT, next, 0, copy, &requests[1]);
  CHECK(sum_of_world_ranks(copy) == ranks * (ranks - 1) / 2);
  MPI_Comm_free(&copy);
  MPI_Sendrecv(&(int){1}, 1, MPI_INT, next, 0, &on_world, 1, MPI_INT, MPI_ANY_SOURCE, 0, WORLD,
               MPI_STATUS_IGNORE);
  MPI_Start(&requests[1]);
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  MPI_Request_free(&requests[1]);
  CHECK(on_world == 1 && on_copy == 2 && copy == MPI_COMM_NULL);
}

static void splits(void) {
  MPI_Comm part;
  MPI_Comm_split(WORLD, 5, -rank, &part);
  CHECK(rank_in(part) == ranks - 1 - rank && compare(WORLD, part) == MPI_SIMILAR);
  MPI_Comm_free(&part);

  MPI_Comm_split(WORLD, rank == 1 ? MPI_UNDEFINED : rank % 2, 0, &part);
  CHECK((part == MPI_COMM_NULL) == (rank == 1));
  if (rank != 1) {
    int sum = 0;
    for (int other = rank % 2 == 0 ? 0 : 3; other < ranks; other += 2) sum += other;
    CHECK(rank_in(part) == rank / 2 - rank % 2 && sum_of_world_ranks(part) == sum);
    MPI_Comm_free(&part);
  }

  MPI_Comm_split_type(WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &part);
  CHECK(sum_of_world_ranks(part) >= rank);
  MPI_Comm_free(&part);
}

static void from_groups(void) {
  MPI_Group group;
  MPI_Comm comm;
  const int is_member = rank == 3 || rank == 1;
  MPI_Group_incl(world_group, 2, (int[]){3, 1}, &group);
  for (int only_members_call = 0; only_members_call < 2; ++only_members_call) {
    if (!only_members_call) MPI_Comm_create(WORLD, group, &comm);
    if (only_members_call && is_member) MPI_Comm_create_group(WORLD, group, 9, &comm);
    CHECK((comm != MPI_COMM_NULL) == is_member);
    if (!is_member) continue;
    CHECK(rank_in(comm) == (rank == 1) && sum_of_world_ranks(comm) == 4);
    MPI_Comm_free(&comm);
  }
  MPI_Group_free(&group);
}

/* More at once than the routers have channels for. */
static void many(void) {
  enum { kCopies = 12 };
  MPI_Comm copies[kCopies];
  for (int at = 0; at < kCopies; ++at) {
    MPI_Comm_dup(WORLD, &copies[at]);
    CHECK(sum_of_world_ranks(copies[at]) == ranks * (ranks - 1) / 2);
  }
  for (int at = 0; at < kCopies; ++at) MPI_Comm_free(&copies[at]);
}

static int copy_next(MPI_Comm comm, int key, void* state, void* value, void* copy, int* keep) {
  (void)comm, (void)key, (void)state;
  *(int**)copy = (int*)value + 1;
  *keep = 1;
  return MPI_SUCCESS;
}

static int add_up(MPI_Comm comm, int key, void* value, void* total) {
  (void)comm, (void)key;
  *(int*)total += *(int*)value;
  return MPI_SUCCESS;
}

static int* attribute(MPI_Comm comm, int key) {
  int *value = NULL, found = 0;
  MPI_Comm_get_attr(comm, key, &value, &found);
  return found ? value : NULL;
}

static void attributes(void) {
  int values[] = {1, 10, 100}, deleted = 0, counted, shared, private;
  MPI_Comm_create_keyval(copy_next, add_up, &counted, &deleted);
  MPI_Comm_create_keyval(MPI_COMM_DUP_FN, MPI_COMM_NULL_DELETE_FN, &shared, NULL);
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, MPI_COMM_NULL_DELETE_FN, &private, NULL);
  CHECK(attribute(WORLD, counted) == NULL);
  MPI_Comm_set_attr(WORLD, counted, &values[0]);
  MPI_Comm_set_attr(WORLD, counted, &values[1]);
  MPI_Comm_set_attr(WORLD, shared, values);
  MPI_Comm_set_attr(WORLD, private, values);
  CHECK(deleted == 1);

  MPI_Comm copy;
  MPI_Comm_dup(WORLD, &copy);
  CHECK(attribute(copy, counted) == &values[2]);
  CHECK(attribute(copy, shared) == values && attribute(copy, private) == NULL);
  MPI_Comm_delete_attr(WORLD, counted);
  CHECK(deleted == 11 && attribute(WORLD, counted) == NULL);
  MPI_Comm_free_keyval(&counted);
  MPI_Comm_free(&copy);
  CHECK(deleted == 111 && counted == MPI_KEYVAL_INVALID);

  CHECK(*attribute(WORLD, MPI_TAG_UB) >= 32767);
  CHECK(attribute(WORLD, MPI_HOST) && attribute(WORLD, MPI_IO) &&
        attribute(WORLD, MPI_WTIME_IS_GLOBAL));
  CHECK(*attribute(WORLD, MPI_LASTUSEDCODE) >= MPI_ERR_LASTCODE);
}

int main(void) {
  begin();
  CHECK(ranks >= 4);
  MPI_Comm_group(WORLD, &world_group);
  groups();
  duplicates();
  splits();
  from_groups();
  many();
  attributes();
  return MPI_Finalize();
}
