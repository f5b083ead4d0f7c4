// The network as a module of somebody else's SystemC design.
#pragma once

#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include <cstdint>
#include <memory>
#include <systemc>
#include <tlm>

#include "wormfold/network_config.hpp"

namespace wormfold {

/// The DMA engine's registers, which follow the RTL's (hw::Register). An access moves one whole
/// value of the type named here, in the simulating machine's byte order.
namespace dma {

/// Write a Descriptor to start it.
inline constexpr std::uint64_t kPost = 0x100;
/// Read the oldest Event. That removes it, unless it is an arrival.
inline constexpr std::uint64_t kEvent = 0x200;
/// Write a Buffer: the oldest event's arrived bytes go there, and the event is removed.
inline constexpr std::uint64_t kCollect = 0x300;

/// A range of the memory behind the node's socket.
struct Buffer {
  std::uint64_t address = 0;
  std::uint64_t bytes = 0;
};

/// Device::Send, Receive or Collective, which explain the fields.
struct Descriptor {
  enum class Kind : std::uint64_t { send, configure, receive, collective };

  Kind kind{};
  std::uint64_t ticket = 0;
  Buffer from;  ///< a send's data, or the operand
  Buffer to;    ///< a receive's data, or the result
  /// A send's destination as an address, or a receive's source as a node.
  std::uint64_t peer = 0;
  std::uint64_t key = 0;
  std::uint64_t channel = 0;
  std::uint64_t header = 0;       ///< a packed hw::Operation
  std::uint64_t result_rule = 0;  ///< a packed hw::RuleId
  std::uint64_t stream_bytes = 0;
  std::uint64_t operand_offset = 0;
  std::uint64_t result_offset = 0;
};

/// Device::Completed or Arrived.
struct Event {
  enum class Kind : std::uint64_t { none, completed, arrived };

  Kind kind{};
  std::uint64_t ticket = 0;
  std::uint64_t disagreement = 0;  ///< a packed hw::Disagreement
  std::uint64_t source = 0;
  std::uint64_t key = 0;
  std::uint64_t bytes = 0;
};

}  // namespace dma

/// The RTL nodes, each with its DMA engine. One rising edge of `clock` is one cycle.
class TlmNetwork : public sc_core::sc_module {
 public:
  sc_core::sc_in<bool> clock;
  /// By node. Call b_transport from a thread: an access to the RTL waits for its AXI4-Lite cycles.
  sc_core::sc_vector<tlm_utils::simple_target_socket_tagged<TlmNetwork>> registers;
  /// By node. The DMA streams through a direct pointer (DMI) if the memory grants one. Otherwise it
  /// reads a descriptor's buffers when it is posted, and writes `to` when its event is read.
  sc_core::sc_vector<tlm_utils::simple_initiator_socket_tagged<TlmNetwork>> memory;
  /// By node. High after each edge at which an event waits.
  sc_core::sc_vector<sc_core::sc_out<bool>> interrupt;

  /// Throws BadInput. The nodes start fresh from reset.
  TlmNetwork(const sc_core::sc_module_name& name, NetworkConfig config);
  ~TlmNetwork() override;

 private:
  SC_HAS_PROCESS(TlmNetwork);
  struct State;

  void on_edge();
  void transport(int node, tlm::tlm_generic_payload& access, sc_core::sc_time& delay);
  void invalidate(int node, sc_dt::uint64 first, sc_dt::uint64 last);

  std::unique_ptr<State> state_;
};

}  // namespace wormfold
