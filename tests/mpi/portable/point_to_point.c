/* Sends, receives, probes, and every way to wait and test. Each rank sends to the next in a ring.
 */
#include "check.h"

#define WORLD MPI_COMM_WORLD

static int next, previous;

static void sizes_and_order(void) {
  /* The last is longer than the memory that Wormfold's ranks share with the simulator. */
  const int lengths[] = {0, 1, 511, 512, 513, 5000, 2, ranks <= 2 ? 300000 : 3};
  MPI_Request requests[LENGTH(lengths)];
  int* out = malloc(300000 * sizeof(int));
  int* in = malloc(300001 * sizeof(int));
  for (int at = 0; at < 300000; ++at) out[at] = at + rank;
  for (int tag = 0; tag < LENGTH(lengths); ++tag)
    MPI_Isend(out, lengths[tag], MPI_INT, next, tag, WORLD, &requests[tag]);
  for (int tag = 0; tag < LENGTH(lengths); ++tag) {
    MPI_Status status;
    in[lengths[tag]] = -1;
    MPI_Recv(in, 300001, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &status);
    CHECK(status.MPI_SOURCE == previous && status.MPI_TAG == tag);
    CHECK(count_in(&status, MPI_INT) == lengths[tag] && in[lengths[tag]] == -1);
    for (int at = 0; at < lengths[tag]; ++at) CHECK(in[at] == at + previous);
  }
  MPI_Waitall(LENGTH(lengths), requests, MPI_STATUSES_IGNORE);
  free(out);
  free(in);
}

static void synchronous_and_ready(void) {
  int in = -1, done = 0;
  MPI_Request request;
  MPI_Issend(&rank, 1, MPI_INT, next, 0, WORLD, &request);
  for (int poll = 0; poll < 300; ++poll) MPI_Test(&request, &done, MPI_STATUS_IGNORE);
  CHECK(!done);
  MPI_Barrier(WORLD);
  MPI_Recv(&in, 1, MPI_INT, previous, 0, WORLD, MPI_STATUS_IGNORE);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  CHECK(in == previous);

  for (int is_ready = 0; is_ready < 2; ++is_ready) {
    in = -1;
    MPI_Irecv(&in, 1, MPI_INT, previous, 1, WORLD, &request);
    MPI_Barrier(WORLD);
    (is_ready ? MPI_Rsend : MPI_Ssend)(&rank, 1, MPI_INT, next, 1, WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    CHECK(in == previous);
  }
}

static void send_and_receive(void) {
  int in = -1, both[1000];
  MPI_Status status;
  MPI_Sendrecv(&rank, 1, MPI_INT, next, 3, &in, 1, MPI_INT, previous, 3, WORLD, &status);
  CHECK(in == previous && status.MPI_SOURCE == previous && status.MPI_TAG == 3);
  fill(both, LENGTH(both), rank);
  MPI_Sendrecv_replace(both, LENGTH(both), MPI_INT, previous, 4, next, 4, WORLD, &status);
  CHECK(both[0] == next && both[LENGTH(both) - 1] == next && count_in(&status, MPI_INT) == 1000);
  MPI_Sendrecv(&next, 1, MPI_INT, 0, 0, &in, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &status);
  CHECK(in == next && status.MPI_SOURCE == 0);
#if MPI_VERSION >= 4
  MPI_Request requests[2];
  MPI_Isendrecv(&rank, 1, MPI_INT, next, 5, &in, 1, MPI_INT, previous, 5, WORLD, &requests[0]);
  MPI_Isendrecv_replace(both, 1, MPI_INT, next, 6, previous, 6, WORLD, &requests[1]);
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  CHECK(in == previous && both[0] == rank);
#endif
}

static void probes(void) {
  char text[] = "abcde", in[8] = "";
  int found = 1;
  MPI_Status status;
  MPI_Request request;
  MPI_Isend(text, sizeof text, MPI_CHAR, next, 7, WORLD, &request);
  MPI_Probe(MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &status);
  CHECK(status.MPI_SOURCE == previous && status.MPI_TAG == 7 && count_in(&status, MPI_CHAR) == 6);
  CHECK(count_in(&status, MPI_INT) == MPI_UNDEFINED);
  MPI_Iprobe(previous, 8, WORLD, &found, &status);
  CHECK(!found);
  while (!found) MPI_Iprobe(previous, 7, WORLD, &found, &status);
  MPI_Recv(in, sizeof in, MPI_CHAR, status.MPI_SOURCE, status.MPI_TAG, WORLD, &status);
  CHECK(strcmp(in, text) == 0);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static int is_from(const MPI_Status* status, int source) {
  return status->MPI_SOURCE == source && status->MPI_TAG == MPI_ANY_TAG &&
         count_in(status, MPI_INT) == 0;
}

/* No other receive can match such a message, whether or not all of it has arrived. */
static void matched_probes(void) {
  enum { kLong = 5000 };
  static int out[kLong], in[kLong];
  int found = 0, second = -1;
  MPI_Message message;
  MPI_Request requests[3];
  MPI_Status status;
  fill(out, kLong, rank);
  for (int is_blocking = 0; is_blocking < 2; ++is_blocking) {
    fill(in, kLong, -1);
    MPI_Isend(out, kLong, MPI_INT, next, 2, WORLD, &requests[0]);
    MPI_Isend(&next, 1, MPI_INT, next, 2, WORLD, &requests[1]);
    if (is_blocking) MPI_Mprobe(MPI_ANY_SOURCE, 2, WORLD, &message, &status);
    while (!found) MPI_Improbe(previous, MPI_ANY_TAG, WORLD, &found, &message, &status);
    CHECK(status.MPI_SOURCE == previous && count_in(&status, MPI_INT) == kLong);
    if (!is_blocking) MPI_Imrecv(in, kLong, MPI_INT, &message, &requests[2]);
    MPI_Recv(&second, 1, MPI_INT, previous, 2, WORLD, MPI_STATUS_IGNORE);
    if (!is_blocking) MPI_Wait(&requests[2], &status);
    if (is_blocking) MPI_Mrecv(in, kLong, MPI_INT, &message, &status);
    CHECK(second == rank && in[0] == previous && in[kLong - 1] == previous);
    CHECK(status.MPI_TAG == 2 && count_in(&status, MPI_INT) == kLong);
    CHECK(message == MPI_MESSAGE_NULL);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  }

  /* This one has arrived before it gets a buffer. */
  MPI_Isend(&rank, 1, MPI_INT, next, 3, WORLD, &requests[0]);
  MPI_Mprobe(previous, 3, WORLD, &message, MPI_STATUS_IGNORE);
  MPI_Barrier(WORLD);
  MPI_Mrecv(&second, 1, MPI_INT, &message, &status);
  MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
  CHECK(second == previous && status.MPI_SOURCE == previous);

  MPI_Mprobe(MPI_PROC_NULL, 0, WORLD, &message, &status);
  CHECK(message == MPI_MESSAGE_NO_PROC);
  MPI_Mrecv(in, 1, MPI_INT, &message, &status);
  CHECK(message == MPI_MESSAGE_NULL && is_from(&status, MPI_PROC_NULL));
}

/* A synchronous send waits for the matched receive, and those may come in any order. */
static void late_matched_receives(void) {
  int out[2] = {rank, -rank - 1}, in[2] = {0}, done = 0, index = 0;
  MPI_Comm comm;
  MPI_Message messages[2];
  MPI_Request requests[2];
  MPI_Comm_dup(WORLD, &comm);
  for (int at = 0; at < 2; ++at) MPI_Issend(&out[at], 1, MPI_INT, next, 0, comm, &requests[at]);
  for (int at = 0; at < 2; ++at) MPI_Mprobe(previous, 0, comm, &messages[at], MPI_STATUS_IGNORE);
  MPI_Barrier(WORLD);
  for (int poll = 0; poll < 300 && !done; ++poll)
    MPI_Testany(2, requests, &index, &done, MPI_STATUS_IGNORE);
  CHECK(!done);
  MPI_Barrier(WORLD);
  MPI_Mrecv(&in[1], 1, MPI_INT, &messages[1], MPI_STATUS_IGNORE);
  MPI_Comm_free(&comm);
  MPI_Mrecv(&in[0], 1, MPI_INT, &messages[0], MPI_STATUS_IGNORE);
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  CHECK(in[0] == previous && in[1] == -previous - 1);
}

/* More than one of Wormfold's ranks can post without a word to the simulator. */
static void many_receives(void) {
  enum { kReceives = 600 };
  int in[kReceives];
  MPI_Request requests[kReceives];
  for (int at = 0; at < kReceives; ++at)
    MPI_Irecv(&in[at], 1, MPI_INT, previous, 0, WORLD, &requests[at]);
  for (int at = 0; at < kReceives; ++at) MPI_Send(&at, 1, MPI_INT, next, 0, WORLD);
  for (int at = kReceives - 1; at >= 0; --at) {
    MPI_Wait(&requests[at], MPI_STATUS_IGNORE);
    CHECK(in[at] == at);
  }
}

static void nobody_and_nothing(void) {
  int in = -1, flag = 0, index = 0;
  MPI_Status status;
  MPI_Request request;
  MPI_Send(&rank, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD);
  MPI_Recv(&in, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD, &status);
  CHECK(in == -1 && is_from(&status, MPI_PROC_NULL));
  MPI_Iprobe(MPI_PROC_NULL, 0, WORLD, &flag, &status);
  CHECK(flag && is_from(&status, MPI_PROC_NULL));
  MPI_Irecv(&in, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD, &request);
  MPI_Wait(&request, &status);
  CHECK(request == MPI_REQUEST_NULL && is_from(&status, MPI_PROC_NULL));

  MPI_Wait(&request, &status);
  CHECK(is_from(&status, MPI_ANY_SOURCE));
  MPI_Testany(1, &request, &index, &flag, &status);
  CHECK(flag && index == MPI_UNDEFINED);
  MPI_Waitany(1, &request, &index, &status);
  CHECK(index == MPI_UNDEFINED);
  MPI_Waitsome(1, &request, &index, &flag, &status);
  CHECK(index == MPI_UNDEFINED);
}

enum { kMessages = 4 };
enum { kWaitAny, kTestAny, kWaitSome, kTestSome, kTestAll, kWays };

/* Gives how many requests ended, with their positions and statuses. */
static int complete_some(int way, MPI_Request* requests, int* positions, MPI_Status* statuses) {
  int ended = 1;
  if (way == kWaitAny) MPI_Waitany(kMessages, requests, positions, statuses);
  if (way == kTestAny) MPI_Testany(kMessages, requests, positions, &ended, statuses);
  if (way == kWaitSome) MPI_Waitsome(kMessages, requests, &ended, positions, statuses);
  if (way == kTestSome) MPI_Testsome(kMessages, requests, &ended, positions, statuses);
  if (way != kTestAll) return ended;
  MPI_Testall(kMessages, requests, &ended, statuses);
  for (int at = 0; at < kMessages; ++at) positions[at] = at;
  return ended ? kMessages : 0;
}

static void completion(int way) {
  int in[kMessages], positions[kMessages];
  MPI_Request requests[kMessages];
  MPI_Status statuses[kMessages];
  for (int tag = 0; tag < kMessages; ++tag)
    MPI_Irecv(&in[tag], 1, MPI_INT, previous, tag, WORLD, &requests[tag]);
  if (way != kWaitAny && way != kWaitSome)
    CHECK(complete_some(way, requests, positions, statuses) == 0);
  MPI_Barrier(WORLD);
  for (int tag = kMessages - 1; tag >= 0; --tag) MPI_Send(&tag, 1, MPI_INT, next, tag, WORLD);
  for (int left = kMessages; left > 0;) {
    const int ended = complete_some(way, requests, positions, statuses);
    CHECK(ended >= 0 && ended <= left);
    for (int at = 0; at < ended; ++at, --left) {
      const int tag = positions[at];
      CHECK(statuses[at].MPI_TAG == tag && in[tag] == tag && requests[tag] == MPI_REQUEST_NULL);
    }
  }
}

static void persistent_and_freed(void) {
  int out = 0, in = -1, done = 0;
  MPI_Request requests[2];
  MPI_Status status;
  MPI_Recv_init(&in, 1, MPI_INT, previous, 0, WORLD, &requests[0]);
  MPI_Send_init(&out, 1, MPI_INT, next, 0, WORLD, &requests[1]);
  for (int round = 0; round < 3; ++round) {
    out = 100 * round + rank;
    MPI_Startall(2, requests);
    for (done = 0; !done;) MPI_Request_get_status(requests[0], &done, &status);
    CHECK(status.MPI_SOURCE == previous);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    CHECK(in == 100 * round + previous && requests[0] != MPI_REQUEST_NULL);
  }
  MPI_Request_free(&requests[0]);
  MPI_Request_free(&requests[1]);

  MPI_Issend(&rank, 1, MPI_INT, next, 1, WORLD, &requests[0]);
  MPI_Request_free(&requests[0]);
  MPI_Recv(&in, 1, MPI_INT, previous, 1, WORLD, MPI_STATUS_IGNORE);
  CHECK(in == previous && requests[0] == MPI_REQUEST_NULL);
}

static void truncation(void) {
  const int out[4] = {1, 2, 3, 4};
  int in[4] = {0};
  MPI_Request requests[2];
  MPI_Status statuses[2];
  MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
  MPI_Isend(out, 4, MPI_INT, next, 0, WORLD, &requests[0]);
  CHECK(class_of(MPI_Recv(in, 2, MPI_INT, previous, 0, WORLD, statuses)) == MPI_ERR_TRUNCATE);
  CHECK(in[2] == 0);
  MPI_Wait(&requests[0], MPI_STATUS_IGNORE);

  MPI_Isend(out, 4, MPI_INT, next, 0, WORLD, &requests[0]);
  MPI_Irecv(in, 2, MPI_INT, previous, 0, WORLD, &requests[1]);
  CHECK(class_of(MPI_Waitall(2, requests, statuses)) == MPI_ERR_IN_STATUS);
  CHECK(statuses[0].MPI_ERROR == MPI_SUCCESS &&
        class_of(statuses[1].MPI_ERROR) == MPI_ERR_TRUNCATE);

  MPI_Message message;
  MPI_Isend(out, 4, MPI_INT, next, 0, WORLD, &requests[0]);
  MPI_Mprobe(previous, 0, WORLD, &message, MPI_STATUS_IGNORE);
  CHECK(class_of(MPI_Mrecv(in, 2, MPI_INT, &message, statuses)) == MPI_ERR_TRUNCATE && in[2] == 0);
  MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
}

int main(void) {
  begin();
  next = (rank + 1) % ranks;
  previous = (rank + ranks - 1) % ranks;
  sizes_and_order();
  synchronous_and_ready();
  send_and_receive();
  probes();
  matched_probes();
  late_matched_receives();
  many_receives();
  nobody_and_nothing();
  for (int way = 0; way < kWays; ++way) completion(way);
  persistent_and_freed();
  truncation();
  return MPI_Finalize();
}
