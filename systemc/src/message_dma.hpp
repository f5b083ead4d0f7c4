#pragma once

#include <list>
#include <optional>
#include <unordered_map>

#include "flit_window.hpp"
#include "traffic_arrivals.hpp"
#include "wormfold/device.hpp"
#include "wormfold/traffic.hpp"

namespace wormfold {

using EventQueue = std::list<Device::Event>;

/// The DMA queues on a node's command, send and receive streams. Synthetic traffic takes turns
/// with the host's transfers.
class MessageDma {
 public:
  MessageDma(const NetworkConfig& config, NodeId node, TrafficArrivals* traffic, EventQueue& events)
      : config_{config}, node_{node}, traffic_{traffic}, events_{events} {}

  void post(Device::Ticket ticket, const Device::Send& send);
  void post(Device::Ticket ticket, const Device::Receive& receive);
  /// Whether a packet of traffic may be the next command.
  [[nodiscard]] bool is_traffics_turn() const {
    return !has_data() && (sends_.empty() || traffic_next_);
  }
  /// Only in traffic's turn, and in a cycle in which the node takes a command.
  void post(const TrafficSource::Packet& packet) { packet_ = packet; }

  [[nodiscard]] bool has_data() const { return sent_bytes_ < sending_.size(); }
  [[nodiscard]] bool has_command() const { return packet_ || !sends_.empty(); }
  /// Flits moved for the host, as opposed to traffic.
  [[nodiscard]] std::uint64_t host_flits() const { return host_flits_; }

  std::optional<hw::Transfer> next_command();
  const std::byte* next_flit();
  void receive(hw::Placement placement, const std::byte* flit);

 private:
  struct Incoming {
    std::optional<Device::Ticket> ticket;
    std::span<std::byte> posted;
    std::vector<std::byte> unposted;
    std::size_t flits_seen = 0;
    std::optional<std::size_t> flits;  // known from the last packet, which need not arrive last
  };

  static unsigned slot(unsigned source, unsigned key) { return source << hw::kKeyBits | key; }

  hw::Transfer start(const Device::Send& send, std::optional<Device::Ticket> ticket);
  void complete_if_sent();

  const NetworkConfig& config_;
  NodeId node_;
  TrafficArrivals* traffic_;
  EventQueue& events_;
  std::span<const std::byte> sending_;
  std::size_t sent_bytes_ = 0;
  std::optional<Device::Ticket> sending_ticket_;
  std::optional<TrafficSource::Packet> packet_;
  bool traffic_next_ = false;
  std::list<std::pair<Device::Ticket, Device::Send>> sends_;
  std::uint64_t host_flits_ = 0;
  std::unordered_map<unsigned, Incoming> incoming_;
  FlitBuffer spare_{};
};

}  // namespace wormfold
