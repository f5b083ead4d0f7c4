// MPI's timers, and libc's clocks and sleeps, in simulated time. Programs find these definitions
// before libc's own. Threads other than the main one keep real time.
#include <mpi.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/select.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/times.h>
#include <threads.h>
#include <unistd.h>

#include <cerrno>
#include <ctime>

#include "clocks.hpp"
#include "link.hpp"

namespace wormfold::mpi {
namespace {

using Cycles = std::uint64_t;

constexpr long kMicrosecondsPerSecond = 1'000'000;
/// Longer waits are cut to this, which the launcher refuses, so that no sum wraps around.
constexpr Cycles kLongestWait = Cycles{1} << 60;

Cycles now() {
  return link::board().now + link::seat().owed;
}

void settle(const char* call) {
  // From a user's operator or a signal handler, the cycles are paid with the next command.
  if (link::seat().in_call) return;
  const link::CallScope scope{call};
  link::pay_owed_cycles();
}

void spend(const char* call, Cycles cycles) {
  link::seat().owed += cycles < kLongestWait ? cycles : kLongestWait;
  settle(call);
}

/// A reading costs a cycle if the clock has not moved since the last one, so that a loop on the
/// clock ends. The longer such a loop runs, the less often it stops to let the others catch up.
Cycles read_clock() {
  constexpr Cycles kReadingsPerCycleAhead = 16;
  static Cycles unread = 0;
  static Cycles repeats = 0;
  if (!link::on_main_thread()) return now();
  if (now() >= unread) {
    repeats = 0;
  } else if (++link::seat().owed > ++repeats / kReadingsPerCycleAhead) {
    settle("reading the clock");
  }
  unread = now() + 1;
  return now();
}

std::time_t epoch_of(clockid_t clock) {
  const bool is_calendar =
      clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE || clock == CLOCK_TAI;
  return is_calendar ? kEpoch : 0;
}

/// Rounded up.
Cycles cycles_in(std::time_t seconds, long nanoseconds) {
  if (seconds < 0) return 0;
  const auto total = static_cast<__uint128_t>(seconds) * kNanosecondsPerSecond + nanoseconds;
  const auto rate = link::board().cycles_per_second;
  if (total / kNanosecondsPerSecond > kLongestWait / rate) return kLongestWait;
  return static_cast<Cycles>((total * rate + kNanosecondsPerSecond - 1) / kNanosecondsPerSecond);
}

timespec time_at(Cycles cycles, clockid_t clock) {
  const Cycles rate = link::board().cycles_per_second;
  return {epoch_of(clock) + static_cast<std::time_t>(cycles / rate),
          static_cast<long>(__uint128_t{cycles % rate} * kNanosecondsPerSecond / rate)};
}

timespec time_on(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return time;
}

}  // namespace

timespec simulated_time(clockid_t clock) {
  return time_at(now(), clock);
}

}  // namespace wormfold::mpi

using namespace wormfold::mpi;

double MPI_Wtime() {
  return static_cast<double>(read_clock()) / static_cast<double>(link::board().cycles_per_second);
}

double MPI_Wtick() {
  return 1 / static_cast<double>(link::board().cycles_per_second);
}

uint64_t MPIX_Cycles() {
  return read_clock();
}

void MPIX_Compute(uint64_t cycles) {
  if (!link::on_main_thread()) link::abort_job(1, "called MPIX_Compute outside its main thread");
  spend(__func__, cycles);
}

// libc's headers give the parameters reserved names.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
#pragma GCC visibility push(default)
extern "C" {

int clock_gettime(clockid_t clock, timespec* time) noexcept {
  if (!link::on_main_thread()) return static_cast<int>(syscall(SYS_clock_gettime, clock, time));
  *time = time_at(read_clock(), clock);
  return 0;
}

int timespec_get(timespec* time, int base) noexcept {
  if (base != TIME_UTC) return 0;
  *time = time_on(CLOCK_REALTIME);
  return base;
}

int gettimeofday(timeval* time, void* zone) noexcept {
  const timespec exact = time_on(CLOCK_REALTIME);
  *time = {exact.tv_sec, exact.tv_nsec / 1000};
  if (zone != nullptr) *static_cast<struct timezone*>(zone) = {};
  return 0;
}

std::time_t time(std::time_t* copy) noexcept {
  const std::time_t seconds = time_on(CLOCK_REALTIME).tv_sec;
  if (copy != nullptr) *copy = seconds;
  return seconds;
}

std::clock_t clock() noexcept {
  const timespec used = time_on(CLOCK_PROCESS_CPUTIME_ID);
  return used.tv_sec * CLOCKS_PER_SEC + used.tv_nsec / (kNanosecondsPerSecond / CLOCKS_PER_SEC);
}

std::clock_t times(tms* used) noexcept {
  const std::clock_t ticks = clock() / (CLOCKS_PER_SEC / sysconf(_SC_CLK_TCK));
  if (used != nullptr) *used = {.tms_utime = ticks};
  return ticks;
}

int getrusage(int who, rusage* usage) noexcept {
  const auto result = static_cast<int>(syscall(SYS_getrusage, who, usage));
  if (result != 0 || who == RUSAGE_CHILDREN || !link::on_main_thread()) return result;
  const timespec used = time_on(CLOCK_PROCESS_CPUTIME_ID);
  usage->ru_utime = {used.tv_sec, used.tv_nsec / 1000};
  usage->ru_stime = {};
  return 0;
}

int clock_nanosleep(clockid_t clock, int flags, const timespec* time, timespec* left) {
  if (!link::on_main_thread()) {
    return syscall(SYS_clock_nanosleep, clock, flags, time, left) == 0 ? 0 : errno;
  }
  if (time->tv_sec < 0 || time->tv_nsec < 0 || time->tv_nsec >= kNanosecondsPerSecond) {
    return EINVAL;
  }
  const bool absolute = (flags & TIMER_ABSTIME) != 0;
  const Cycles start = absolute ? now() : 0;
  const Cycles end = cycles_in(time->tv_sec - (absolute ? epoch_of(clock) : 0), time->tv_nsec);
  spend("sleep", end > start ? end - start : 1);
  return 0;
}

int nanosleep(const timespec* time, timespec* left) {
  const int error = clock_nanosleep(CLOCK_MONOTONIC, 0, time, left);
  if (error == 0) return 0;
  errno = error;
  return -1;
}

int usleep(useconds_t microseconds) {
  const timespec time{microseconds / kMicrosecondsPerSecond,
                      microseconds % kMicrosecondsPerSecond * 1000};
  return nanosleep(&time, nullptr);
}

unsigned sleep(unsigned seconds) {
  timespec time{seconds, 0};
  return nanosleep(&time, &time) == 0 ? 0 : static_cast<unsigned>(time.tv_sec);
}

int thrd_sleep(const timespec* time, timespec* left) {
  const int error = clock_nanosleep(CLOCK_MONOTONIC, 0, time, left);
  return error == 0 ? 0 : error == EINTR ? -1 : -2;
}

// With no descriptors to watch, these two are sleeps.
int select(int count, fd_set* in, fd_set* out, fd_set* errors, timeval* timeout) {
  if (count != 0 || timeout == nullptr || !link::on_main_thread()) {
    static auto* const in_libc = original<int(int, fd_set*, fd_set*, fd_set*, timeval*)>("select");
    return in_libc(count, in, out, errors, timeout);
  }
  const timespec time{timeout->tv_sec + timeout->tv_usec / kMicrosecondsPerSecond,
                      timeout->tv_usec % kMicrosecondsPerSecond * 1000};
  *timeout = {};
  return nanosleep(&time, nullptr);
}

int poll(pollfd* descriptors, nfds_t count, int milliseconds) {
  if (count != 0 || milliseconds < 0) {
    static auto* const in_libc = original<int(pollfd*, nfds_t, int)>("poll");
    return in_libc(descriptors, count, milliseconds);
  }
  const timespec time{milliseconds / 1000, milliseconds % 1000 * 1'000'000L};
  return nanosleep(&time, nullptr);
}

}  // extern "C"
#pragma GCC visibility pop
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
