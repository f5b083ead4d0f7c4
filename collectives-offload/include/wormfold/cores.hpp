#pragma once

#include <sched.h>

#include <initializer_list>

namespace wormfold {

/// The cores that the calling thread may use, which it gets back at the end of the scope. Placing
/// threads only gains speed, so nothing here reports a failure.
class OwnCores {
 public:
  OwnCores() : known_{sched_getaffinity(0, sizeof cores_, &cores_) == 0} {}
  OwnCores(const OwnCores&) = delete;
  OwnCores& operator=(const OwnCores&) = delete;
  ~OwnCores() {
    if (known_) sched_setaffinity(0, sizeof cores_, &cores_);
  }

  /// Holds this thread and another on the present core. The other needs an OwnCores of its own.
  void stay_with(pid_t other) const {
    const int core = sched_getcpu();
    if (!known_ || core < 0) return;
    cpu_set_t one{};
    CPU_SET(core, &one);
    for (const pid_t thread : {pid_t{0}, other}) sched_setaffinity(thread, sizeof one, &one);
  }

  /// Moves this thread off that core, if it has another.
  void leave(int core) const {
    if (!known_ || core < 0) return;
    cpu_set_t others = cores_;
    CPU_CLR(core, &others);
    sched_setaffinity(0, sizeof others, &others);
  }

 private:
  cpu_set_t cores_{};
  bool known_;
};

}  // namespace wormfold
