#pragma once

#include <memory>
#include <vector>

#include "wormfold/call.hpp"
#include "wormfold/driver_config.hpp"
#include "wormfold/group.hpp"
#include "wormfold/network_config.hpp"
#include "wormfold/units.hpp"

namespace wormfold {

class CallListener;

namespace driver {
class Fabric;
}

/// What all ranks of one run share, as they would share a fabric manager: the groups, their trees,
/// the table of channels and the checker. No user data passes through it, except to be checked.
class Cluster {
 public:
  /// `nodes` has the node of each rank. Empty means one rank on every node, in node order.
  Cluster(const NetworkConfig& network, const DriverConfig& driver, std::vector<NodeId> nodes,
          CallListener* listener = nullptr);
  Cluster(const Cluster&) = delete;
  Cluster& operator=(const Cluster&) = delete;
  ~Cluster();

  /// Throws BadInput if the constructor would.
  static void validate(const NetworkConfig& network, const DriverConfig& driver,
                       const std::vector<NodeId>& nodes);
  /// Throws BadInput if the driver's algorithm cannot serve `call`. It needs no hardware.
  static void validate_algorithm(const Group& group, const DriverConfig& driver, Call call);

  [[nodiscard]] const std::vector<NodeId>& nodes() const;

 private:
  friend class Rank;

  std::unique_ptr<driver::Fabric> fabric_;
};

}  // namespace wormfold
