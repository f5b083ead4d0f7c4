#pragma once

#include <exception>
#include <optional>
#include <systemc>

#include "wormfold/units.hpp"

namespace wormfold {

/// A SystemC simulation context of its own, so that a program can run one simulation after another.
/// Modules and events must be made after it and destroyed before it.
///
/// Hosts act at whole cycles, and the network half a cycle later, so their order is never in doubt.
class Kernel {
 public:
  enum class Ending { stopped, starved, cycle_limit };

  /// SystemC's clock holds no more.
  static constexpr Cycles kLastCycle = Cycles{1} << 52;

  explicit Kernel(std::optional<Cycles> max_cycles);
  Kernel(const Kernel&) = delete;
  Kernel& operator=(const Kernel&) = delete;
  ~Kernel();

  /// A time too long for the clock comes out just past its end.
  static sc_core::sc_time time_of(Cycles cycles) {
    return sc_core::sc_time::from_value(std::min(cycles, kLastCycle + 1) * kTicks);
  }
  static sc_core::sc_time half_cycle() { return sc_core::sc_time::from_value(kTicks / 2); }
  static Cycles now() { return sc_core::sc_time_stamp().value() / kTicks; }

  Ending run();
  /// How long `run` has run.
  [[nodiscard]] Cycles cycles() const { return at_limit_ ? limit_ : now(); }
  /// From a process: ends `run`. Only the first call counts.
  void stop(const std::exception_ptr& failure = nullptr);
  [[nodiscard]] bool stopped() const { return stopped_; }
  /// After `run`: lets processes that were woken meanwhile run to their end.
  static void drain();
  void rethrow_failure() const;

 private:
  static constexpr sc_dt::uint64 kTicks = 1000;

  sc_core::sc_simcontext* outer_;
  Cycles limit_;
  bool stopped_ = false;
  bool at_limit_ = false;
  std::exception_ptr failure_;
};

}  // namespace wormfold
