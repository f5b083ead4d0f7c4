#pragma once

#include <array>
#include <list>
#include <map>
#include <memory>

#include "flit_window.hpp"
#include "message_dma.hpp"
#include "wormfold/device.hpp"
#include "wormfold/fabric.hpp"

namespace wormfold {

/// The DMA queues on a node's operand and result streams: one for each rule, served in turn.
class CollectiveDma {
 public:
  CollectiveDma(std::size_t flit_bytes, EventQueue& events)
      : flit_bytes_{flit_bytes}, events_{events} {}

  void post(Device::Ticket ticket, const Device::Collective& collective);

  /// A bit for each channel that has flits to send.
  [[nodiscard]] unsigned sending() const { return sending_; }
  [[nodiscard]] std::uint64_t flits() const { return flits_; }

  /// Drives a flit of one of the channels in `room`, which must include a sending one.
  void send(unsigned room, HostInputs& inputs);
  void receive(const HostOutputs& outputs);

 private:
  struct Operation {
    Device::Ticket ticket;
    Device::Collective descriptor;
    std::size_t sent = 0;  // flits, the header included
    std::size_t received = 0;
    hw::Disagreement disagreement;
    int open_streams = 2;
  };
  using Queue = std::list<std::shared_ptr<Operation>>;

  void end_stream(Queue& queue);
  /// False if the flit belongs to no datagram.
  bool receive_datagram(const HostOutputs& outputs);

  std::size_t flit_bytes_;
  EventQueue& events_;
  unsigned sending_ = 0;
  unsigned last_channel_ = 0;
  std::uint64_t flits_ = 0;
  FlitBuffer spare_{};
  std::array<Queue, 1U << hw::kChannelBits> operands_;
  std::array<Queue, 1U << hw::RuleId::bits> results_;
  /// Those that are arriving, by rule.
  std::map<unsigned, std::vector<std::byte>> datagrams_;
};

}  // namespace wormfold
