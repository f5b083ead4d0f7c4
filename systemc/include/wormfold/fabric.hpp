// The boundary between the Verilated nodes and the rest of the model. Each RTL parameter set is a
// shared object behind this header, which may therefore include no other header of ours but
// hardware.hpp.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "wormfold/hardware.hpp"

class VerilatedModel;

namespace wormfold {

/// What a host drives into its node for one clock edge. A null pointer is a low TVALID.
struct HostInputs {
  const std::byte* send = nullptr;
  const std::byte* operand = nullptr;
  std::uint64_t command = 0;
  std::uint32_t register_data = 0;
  std::uint8_t register_offset = 0;
  std::uint8_t operand_channel = 0;
  bool operand_last = false;
  bool command_valid = false;
  bool receive_ready = false;
  bool result_ready = false;
  bool write_valid = false;
  bool read_valid = false;
  bool response_ready = false;

  [[nodiscard]] bool for_packets() const {
    return send != nullptr || command_valid || receive_ready || response_ready;
  }
  [[nodiscard]] bool for_collectives() const { return operand != nullptr || result_ready; }
};

/// What a node shows its host. The pointers hold until the next edge, and are null without TVALID.
struct HostOutputs {
  const std::byte* receive = nullptr;
  const std::byte* result = nullptr;
  std::uint64_t placement = 0;
  std::uint32_t register_data = 0;
  std::uint16_t operand_room = 0;
  std::uint8_t result_rule = 0;
  bool result_last = false;
  bool command_ready = false;
  bool send_ready = false;
  bool write_ready = false;
  bool read_ready = false;
  bool response_valid = false;
};

/// One direction of a link in one cycle. The frame is that of link retry.
struct LinkWires {
  std::span<std::byte> data;
  std::uint32_t& tag;
  std::uint32_t& credit;
  std::uint64_t& frame;
};

inline constexpr std::size_t kCacheLine = 64;

/// Threads that share the nodes.
class Team {
 public:
  using Job = std::function<void(std::size_t part)>;

  virtual ~Team() = default;

  [[nodiscard]] virtual std::size_t size() const = 0;
  /// Does every part below size() once, side by side, and returns when all are done.
  virtual void run(const Job& job) = 0;
};

struct Wiring {
  /// One end of a link. Ports without a link have none.
  struct End {
    std::uint32_t node = 0;
    std::uint32_t port = 0;
  };

  std::vector<hw::Straps> straps;
  std::vector<hw::Dimension> dimensions;
  std::vector<std::vector<End>> far_ends;  ///< by node and port
  int link_delay = 0;
  std::shared_ptr<Team> team;  ///< null for one thread
  /// Optional. May damage what is sent towards `to`, and says whether it did. Any thread
  /// may call it.
  std::function<bool(End to, std::uint64_t cycle, LinkWires)> damage;
  /// Link retry has given up at this end. It may throw, at the end of a step.
  std::function<void(End, std::uint64_t cycle)> on_dead_link;
};

/// Both count cycles of one direction of a link, whether they held a flit or only credits.
struct LinkErrors {
  std::uint64_t damaged = 0;
  std::uint64_t repeated = 0;
};

/// One VC at the receiving end of a link.
struct VcState {
  bool occupied = false;
  int wanted_port = 0;
  unsigned wanted_vcs = 0;
};

/// How one VC of a link spent its cycles while it held a flit.
struct VcCounters {
  std::uint64_t busy = 0;                ///< passed the flit on
  std::uint64_t waiting_for_credit = 0;  ///< had no VC or no room ahead
  std::uint64_t lost_arbitration = 0;
};

/// Sees the nodes' pins, and changes nothing.
class PinWatcher {
 public:
  virtual ~PinWatcher() = default;

  /// A flit comes off a link in `cycle`. `word` is the low 64 bits of its data.
  virtual void flit(std::uint64_t /*cycle*/, Wiring::End /*to*/, const hw::FlitTag& /*tag*/,
                    std::uint64_t /*word*/) {}
  /// Every input of `cycle` is on its pin. Of cycles in which nothing moves, only the first is
  /// shown.
  virtual void settled(std::uint64_t /*cycle*/) {}
};

struct NodeRange {
  std::uint32_t first = 0;
  std::uint32_t end = 0;
};

/// All nodes, and the wires between them, fresh from reset.
class Fabric {
 public:
  virtual ~Fabric() = default;

  virtual void sample(std::uint32_t node, HostOutputs& outputs) const = 0;
  virtual void drive(std::uint32_t node, const HostInputs& inputs) = 0;
  /// The clock edge that ends `cycle`. Cycles may be left out while nothing is busy.
  virtual void step(std::uint64_t cycle) = 0;
  /// Whether an edge would change anything.
  [[nodiscard]] virtual bool busy() const = 0;

  /// The nodes of each thread, in ascending order.
  [[nodiscard]] virtual std::vector<NodeRange> parts() const = 0;
  /// Side by side, where that pays. A job may sample and drive the nodes of its own part.
  virtual void for_each_part(const Team::Job& job) = 0;
  /// The part's nodes that the last edge left with a beat for their host.
  [[nodiscard]] virtual std::span<const std::uint32_t> offering(std::size_t part) const = 0;

  /// Without those that were repeated.
  [[nodiscard]] virtual std::uint64_t link_flits() const = 0;
  [[nodiscard]] virtual LinkErrors link_errors() const = 0;
  [[nodiscard]] virtual VcState vc_state(std::uint32_t node, int port, int vc) const = 0;
  /// Counts the cycles from `first` up to, but not including, `end`. Counting costs speed.
  virtual void count_vcs(std::uint64_t first, std::uint64_t end) = 0;
  [[nodiscard]] virtual VcCounters vc_counters(std::uint32_t node, int port, int vc) const = 0;

  /// Shows every later step to `watcher`.
  virtual void watch(PinWatcher& watcher) = 0;
  [[nodiscard]] virtual VerilatedModel& model(std::uint32_t node) = 0;
};

}  // namespace wormfold

/// What a model's shared object exports. The caller owns the result.
extern "C" [[gnu::visibility("default")]] wormfold::Fabric* wormfold_make_fabric(
    const wormfold::Wiring& wiring);
