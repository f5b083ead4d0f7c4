#pragma once

#include <map>

#include "host_port.hpp"
#include "tlm_window.hpp"
#include "wormfold/tlm_network.hpp"

namespace wormfold {

/// Turns one node's TLM transactions into work for its HostPort.
class TlmNode {
 public:
  TlmNode(const NetworkConfig& config, NodeId node, MemorySocket& memory)
      : config_{config}, node_{node}, memory_{memory}, port_{config, node, nullptr, 0} {}

  /// Everything but the edge itself. Returns whether the node was driven.
  bool cycle(Fabric& fabric);
  [[nodiscard]] bool has_event() { return !port_.events().empty(); }

  tlm::tlm_response_status transport(tlm::tlm_generic_payload& access);
  /// Whether a descriptor that is under way points into these addresses.
  [[nodiscard]] bool uses(std::uint64_t first, std::uint64_t last) const;

 private:
  struct Posted {
    TlmWindow from;
    TlmWindow to;
  };

  tlm::tlm_response_status access_rtl(tlm::tlm_generic_payload& access);
  tlm::tlm_response_status post(const dma::Descriptor& descriptor);
  tlm::tlm_response_status collect(dma::Buffer buffer);
  tlm::tlm_response_status take_event(tlm::tlm_generic_payload& access);
  [[nodiscard]] bool is_valid(const dma::Descriptor& descriptor) const;

  const NetworkConfig& config_;
  NodeId node_;
  MemorySocket& memory_;
  HostPort port_;
  sc_core::sc_mutex bus_;
  sc_core::sc_event answered_;
  std::map<Device::Ticket, Posted> posted_;
};

}  // namespace wormfold
