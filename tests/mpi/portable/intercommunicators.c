/* Ranks 1 and 2 are one group, and the rest are the other. It needs at least 4 ranks. */
#include "forms.h"

static MPI_Comm inter;
static int in_pair, own, size, remote_size;
/* The world ranks of the other group. */
static int remote[kMaxRanks];

static int remote_sum(void) {
  int sum = 0;
  for (int peer = 0; peer < remote_size; ++peer) sum += remote[peer];
  return sum;
}

static void connect_groups(void) {
  MPI_Comm local;
  int is_inter = 0;
  in_pair = rank == 1 || rank == 2;
  MPI_Comm_split(MPI_COMM_WORLD, in_pair, 0, &local);
  MPI_Intercomm_create(local, 1, MPI_COMM_WORLD, in_pair ? 3 : 2, 5, &inter);
  own = rank_in(local);
  size = size_of(local);
  MPI_Comm_free(&local);

  MPI_Comm_test_inter(inter, &is_inter);
  MPI_Comm_remote_size(inter, &remote_size);
  CHECK(is_inter && rank_in(inter) == own && size_of(inter) == size && remote_size == ranks - size);
  MPI_Group world, others;
  MPI_Comm_group(MPI_COMM_WORLD, &world);
  MPI_Comm_remote_group(inter, &others);
  for (int peer = 0; peer < remote_size; ++peer) {
    MPI_Group_translate_ranks(others, 1, &peer, world, &remote[peer]);
    CHECK(remote[peer] == (in_pair ? (peer == 0 ? 0 : peer + 2) : peer + 1));
  }
}

static void messages(void) {
  MPI_Request request;
  MPI_Isend(&rank, 1, MPI_INT, 1, 0, inter, &request);
  for (int count = 0; own == 1 && count < remote_size; ++count) {
    int in = -1;
    MPI_Status probed, status;
    MPI_Message message;
    MPI_Probe(MPI_ANY_SOURCE, 0, inter, &probed);
    if (count == 0) {
      MPI_Recv(&in, 1, MPI_INT, probed.MPI_SOURCE, 0, inter, &status);
    } else {
      MPI_Mprobe(probed.MPI_SOURCE, 0, inter, &message, &probed);
      MPI_Mrecv(&in, 1, MPI_INT, &message, &status);
    }
    CHECK(status.MPI_SOURCE == probed.MPI_SOURCE && in == remote[status.MPI_SOURCE]);
  }
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

/* The root is rank 1 of one group. */
static void rooted(int has_root) {
  const int root = !has_root ? 1 : own == 1 ? MPI_ROOT : MPI_PROC_NULL;
  int one = rank, all[kMaxRanks], ones[kMaxRanks], backwards[kMaxRanks];
  for (int peer = 0; peer < remote_size; ++peer)
    ones[peer] = 1, backwards[peer] = remote_size - 1 - peer;

  COLLECTIVE(Bcast, Ibcast, &one, 1, MPI_INT, root, inter);
  CHECK(one == (has_root ? rank : remote[1]));
  COLLECTIVE(Reduce, Ireduce, &rank, &one, 1, MPI_INT, MPI_SUM, root, inter);
  if (root == MPI_ROOT) CHECK(one == remote_sum());

  COLLECTIVE(Gather, Igather, &rank, 1, MPI_INT, all, 1, MPI_INT, root, inter);
  if (root == MPI_ROOT) CHECK(memcmp(all, remote, remote_size * sizeof(int)) == 0);
  COLLECTIVE(Scatter, Iscatter, all, 1, MPI_INT, &one, 1, MPI_INT, root, inter);
  if (!has_root) CHECK(one == rank);

  one = -1;
  COLLECTIVE(Gatherv, Igatherv, &rank, 1, MPI_INT, all, ones, backwards, MPI_INT, root, inter);
  if (root == MPI_ROOT) CHECK(all[0] == remote[remote_size - 1]);
  COLLECTIVE(Scatterv, Iscatterv, all, ones, backwards, MPI_INT, &one, 1, MPI_INT, root, inter);
  if (!has_root) CHECK(one == rank);
}

static void exchanges(void) {
  int out[kMaxRanks], in[5][kMaxRanks], ones[kMaxRanks], places[kMaxRanks], offsets[kMaxRanks];
  MPI_Datatype types[kMaxRanks];
  for (int peer = 0; peer < remote_size; ++peer) {
    out[peer] = 100 * rank + peer;
    ones[peer] = 1;
    places[peer] = peer;
    offsets[peer] = peer * (int)sizeof(int);
    types[peer] = MPI_INT;
  }
  COLLECTIVE(Barrier, Ibarrier, inter);
  COLLECTIVE(Allgather, Iallgather, &rank, 1, MPI_INT, in[0], 1, MPI_INT, inter);
  COLLECTIVE(Allgatherv, Iallgatherv, &rank, 1, MPI_INT, in[1], ones, places, MPI_INT, inter);
  COLLECTIVE(Alltoall, Ialltoall, out, 1, MPI_INT, in[2], 1, MPI_INT, inter);
  COLLECTIVE(Alltoallv, Ialltoallv, out, ones, places, MPI_INT, in[3], ones, places, MPI_INT,
             inter);
  COLLECTIVE(Alltoallw, Ialltoallw, out, ones, offsets, types, in[4], ones, offsets, types, inter);
  for (int call = 0; call < 5; ++call) {
    for (int peer = 0; peer < remote_size; ++peer) {
      CHECK(in[call][peer] == (call < 2 ? remote[peer] : 100 * remote[peer] + own));
    }
  }
}

static void reductions(void) {
  int out[2 * kMaxRanks], in[kMaxRanks], counts[kMaxRanks];
  for (int at = 0; at < size * remote_size; ++at) out[at] = rank + 100 * at;
  COLLECTIVE(Allreduce, Iallreduce, out, in, 2, MPI_INT, MPI_SUM, inter);
  CHECK(in[0] == remote_sum() && in[1] == remote_sum() + 100 * remote_size);

  fill(counts, size, remote_size);
  for (int varied = 0; varied < 2; ++varied) {
    if (varied) {
      COLLECTIVE(Reduce_scatter, Ireduce_scatter, out, in, counts, MPI_INT, MPI_SUM, inter);
    } else {
      COLLECTIVE(Reduce_scatter_block, Ireduce_scatter_block, out, in, remote_size, MPI_INT,
                 MPI_SUM, inter);
    }
    for (int at = 0; at < remote_size; ++at) {
      CHECK(in[at] == remote_sum() + 100 * (own * remote_size + at) * remote_size);
      in[at] = -1;
    }
  }
}

static void derived(void) {
  MPI_Comm comm;
  int result = 0;
  MPI_Comm_dup(inter, &comm);
  MPI_Comm_compare(inter, comm, &result);
  CHECK(result == MPI_CONGRUENT);
  MPI_Comm_free(&comm);

  for (int pair_is_high = 0; pair_is_high < 2; ++pair_is_high) {
    const int high = in_pair == pair_is_high;
    MPI_Intercomm_merge(inter, high, &comm);
    CHECK(size_of(comm) == ranks && rank_in(comm) == own + (high ? remote_size : 0));
    MPI_Comm_free(&comm);
  }

  /* Only the colors 0 and 1 are on both sides. */
  MPI_Comm_split(inter, own, 0, &comm);
  CHECK((comm == MPI_COMM_NULL) == (own > 1));
  if (own <= 1) {
    MPI_Allreduce(&rank, &result, 1, MPI_INT, MPI_SUM, comm);
    CHECK(result == remote[own]);
    MPI_Comm_free(&comm);
  }

  MPI_Group local, second;
  MPI_Comm_group(inter, &local);
  MPI_Group_incl(local, 1, (int[]){1}, &second);
  MPI_Comm_create(inter, second, &comm);
  CHECK((comm == MPI_COMM_NULL) == (own != 1));
  if (own == 1) {
    MPI_Allreduce(&rank, &result, 1, MPI_INT, MPI_SUM, comm);
    CHECK(result == remote[1]);
    MPI_Comm_free(&comm);
  }
}

int main(void) {
  begin();
  CHECK(ranks >= 4);
  connect_groups();
  messages();
  for (form = 0; form < kForms; ++form) {
    rooted(in_pair);
    rooted(!in_pair);
    exchanges();
    reductions();
  }
  derived();
  MPI_Comm_free(&inter);
  return MPI_Finalize();
}
