#pragma once

#include <deque>
#include <memory>
#include <systemc>
#include <vector>

#include "kernel.hpp"
#include "port_group.hpp"
#include "wormfold/fabric.hpp"
#include "wormfold/observer.hpp"
#include "wormfold/traffic.hpp"

namespace wormfold {

/// The whole network as one module, whose process clocks what is busy and sleeps while nothing is.
/// So a deadlock is simply SystemC running out of events.
class Network : public sc_core::sc_module {
 public:
  Network(const sc_core::sc_module_name& name, Kernel& kernel, const NetworkConfig& config,
          std::unique_ptr<Fabric> fabric, TrafficSource* traffic, double stall_rate);

  Fabric& fabric() { return *fabric_; }
  HostPort& port(NodeId node) { return group_of_[index(node)]->port(index(node)); }

  /// The node's port has new work.
  void wake(NodeId node);
  /// Notifies `event` once, when the port has an event or has finished a register access.
  void listen(NodeId node, sc_core::sc_event& event) { listeners_[index(node)] = &event; }
  /// A host starts (1) or stops (-1) spending time of its own.
  void count_working_hosts(int change);

  /// Before the first cycle. The observer may be null.
  void begin_observing(Observer* observer, const NetworkConfig& config);
  void end_observing();

 private:
  SC_HAS_PROCESS(Network);

  void on_event();
  bool run_cycle(Cycles now);
  void create_traffic(Cycles now);
  void send_traffic(Cycles now);
  /// Whether any port moved.
  bool cycle_ports(Cycles now);
  [[nodiscard]] bool hosts_are_stuck(Cycles now);

  Kernel& kernel_;
  std::unique_ptr<Fabric> fabric_;
  TrafficSource* traffic_;
  Cycles next_traffic_;
  std::vector<NodeId> traffic_sources_;  // those that may have a packet waiting
  std::vector<std::uint8_t> is_source_;
  std::vector<NodeId> new_sources_;
  std::deque<PortGroup> groups_;  // one for each part of the fabric
  std::vector<PortGroup*> group_of_;
  std::vector<sc_core::sc_event*> listeners_;
  sc_core::sc_event next_cycle_;
  int working_hosts_ = 0;
  std::uint64_t host_flits_ = 0;
  Observer* observer_ = nullptr;
  bool shows_pins_ = false;
  Cycles last_edge_ = 0;
  Cycles next_stuck_check_ = TrafficSource::kNever;
};

}  // namespace wormfold
