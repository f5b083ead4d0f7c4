#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "wormfold/hardware.hpp"
#include "wormfold/units.hpp"

namespace wormfold {

/// All that the driver sees of one node: its registers, its DMA queues and the host's clock.
/// Buffers stay the caller's, and must live until their descriptor completes.
class Device {
 public:
  /// The caller's name for a descriptor, which comes back in its completion.
  using Ticket = std::uint64_t;

  /// A transfer holds at most this many flits.
  static constexpr std::size_t kMaxTransferFlits = std::size_t{1} << hw::kOffsetBits;
  /// A datagram is Arrived with this key plus its fan rule's channel. Its data is the 8 bytes of
  /// its header, and then any payload, which has used one of the buffers in hw::Register::buffers.
  static constexpr unsigned kFirstDatagramKey = 1U << hw::kKeyBits;

  /// Bytes for another node. Sends leave in the order posted, but may arrive in any order, and
  /// complete when their last flit has left the host. Two transfers between the same nodes must
  /// not be under way with the same key.
  struct Send {
    unsigned address;  ///< Topology::address of the destination
    unsigned key;      ///< below 2^hw::kKeyBits
    std::span<const std::byte> data;
    /// Each flit of `data` starts with a hw::RuleWrite for the far node, whose host sees nothing.
    bool configure = false;
  };

  /// A place for the next transfer from `source` with this key. Post it before that transfer
  /// starts.
  struct Receive {
    NodeId source;
    unsigned key;
    std::span<std::byte> data;
  };

  /// One member's part in an operation of the collective unit. The operations of a channel run in
  /// the order posted, and channels never hold each other up. With hw::kDatagramCall in its header
  /// it has no result, and completes when its last flit has left the host.
  struct Collective {
    unsigned channel;  ///< of the fold rule that takes this host's operand
    hw::Operation header;
    /// This host sends `stream_bytes` after the header: `operand` from `operand_offset` on, and
    /// zeros elsewhere. With none, the host only shows that it is ready.
    std::size_t stream_bytes = 0;
    std::size_t operand_offset = 0;
    std::span<const std::byte> operand;
    hw::RuleId result_rule;  ///< the rule that delivers to this host
    /// The result's bytes from `result_offset` on. It may be `operand` itself, and is left
    /// untouched if the members disagree.
    std::size_t result_offset = 0;
    std::span<std::byte> result;
  };

  struct Completed {
    Ticket ticket;
    hw::Disagreement disagreement;  ///< of a Collective
  };

  /// A whole transfer for which no Receive was posted, padded with zeros to whole flits.
  struct Arrived {
    NodeId source;
    unsigned key;
    std::vector<std::byte> data;
  };

  using Event = std::variant<Completed, Arrived>;

  virtual ~Device() = default;

  /// Register accesses take the cycles of their bus transaction.
  virtual std::uint32_t read(hw::Register offset) = 0;
  virtual void write(hw::Register offset, std::uint32_t value) = 0;

  /// Posting and polling take no time.
  virtual void post(Ticket ticket, const Send& send) = 0;
  virtual void post(Ticket ticket, const Receive& receive) = 0;
  virtual void post(Ticket ticket, const Collective& collective) = 0;
  virtual std::optional<Event> poll() = 0;

  /// Blocks until `poll` has an event. If the run ends first, it throws a type that does not derive
  /// from std::exception, and the DMA touches no buffer again. So does any other call that blocks.
  virtual void wait() = 0;
  /// The same, but no longer than until `deadline`. It may return early, so polling will do.
  virtual void wait_until(Cycles /*deadline*/) { spend(1); }
  /// Keeps the host busy for this long. The DMA goes on meanwhile.
  virtual void spend(Cycles cycles) = 0;
  [[nodiscard]] virtual Cycles now() const = 0;
};

}  // namespace wormfold
