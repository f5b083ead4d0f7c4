/* All 17 collectives, in all three forms, in place and not, with garbage in ignored arguments. */
#include "forms.h"

enum { kMaxCount = 7, kRoom = kMaxRanks * (kMaxCount + 3), kUntouched = -1 };

#define WORLD MPI_COMM_WORLD
#define IN_PLACE_OR(buffer) (in_place ? MPI_IN_PLACE : (void*)(buffer))

static int count, root, in_place;
static int sent[kRoom], received[kRoom], expected[kRoom];
static int counts[kMaxRanks], starts[kMaxRanks];

static int value(int from, int to, int element) {
  return 10000 * from + 100 * to + element + 1;
}

static void write_block(int* place, int length, int from, int to) {
  for (int element = 0; element < length; ++element) place[element] = value(from, to, element);
}

/* Equal blocks in order, or else blocks of different sizes in reverse order with gaps. A block's
   size is symmetric in `peer` and `other`, as an alltoall in place needs. */
static void lay_out(int varied, int other) {
  fill(sent, kRoom, kUntouched);
  fill(received, kRoom, kUntouched);
  fill(expected, kRoom, kUntouched);
  for (int peer = 0; peer < ranks; ++peer) {
    counts[peer] = varied ? (peer + other + 1) % 3 * count / 2 : count;
    starts[peer] = varied ? (ranks - 1 - peer) * (count + 2) + 1 : peer * count;
  }
}

#define CHECK_RECEIVED() CHECK(memcmp(received, expected, sizeof expected) == 0)

static void broadcast(void) {
  lay_out(0, 0);
  write_block(expected, count, root, 0);
  if (rank == root) write_block(received, count, root, 0);
  COLLECTIVE(Bcast, Ibcast, count > 0 ? received : NULL, count, MPI_INT, root, WORLD);
  CHECK_RECEIVED();
}

static void prepare_gather(int varied, int receives) {
  lay_out(varied, 0);
  write_block(in_place && receives ? received + starts[rank] : sent, counts[rank], rank, 0);
  for (int peer = 0; receives && peer < ranks; ++peer)
    write_block(expected + starts[peer], counts[peer], peer, 0);
}

static void gather(int varied) {
  prepare_gather(varied, rank == root);
  const int own = counts[rank];
  if (rank != root && varied) {
    COLLECTIVE(Gatherv, Igatherv, sent, own, MPI_INT, NULL, NULL, NULL, MPI_DATATYPE_NULL, root,
               WORLD);
  } else if (rank != root) {
    COLLECTIVE(Gather, Igather, sent, own, MPI_INT, NULL, -1, MPI_DATATYPE_NULL, root, WORLD);
  } else if (varied) {
    COLLECTIVE(Gatherv, Igatherv, IN_PLACE_OR(sent), own, MPI_INT, received, counts, starts,
               MPI_INT, root, WORLD);
  } else {
    COLLECTIVE(Gather, Igather, IN_PLACE_OR(sent), own, MPI_INT, received, count, MPI_INT, root,
               WORLD);
  }
  CHECK_RECEIVED();
}

static void scatter(int varied) {
  lay_out(varied, 0);
  const int own = counts[rank];
  for (int peer = 0; peer < ranks; ++peer)
    write_block(sent + starts[peer], counts[peer], rank, peer);
  if (rank != root || !in_place) write_block(expected, own, root, rank);
  if (rank != root && varied) {
    COLLECTIVE(Scatterv, Iscatterv, NULL, NULL, NULL, MPI_DATATYPE_NULL, received, own, MPI_INT,
               root, WORLD);
  } else if (rank != root) {
    COLLECTIVE(Scatter, Iscatter, NULL, -1, MPI_DATATYPE_NULL, received, own, MPI_INT, root, WORLD);
  } else if (varied) {
    COLLECTIVE(Scatterv, Iscatterv, sent, counts, starts, MPI_INT, IN_PLACE_OR(received), own,
               MPI_INT, root, WORLD);
  } else {
    COLLECTIVE(Scatter, Iscatter, sent, count, MPI_INT, IN_PLACE_OR(received), own, MPI_INT, root,
               WORLD);
  }
  CHECK_RECEIVED();
}

static void allgather(int varied) {
  prepare_gather(varied, 1);
  MPI_Datatype type = in_place ? MPI_DATATYPE_NULL : MPI_INT;
  if (varied) {
    COLLECTIVE(Allgatherv, Iallgatherv, IN_PLACE_OR(sent), counts[rank], type, received, counts,
               starts, MPI_INT, WORLD);
  } else {
    COLLECTIVE(Allgather, Iallgather, IN_PLACE_OR(sent), count, type, received, count, MPI_INT,
               WORLD);
  }
  CHECK_RECEIVED();
}

static void prepare_alltoall(int varied) {
  lay_out(varied, rank);
  for (int peer = 0; peer < ranks; ++peer) {
    write_block((in_place ? received : sent) + starts[peer], counts[peer], rank, peer);
    write_block(expected + starts[peer], counts[peer], peer, rank);
  }
}

static void alltoall(int varied) {
  prepare_alltoall(varied);
  if (varied) {
    COLLECTIVE(Alltoallv, Ialltoallv, IN_PLACE_OR(sent), counts, starts, MPI_INT, received, counts,
               starts, MPI_INT, WORLD);
  } else {
    COLLECTIVE(Alltoall, Ialltoall, IN_PLACE_OR(sent), count, MPI_INT, received, count, MPI_INT,
               WORLD);
  }
  CHECK_RECEIVED();
}

/* Each block is sent as so many ints, and received as one item of a type of its own. */
static void alltoallw(void) {
  prepare_alltoall(1);
  int offsets[kMaxRanks], ones[kMaxRanks];
  MPI_Datatype ints[kMaxRanks], blocks[kMaxRanks];
  for (int peer = 0; peer < ranks; ++peer) {
    offsets[peer] = starts[peer] * (int)sizeof(int);
    ones[peer] = counts[peer] > 0;
    ints[peer] = MPI_INT;
    MPI_Type_contiguous(counts[peer], MPI_INT, &blocks[peer]);
    MPI_Type_commit(&blocks[peer]);
  }
  COLLECTIVE(Alltoallw, Ialltoallw, IN_PLACE_OR(sent), counts, offsets, ints, received, ones,
             offsets, blocks, WORLD);
  CHECK_RECEIVED();
  for (int peer = 0; peer < ranks; ++peer) MPI_Type_free(&blocks[peer]);
}

/* Expects `length` elements from `first` on, summed over the ranks below `contributors`. */
static void prepare_sum(int total, int is_in_place, int first, int length, int contributors) {
  write_block(is_in_place ? received : sent, total, rank, 0);
  memcpy(expected, received, sizeof expected);
  for (int element = 0; element < length; ++element) {
    expected[element] = 0;
    for (int from = 0; from < contributors; ++from)
      expected[element] += value(from, 0, first + element);
  }
}

static void reduce(void) {
  lay_out(0, 0);
  prepare_sum(count, in_place && rank == root, 0, rank == root ? count : 0, ranks);
  COLLECTIVE(Reduce, Ireduce, rank == root ? IN_PLACE_OR(sent) : sent,
             rank == root ? received : NULL, count, MPI_INT, MPI_SUM, root, WORLD);
  CHECK_RECEIVED();
}

static void allreduce(void) {
  lay_out(0, 0);
  prepare_sum(count, in_place, 0, count, ranks);
  COLLECTIVE(Allreduce, Iallreduce, IN_PLACE_OR(sent), received, count, MPI_INT, MPI_SUM, WORLD);
  CHECK_RECEIVED();
}

static void scan(int exclusive) {
  lay_out(0, 0);
  prepare_sum(count, in_place, 0, count, rank + !exclusive);
  if (exclusive) {
    COLLECTIVE(Exscan, Iexscan, IN_PLACE_OR(sent), received, count, MPI_INT, MPI_SUM, WORLD);
  } else {
    COLLECTIVE(Scan, Iscan, IN_PLACE_OR(sent), received, count, MPI_INT, MPI_SUM, WORLD);
  }
  if (rank > 0 || !exclusive) CHECK_RECEIVED();
}

static void reduce_scatter(int varied) {
  lay_out(varied, 0);
  int total = 0, first = 0;
  for (int peer = 0; peer < ranks; total += counts[peer++]) {
    if (peer == rank) first = total;
  }
  prepare_sum(total, in_place, first, counts[rank], ranks);
  if (varied) {
    COLLECTIVE(Reduce_scatter, Ireduce_scatter, IN_PLACE_OR(sent), received, counts, MPI_INT,
               MPI_SUM, WORLD);
  } else {
    COLLECTIVE(Reduce_scatter_block, Ireduce_scatter_block, IN_PLACE_OR(sent), received, count,
               MPI_INT, MPI_SUM, WORLD);
  }
  /* In place, what follows the result is undefined. */
  CHECK(memcmp(received, expected, (in_place ? counts[rank] : kRoom) * sizeof(int)) == 0);
}

static void run_all(void) {
  COLLECTIVE(Barrier, Ibarrier, WORLD);
  broadcast();
  reduce();
  allreduce();
  alltoallw();
  for (int variant = 0; variant < 2; ++variant) {
    gather(variant);
    scatter(variant);
    allgather(variant);
    alltoall(variant);
    scan(variant);
    reduce_scatter(variant);
  }
}

/* The last rank enters only after it has heard that rank 0 is still waiting. */
static void barrier_waits_for_all(void) {
  MPI_Request request;
  int done = 0;
  if (ranks == 1) return;
  if (rank == ranks - 1) MPI_Recv(NULL, 0, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE);
  MPI_Ibarrier(WORLD, &request);
  for (int poll = 0; rank == 0 && poll < 1000; ++poll) {
    MPI_Test(&request, &done, MPI_STATUS_IGNORE);
    CHECK(!done);
  }
  if (rank == 0) MPI_Send(NULL, 0, MPI_INT, ranks - 1, 0, WORLD);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

/* Each start reads the buffers anew, and ranks may start persistent collectives in any order. */
static void persistent_in_any_order(void) {
  int own = 0, sum = 0, most = 0;
  MPI_Request requests[2];
  PERSISTENT(Allreduce)(&own, &sum, 1, MPI_INT, MPI_SUM, WORLD, MPI_INFO_NULL, &requests[0]);
  PERSISTENT(Allreduce)(&own, &most, 1, MPI_INT, MPI_MAX, WORLD, MPI_INFO_NULL, &requests[1]);
  for (int round = 1; round <= 3; ++round) {
    own = round * rank;
    MPI_Start(&requests[rank % 2]);
    MPI_Start(&requests[1 - rank % 2]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    CHECK(sum == round * ranks * (ranks - 1) / 2 && most == round * (ranks - 1));
  }
  MPI_Request_free(&requests[rank % 2]);
  MPI_Request_free(&requests[1 - rank % 2]);
}

static void many_at_once(void) {
  enum { kCalls = 12 };
  int values[kCalls];
  MPI_Request requests[kCalls];
  for (int call = 0; call < kCalls; ++call) {
    values[call] = call + rank;
    if (call % 2 == 0) MPI_Ibcast(&values[call], 1, MPI_INT, call % ranks, WORLD, &requests[call]);
    if (call % 2 == 1)
      MPI_Iallreduce(MPI_IN_PLACE, &values[call], 1, MPI_INT, MPI_MAX, WORLD, &requests[call]);
  }
  for (int call = kCalls - 1; call >= 0; --call) {
    MPI_Wait(&requests[call], MPI_STATUS_IGNORE);
    CHECK(values[call] == call + (call % 2 == 0 ? call % ranks : ranks - 1));
  }
}

int main(void) {
  begin();
  for (form = 0; form < kForms; ++form) {
    for (in_place = 0; in_place < 2; ++in_place) {
      for (count = 0; count <= kMaxCount; count += kMaxCount) {
        root = (root + 1) % ranks;
        run_all();
      }
    }
  }
  barrier_waits_for_all();
  persistent_in_any_order();
  many_at_once();
  return MPI_Finalize();
}
