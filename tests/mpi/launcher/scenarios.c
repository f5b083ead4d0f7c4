/* Programs for launcher_test.sh, chosen by the first argument. Most of them misbehave. */
#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/select.h>
#include <sys/time.h>
#include <sys/times.h>
#include <threads.h>
#include <time.h>
#include <unistd.h>

#include "../portable/check.h"

#define WORLD MPI_COMM_WORLD

static int number;

static void sum(void) {
  MPI_Allreduce(&rank, &number, 1, MPI_INT, MPI_SUM, WORLD);
  if (rank == 0) printf("%d ranks add up to %d\n", ranks, number);
}

/* Higher ranks end their lines sooner. */
static void lines(void) {
  printf("rank %d", rank);
  fflush(stdout);
  MPIX_Compute(100 * (ranks - rank));
  printf(" in cycle %d\n", (int)MPIX_Cycles());
  fprintf(stderr, "error of %d\n", rank);
  MPI_Barrier(WORLD);
  printf("unfinished %d", rank);
}

/* Far more than a pipe holds. */
static void flood(void) {
  for (int line = 0; line < 20000; ++line) printf("line %d of rank %d\n", line, rank);
}

static void input(void) {
  MPIX_Compute(ranks - rank);
  if (scanf("%d", &number) == 1) printf("rank %d read %d\n", rank, number);
}

static void clocks(void) {
  struct timespec steady;
  struct timeval calendar;
  sleep(2);
  printf("%.9f\n", MPI_Wtime());
  usleep(1500);
  clock_gettime(CLOCK_MONOTONIC, &steady);
  printf("%ld %ld\n", (long)steady.tv_sec, steady.tv_nsec);
  nanosleep(&(struct timespec){0, 500000}, NULL);
  gettimeofday(&calendar, NULL);
  printf("%ld %ld\n", (long)calendar.tv_sec, (long)calendar.tv_usec);
  for (const clock_t start = clock(); clock() < start + CLOCKS_PER_SEC / 1000;) continue;
  printf("%ld %ld\n", (long)time(NULL), (long)clock());
}

static void rarer_clocks(void) {
  struct rusage usage;
  struct tms used;
  thrd_sleep(&(struct timespec){100, 0}, NULL);
  select(0, NULL, NULL, NULL, &(struct timeval){20, 500});
  poll(NULL, 0, 3040);
  getrusage(RUSAGE_SELF, &usage);
  times(&used);
  printf("%ld %ld\n", (long)usage.ru_utime.tv_sec, (long)usage.ru_utime.tv_usec);
  printf("%.2f\n", (double)used.tms_utime / (double)sysconf(_SC_CLK_TCK));

  fd_set output;
  FD_ZERO(&output);
  FD_SET(STDOUT_FILENO, &output);
  CHECK(select(STDOUT_FILENO + 1, NULL, &output, NULL, NULL) == 1);
  CHECK(poll(&(struct pollfd){STDOUT_FILENO, POLLOUT, 0}, 1, 1000) == 1);
}

static sem_t posted;

static void* post_soon(void* unused) {
  usleep(20000);
  sem_post(&posted);
  return unused;
}

static struct timespec from_now(clockid_t clock, long seconds, long nanoseconds) {
  struct timespec time;
  clock_gettime(clock, &time);
  return (struct timespec){time.tv_sec + seconds, time.tv_nsec + nanoseconds};
}

static void* set_deadline(void* deadline) {
  *(struct timespec*)deadline = from_now(CLOCK_REALTIME, 0, 1000000);
  return NULL;
}

static void timeouts(void) {
  pthread_t thread;
  sem_init(&posted, 0, 0);
  pthread_create(&thread, NULL, post_soon, NULL);
  struct timespec deadline = from_now(CLOCK_REALTIME, 1000, 0);
  CHECK(sem_timedwait(&posted, &deadline) == 0);
  pthread_join(thread, NULL);
  deadline = from_now(CLOCK_REALTIME, 0, 2000000);
  CHECK(sem_timedwait(&posted, &deadline) == -1 && errno == ETIMEDOUT);
  printf("%.4f\n", MPI_Wtime());

  const clockid_t clocks[] = {CLOCK_REALTIME, CLOCK_MONOTONIC};
  pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&mutex);
  for (int at = 0; at < LENGTH(clocks); ++at) {
    pthread_condattr_t attributes;
    pthread_cond_t condition;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, clocks[at]);
    pthread_cond_init(&condition, &attributes);
    deadline = from_now(clocks[at], 0, 3000000);
    CHECK(pthread_cond_timedwait(&condition, &mutex, &deadline) == ETIMEDOUT);
    printf("%.4f\n", MPI_Wtime());
  }

  pthread_create(&thread, NULL, set_deadline, &deadline);
  pthread_join(thread, NULL);
  CHECK(sem_timedwait(&posted, &deadline) == -1 && errno == ETIMEDOUT);
  printf("%.4f\n", MPI_Wtime());
}

/* The receives and the second wait reach the simulator only with the calls that follow them. */
static void notes(void) {
  int in[2];
  MPI_Request requests[2];
  for (int at = 0; at < 2; ++at) MPI_Irecv(&in[at], 1, MPI_INT, rank, 0, WORLD, &requests[at]);
  for (int at = 0; at < 2; ++at) MPI_Send(&at, 1, MPI_INT, rank, 0, WORLD);
  for (int at = 1; at >= 0; --at) MPI_Wait(&requests[at], MPI_STATUS_IGNORE);
}

static void polls(void) {
  const uint64_t start = MPIX_Cycles();
  for (int poll = 0; poll < 25; ++poll) MPI_Iprobe(0, 0, WORLD, &number, MPI_STATUS_IGNORE);
  printf("%d cycles\n", (int)(MPIX_Cycles() - start));
}

static void endless_poll(void) {
  while (!number) MPI_Iprobe(0, 0, WORLD, &number, MPI_STATUS_IGNORE);
}

static void paths(void) {
  long double wide = 1;
  int all[kMaxRanks];
  sum();
  MPI_Gather(&rank, 1, MPI_INT, all, 1, MPI_INT, 0, WORLD);
  MPI_Scan(MPI_IN_PLACE, &wide, 1, MPI_LONG_DOUBLE, MPI_SUM, WORLD);
  MPIX_Compute(1000 + rank);
}

static void channels(void) {
  enum { kMoreThanFit = 20 };
  MPI_Comm comms[kMoreThanFit];
  for (int at = 0; at < kMoreThanFit; ++at) {
    MPI_Comm_dup(WORLD, &comms[at]);
    MPI_Barrier(comms[at]);
  }
  for (int at = 0; at < kMoreThanFit; ++at) MPI_Comm_free(&comms[at]);

  for (int round = 0; round < kMoreThanFit; ++round) {
    MPI_Request request;
    MPI_Comm_dup(WORLD, &comms[0]);
    MPI_Bcast(&number, 1, MPI_INT, 0, comms[0]);
    MPI_Barrier_init(comms[0], MPI_INFO_NULL, &request);
    MPI_Start(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Request_free(&request);
    MPI_Comm_free(&comms[0]);
  }
}

static long launchers_pages(void) {
  char name[64];
  long pages = 0;
  snprintf(name, sizeof name, "/proc/%d/statm", getppid());
  FILE* file = fopen(name, "r");
  CHECK(fscanf(file, "%*d %ld", &pages) == 1);
  fclose(file);
  return pages;
}

/* Each round frees a persistent collective, and a communicator that a request still uses. */
static void churn(void) {
  long pages = 0;
  for (int round = 0; round < 1000; ++round) {
    MPI_Comm comm;
    MPI_Request request;
    if (round == 100) pages = launchers_pages();
    MPI_Comm_dup(WORLD, &comm);
    MPI_Barrier_init(comm, MPI_INFO_NULL, &request);
    MPI_Start(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Request_free(&request);
    MPI_Isend(&rank, 1, MPI_INT, rank, 0, comm, &request);
    MPI_Recv(&number, 1, MPI_INT, rank, 0, comm, MPI_STATUS_IGNORE);
    MPI_Comm_free(&comm);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  }
  CHECK((launchers_pages() - pages) * sysconf(_SC_PAGESIZE) < 256 << 10);
}

static void crash(void) {
  MPI_Barrier(WORLD);
  if (rank == 2) raise(SIGSEGV);
  MPI_Barrier(WORLD);
}

static void kill_self(void* in, void* in_out, int* length, MPI_Datatype* type) {
  (void)in, (void)in_out, (void)length, (void)type;
  raise(SIGKILL);
}

static void crash_in_operator(void) {
  MPI_Op op;
  MPI_Op_create(kill_self, 1, &op);
  MPI_Allreduce(&rank, &number, 1, MPI_INT, op, WORLD);
}

/* Rank 0 signals rank 1, which waits for a message, and then never gives up its turn. */
static void signal_out_of_turn(int signal) {
  number = getpid();
  MPI_Bcast(&number, 1, MPI_INT, 1, WORLD);
  if (rank != 0) MPI_Recv(&number, 1, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE);
  MPIX_Compute(10000);
  kill(number, signal);
  for (;;) pause();
}

static void killed_out_of_turn(void) {
  signal_out_of_turn(SIGKILL);
}

static void abort_on_signal(int signal) {
  MPI_Abort(WORLD, signal); /* NOLINT(bugprone-signal-handler): programs do it */
}

static void abort_out_of_turn(void) {
  signal(SIGALRM, abort_on_signal);
  signal_out_of_turn(SIGALRM);
}

static void early_exit(void) {
  if (rank == 1) exit(0);
  MPI_Barrier(WORLD);
}

static void late_exit(void) {
  MPI_Finalize();
  if (rank == 1) exit(5);
  usleep(1);
  printf("rank %d went on\n", rank);
  exit(0);
}

static void abort_job(void) {
  if (rank == 3) printf("last words");
  if (rank == 3) MPI_Abort(WORLD, 42);
  MPI_Barrier(WORLD);
}

static void bad_rank(void) {
  MPI_Send(NULL, 0, MPI_INT, 9, 0, WORLD);
}

static void stale_handle(void) {
  MPI_Comm comm;
  MPI_Comm_dup(WORLD, &comm);
  MPI_Comm stale = comm;
  MPI_Comm_free(&comm);
  MPI_Comm_dup(WORLD, &comm);
  MPI_Barrier(stale);
}

static void too_long(void) {
  MPI_Bcast(&number, 1 << 30, MPI_INT, 0, WORLD);
}

static void* call_barrier(void* unused) {
  MPI_Barrier(WORLD);
  return unused;
}

static void other_thread(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, call_barrier, NULL);
  pthread_join(thread, NULL);
}

static void mismatch(void) {
  if (rank == 2) MPI_Bcast(&number, 1, MPI_INT, 0, WORLD);
  if (rank != 2) MPI_Allreduce(&rank, &number, 1, MPI_INT, MPI_SUM, WORLD);
}

static void mismatched_split(void) {
  MPI_Comm part;
  MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
  const int error = rank == 0 ? MPI_Barrier(WORLD) : MPI_Comm_split(WORLD, 0, 0, &part);
  CHECK(class_of(error) == MPI_ERR_NOT_SAME);
}

static void deadlock(void) {
  if (rank == 0) MPI_Recv(&number, 1, MPI_INT, 1, 7, WORLD, MPI_STATUS_IGNORE);
  MPI_Barrier(WORLD);
}

/* Prints the process ids of the rank and of a child that it leaves behind. */
static void leave_child(void) {
  const pid_t child = fork();
  if (child == 0) {
    for (;;) pause();
  }
  printf("%d\n%d\n", getpid(), child);
}

static void hang(void) {
  printf("%d\n", getpid());
  MPI_Barrier(WORLD);
  for (;;) pause();
}

static void hang_with_child(void) {
  leave_child();
  MPI_Barrier(WORLD);
  for (;;) pause();
}

#define SCENARIO(name) \
  { #name, name }

static const struct {
  const char* name;
  void (*run)(void);
} scenarios[] = {SCENARIO(sum),
                 SCENARIO(lines),
                 SCENARIO(flood),
                 SCENARIO(input),
                 SCENARIO(clocks),
                 SCENARIO(rarer_clocks),
                 SCENARIO(timeouts),
                 SCENARIO(notes),
                 SCENARIO(churn),
                 SCENARIO(polls),
                 SCENARIO(endless_poll),
                 SCENARIO(paths),
                 SCENARIO(channels),
                 SCENARIO(crash),
                 SCENARIO(crash_in_operator),
                 SCENARIO(killed_out_of_turn),
                 SCENARIO(abort_out_of_turn),
                 SCENARIO(early_exit),
                 SCENARIO(late_exit),
                 SCENARIO(abort_job),
                 SCENARIO(bad_rank),
                 SCENARIO(stale_handle),
                 SCENARIO(too_long),
                 SCENARIO(other_thread),
                 SCENARIO(mismatch),
                 SCENARIO(mismatched_split),
                 SCENARIO(deadlock),
                 SCENARIO(leave_child),
                 SCENARIO(hang),
                 SCENARIO(hang_with_child)};

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  rank = rank_in(WORLD);
  ranks = size_of(WORLD);
  int at = 0;
  while (at < LENGTH(scenarios) && strcmp(scenarios[at].name, argv[1]) != 0) ++at;
  CHECK(at < LENGTH(scenarios));
  scenarios[at].run();
  return MPI_Finalize();
}
