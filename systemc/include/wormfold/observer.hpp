#pragma once

#include <limits>
#include <string>

#include "wormfold/call_listener.hpp"
#include "wormfold/fabric.hpp"
#include "wormfold/network_config.hpp"

namespace wormfold {

/// From `first` to `last`, both included.
struct CycleWindow {
  Cycles first = 0;
  Cycles last = std::numeric_limits<Cycles>::max();

  [[nodiscard]] bool holds(Cycles cycle) const { return cycle >= first && cycle <= last; }
};

/// Watches runs, and changes nothing in them.
class Observer : public CallListener, public PinWatcher {
 public:
  /// What is not asked for is not reported, and costs no time.
  struct Interest {
    bool calls = false;    ///< the functions of CallListener
    bool pins = false;     ///< those of PinWatcher
    bool signals = false;  ///< nodes that can write waveforms, in place of any `make_fabric`
  };

  [[nodiscard]] virtual Interest interest() const = 0;
  /// An experiment of several runs names the next one.
  virtual void announce(const std::string& /*name*/) {}
  /// Throws BadInput for a network that it cannot watch, before any time is spent on its nodes.
  virtual void accept(const NetworkConfig& /*config*/) const {}
  /// A run starts, on a network fresh from reset. The fabric lasts until `end`.
  virtual void begin(const NetworkConfig& /*config*/, Fabric& /*fabric*/) {}
  /// The experiment measures the cycles from `first` up to, but not including, `end`.
  virtual void measure(Cycles /*first*/, Cycles /*end*/) {}
  /// The run is over, perhaps by a failure. Nothing in the network moved after `last_edge`.
  virtual void end(Cycles /*last_edge*/) {}
};

[[nodiscard]] inline bool wants_signals(const Observer* observer) {
  return observer != nullptr && observer->interest().signals;
}

}  // namespace wormfold
