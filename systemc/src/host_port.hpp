#pragma once

#include <optional>
#include <random>

#include "collective_dma.hpp"
#include "message_dma.hpp"

namespace wormfold {

/// The host's side of a node: the bus master and the DMA engines, which share a port to memory of
/// one flit a cycle each way.
class HostPort {
 public:
  enum class Activity {
    idle,     ///< has nothing to send
    blocked,  ///< can do nothing until the node changes
    moving
  };

  /// `traffic` is null in a network without any.
  HostPort(const NetworkConfig& config, NodeId node, TrafficArrivals* traffic, double stall_rate);

  MessageDma& messages() { return messages_; }
  CollectiveDma& collectives() { return collectives_; }
  EventQueue& events() { return events_; }
  [[nodiscard]] std::uint64_t host_flits() const {
    return messages_.host_flits() + collectives_.flits();
  }

  /// Starts a register write, or a read if there is no value.
  void access(hw::Register offset, std::optional<std::uint32_t> value);
  [[nodiscard]] bool accessing() const { return bus_ != Bus::free; }
  [[nodiscard]] std::uint32_t read_value() const { return register_data_; }

  /// One cycle: takes what the node offers, and fills in what it is to get at the edge.
  Activity cycle(const HostOutputs& outputs, HostInputs& inputs);

 private:
  enum class Bus { free, writing, reading, awaiting_response };

  void drive_bus(const HostOutputs& outputs, HostInputs& inputs);
  bool stalls() { return stall_.p() > 0 && stall_(random_); }

  Bus bus_ = Bus::free;
  bool full_duplex_;
  // Turns, for when both sides want the port.
  bool receive_next_ = false;
  bool result_next_ = false;
  bool operand_next_ = false;
  hw::Register register_offset_{};
  std::uint32_t register_data_ = 0;
  std::bernoulli_distribution stall_;
  std::minstd_rand random_;
  EventQueue events_;
  MessageDma messages_;
  CollectiveDma collectives_;
};

}  // namespace wormfold
