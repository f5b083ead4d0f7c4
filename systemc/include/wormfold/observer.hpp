#pragma once

#include <cstdint>

#include "wormfold/call_listener.hpp"
#include "wormfold/fabric.hpp"
#include "wormfold/network_config.hpp"

namespace wormfold {

/// Watches runs, and changes nothing in them.
class Observer : public CallListener {
 public:
  /// What is not asked for is not reported, and costs no time.
  struct Interest {
    bool calls = false;  ///< the functions of CallListener
    bool pins = false;   ///< `drive` and `edge`
  };

  [[nodiscard]] virtual Interest interest() const = 0;
  /// A run starts, on a network fresh from reset.
  virtual void begin(const NetworkConfig& /*config*/) {}
  /// The experiment measures the cycles from `first` up to, but not including, `end`.
  virtual void measure(Cycles /*first*/, Cycles /*end*/) {}
  /// A host offers or takes something at the coming edge.
  virtual void drive(std::uint32_t /*node*/, const HostInputs& /*inputs*/) {}
  /// Just before the edge that ends cycle `now`. Cycles in which nothing moves have none.
  virtual void edge(Cycles /*now*/, const Fabric& /*fabric*/) {}
  /// The run is over, perhaps by a failure. Nothing in the network moved after `last_edge`.
  virtual void end(Cycles /*last_edge*/) {}
};

}  // namespace wormfold
