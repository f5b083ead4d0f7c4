#include "kernel.hpp"

#include <algorithm>

#include "wormfold/errors.hpp"

// The SystemC library refers to this, though a program with its own main never calls it.
[[gnu::weak]] int sc_main(int /*argc*/, char* /*argv*/[]) {
  return 1;
}

namespace wormfold {

Kernel::Kernel(std::optional<Cycles> max_cycles)
    : outer_{sc_core::sc_curr_simcontext},
      limit_{std::min(max_cycles.value_or(kLastCycle), kLastCycle)} {
  if (outer_ != nullptr && outer_->get_status() == sc_core::SC_RUNNING) {
    throw BadInput{"a simulation cannot start inside another one"};
  }
  sc_core::sc_curr_simcontext = new sc_core::sc_simcontext;
}

Kernel::~Kernel() {
  delete sc_core::sc_curr_simcontext;
  sc_core::sc_curr_simcontext = outer_;
}

Kernel::Ending Kernel::run() {
  // Hosts may still act in the last cycle, but the network may not.
  sc_core::sc_start(time_of(limit_) + sc_core::sc_time::from_value(1),
                    sc_core::SC_EXIT_ON_STARVATION);
  if (stopped_) return Ending::stopped;
  stopped_ = true;
  at_limit_ = sc_core::sc_pending_activity();
  return at_limit_ ? Ending::cycle_limit : Ending::starved;
}

void Kernel::stop(const std::exception_ptr& failure) {
  if (stopped_) return;
  stopped_ = true;
  failure_ = failure;
  sc_core::sc_pause();
}

void Kernel::drain() {
  while (sc_core::sc_pending_activity_at_current_time()) sc_core::sc_start(sc_core::SC_ZERO_TIME);
}

void Kernel::rethrow_failure() const {
  if (failure_) std::rethrow_exception(failure_);
}

}  // namespace wormfold
