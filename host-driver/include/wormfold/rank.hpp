#pragma once

#include <functional>
#include <memory>
#include <string>

#include "wormfold/broadcast_protocol.hpp"
#include "wormfold/communicator.hpp"
#include "wormfold/driver_config.hpp"
#include "wormfold/errors.hpp"
#include "wormfold/request.hpp"
#include "wormfold/units.hpp"

namespace wormfold {

class Cluster;
class Device;

namespace driver {
struct Host;
}

/// The driver on one host, and all that a rank's program sees.
class Rank {
 public:
  /// Touches the device only later, so it may be made outside the rank's thread.
  Rank(Cluster& cluster, Device& device, int id);
  Rank(const Rank&) = delete;
  Rank& operator=(const Rank&) = delete;
  ~Rank();

  /// Its rank in the world.
  [[nodiscard]] int id() const;
  [[nodiscard]] int size() const;
  [[nodiscard]] NodeId node() const;
  [[nodiscard]] Communicator& world();

  [[nodiscard]] Cycles now() const;
  /// Keeps the host busy. Transfers and offloaded calls go on meanwhile; software steps do not.
  void compute(Cycles cycles);
  /// Advances nonblocking calls as far as they go without waiting, and costs a cycle at least.
  void poll();
  /// Advances nonblocking calls until `finished`, which must not call the driver except to look at
  /// requests. `describe` gives the activity meanwhile.
  void wait_until(const std::function<bool()>& finished, std::function<std::string()> describe);
  /// Since the run began. Once this rank has used datagrams, it costs a register read.
  BroadcastCounters broadcast_counters();

  /// For whoever runs the program, after it returns: completes what peers still need from this
  /// rank. Throws BadInput if a request was never waited for.
  void finish();
  /// The call that the rank is in, such as "send of 65536 bytes to rank 1 with tag 0".
  [[nodiscard]] std::string activity() const;
  /// For a layer above the driver: its own name for the present call, which then leads `activity`.
  void name_call(std::string name) { call_name_ = std::move(name); }

 private:
  std::unique_ptr<driver::Host> host_;
  Communicator world_;
  std::string call_name_;
};

}  // namespace wormfold
