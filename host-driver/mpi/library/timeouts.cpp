// libc's waits for other threads, with a deadline. The main thread works its deadlines out on the
// simulated clock, where the kernel would find them long past. So it waits for as long in real
// time, in which those threads run, and if that runs out its own clock moves on to the deadline.
#include <pthread.h>
#include <semaphore.h>
#include <sys/syscall.h>
#include <threads.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <limits>

#include "clocks.hpp"
#include "link.hpp"

namespace wormfold::mpi {
namespace {

__int128_t nanoseconds_in(const timespec& time) {
  return __int128_t{time.tv_sec} * kNanosecondsPerSecond + time.tv_nsec;
}

__int128_t distance(const timespec& from, const timespec& to) {
  const auto difference = nanoseconds_in(to) - nanoseconds_in(from);
  return std::max(difference, -difference);
}

timespec in_real_time(const timespec& deadline, const timespec& simulated, const timespec& real) {
  const auto end = nanoseconds_in(real) +
                   std::max<__int128_t>(nanoseconds_in(deadline) - nanoseconds_in(simulated), 0);
  const auto seconds =
      std::min<__int128_t>(end / kNanosecondsPerSecond, std::numeric_limits<std::time_t>::max());
  return {static_cast<std::time_t>(seconds), static_cast<long>(end % kNanosecondsPerSecond)};
}

/// `timed_out` is what `wait` then gives, or -1 if it sets errno.
int wait_with_deadline(const timespec* deadline, int timed_out, const auto& wait) {
  if (!link::on_main_thread() || deadline == nullptr || deadline->tv_nsec < 0 ||
      deadline->tv_nsec >= kNanosecondsPerSecond) {
    return wait(deadline);
  }
  // A condition variable does not tell which clock it uses, but the deadline does.
  const clockid_t clock = deadline->tv_sec >= kEpoch ? CLOCK_REALTIME : CLOCK_MONOTONIC;
  const timespec simulated = simulated_time(clock);
  timespec real{};
  syscall(SYS_clock_gettime, clock, &real);
  // Another thread may have worked it out, and those read the real clock.
  if (distance(real, *deadline) < distance(simulated, *deadline)) return wait(deadline);
  const timespec real_deadline = in_real_time(*deadline, simulated, real);
  const int result = wait(&real_deadline);
  if (result != timed_out || (result == -1 && errno != ETIMEDOUT)) return result;
  clock_nanosleep(clock, TIMER_ABSTIME, deadline, nullptr);
  errno = ETIMEDOUT;
  return result;
}

}  // namespace
}  // namespace wormfold::mpi

using namespace wormfold::mpi;

#define WORMFOLD_LIST(...) __VA_ARGS__
/// The deadline follows the `parameters`, whose names are the `arguments`.
#define WORMFOLD_TIMED(name, timed_out, parameters, arguments, ...)                               \
  int name(WORMFOLD_LIST parameters, const timespec* deadline) __VA_ARGS__ {                      \
    static auto* const in_libc = original<int(WORMFOLD_LIST parameters, const timespec*)>(#name); \
    return wait_with_deadline(deadline, timed_out, [&](const timespec* real) {                    \
      return in_libc(WORMFOLD_LIST arguments, real);                                              \
    });                                                                                           \
  }

// libc's headers give the parameters reserved names.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
#pragma GCC visibility push(default)
extern "C" {

WORMFOLD_TIMED(pthread_cond_timedwait, ETIMEDOUT, (pthread_cond_t * it, pthread_mutex_t* mutex),
               (it, mutex))
WORMFOLD_TIMED(pthread_cond_clockwait, ETIMEDOUT,
               (pthread_cond_t * it, pthread_mutex_t* mutex, clockid_t clock), (it, mutex, clock))
WORMFOLD_TIMED(pthread_mutex_timedlock, ETIMEDOUT, (pthread_mutex_t * it), (it), noexcept)
WORMFOLD_TIMED(pthread_mutex_clocklock, ETIMEDOUT, (pthread_mutex_t * it, clockid_t clock),
               (it, clock), noexcept)
WORMFOLD_TIMED(pthread_rwlock_timedrdlock, ETIMEDOUT, (pthread_rwlock_t * it), (it), noexcept)
WORMFOLD_TIMED(pthread_rwlock_timedwrlock, ETIMEDOUT, (pthread_rwlock_t * it), (it), noexcept)
WORMFOLD_TIMED(pthread_rwlock_clockrdlock, ETIMEDOUT, (pthread_rwlock_t * it, clockid_t clock),
               (it, clock), noexcept)
WORMFOLD_TIMED(pthread_rwlock_clockwrlock, ETIMEDOUT, (pthread_rwlock_t * it, clockid_t clock),
               (it, clock), noexcept)
WORMFOLD_TIMED(pthread_timedjoin_np, ETIMEDOUT, (pthread_t it, void** result), (it, result))
WORMFOLD_TIMED(pthread_clockjoin_np, ETIMEDOUT, (pthread_t it, void** result, clockid_t clock),
               (it, result, clock))
WORMFOLD_TIMED(sem_timedwait, -1, (sem_t * it), (it))
WORMFOLD_TIMED(sem_clockwait, -1, (sem_t * it, clockid_t clock), (it, clock))
WORMFOLD_TIMED(cnd_timedwait, thrd_timedout, (cnd_t * it, mtx_t* mutex), (it, mutex))
WORMFOLD_TIMED(mtx_timedlock, thrd_timedout, (mtx_t * it), (it))

}  // extern "C"
#pragma GCC visibility pop
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
