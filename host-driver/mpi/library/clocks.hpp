#pragma once

#include <dlfcn.h>

#include <ctime>

namespace wormfold::mpi {

inline constexpr long kNanosecondsPerSecond = 1'000'000'000;
/// The calendar starts on 1 January 2000, UTC.
inline constexpr std::time_t kEpoch = 946'684'800;

/// What the main thread's clock shows. Unlike the program's readings, this one is free.
timespec simulated_time(clockid_t clock);

/// libc's own definition of a function that this library replaces.
template <typename Function>
Function* original(const char* name) {
  // Before glibc 2.36, dlsym gives the condition variables that this version replaced.
  void* const revised = dlvsym(RTLD_NEXT, name, "GLIBC_2.3.2");
  return reinterpret_cast<Function*>(revised != nullptr ? revised : dlsym(RTLD_NEXT, name));
}

}  // namespace wormfold::mpi
