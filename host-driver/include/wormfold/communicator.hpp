#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "wormfold/call.hpp"
#include "wormfold/driver_config.hpp"
#include "wormfold/request.hpp"
#include "wormfold/typed_collectives.hpp"
#include "wormfold/units.hpp"

namespace wormfold {

namespace driver {
struct Membership;
}

class NonblockingCollectives;

/// One rank's handle on an ordered group of ranks, with messages and collectives of its own.
/// Copies name the same communicator. Members must start its collectives in the same order.
class Communicator : public TypedCollectives<Communicator> {
 public:
  explicit Communicator(std::shared_ptr<driver::Membership> membership);

  /// The same at every member. The world's is 0.
  [[nodiscard]] int id() const;
  [[nodiscard]] int rank() const;
  [[nodiscard]] int size() const;
  /// The world rank of each member.
  [[nodiscard]] const std::vector<int>& members() const;
  /// The node of each member.
  [[nodiscard]] const std::vector<NodeId>& nodes() const;

  // ---- Messages. Tags are 0 or more; a receive may name kAnySource and kAnyTag. ----

  /// Ends when `data` may be reused, which for a long message is after its receive has started.
  template <Buffer Data>
  Request isend(Data&& data, int destination, int tag = 0) {
    return start_send(bytes_of(data), destination, tag, false);
  }
  /// Synchronous: ends only after its receive has started.
  template <Buffer Data>
  Request issend(Data&& data, int destination, int tag = 0) {
    return start_send(bytes_of(data), destination, tag, true);
  }
  /// Ends with Truncated if the message is longer than `data`.
  template <Buffer Data>
  Request ireceive(Data&& data, int source, int tag = 0) {
    return start_receive(writable_bytes_of(data), source, tag);
  }

  template <Buffer Data>
  void send(Data&& data, int destination, int tag = 0) {
    isend(data, destination, tag).wait();
  }
  template <Buffer Data>
  void ssend(Data&& data, int destination, int tag = 0) {
    issend(data, destination, tag).wait();
  }
  template <Buffer Data>
  Status receive(Data&& data, int source, int tag = 0) {
    return ireceive(data, source, tag).wait();
  }

  /// Both at once, so that neither waits for the other. The buffers may overlap.
  template <Buffer In, Buffer Out>
  Status send_receive(In&& in, int destination, Out&& out, int source, int send_tag = 0,
                      int receive_tag = 0) {
    return exchange(bytes_of(in), destination, send_tag, writable_bytes_of(out), source,
                    receive_tag);
  }
  template <Buffer Data>
  Status send_receive_replace(Data&& data, int destination, int source, int send_tag = 0,
                              int receive_tag = 0) {
    return send_receive(data, destination, data, source, send_tag, receive_tag);
  }

  /// Blocks until there is a message that such a receive would match, and leaves it there.
  Status probe(int source = kAnySource, int tag = kAnyTag);
  /// Does not block. Both cost a cycle.
  std::optional<Status> iprobe(int source = kAnySource, int tag = kAnyTag);
  /// Hides the message that a probe has just shown from all other probes and receives. Its sender
  /// sees nothing until the receive below starts.
  [[nodiscard]] Reservation reserve(const Status& probed);
  template <Buffer Data>
  Request ireceive(Data&& data, const Reservation& reservation) {
    return start_receive(writable_bytes_of(data), reservation);
  }

  // ---- Collectives. TypedCollectives has the usual forms, which block. ----

  /// Any collective, on buffers of the sizes that Call gives. One that matters only at other
  /// ranks is ignored. They may overlap in any way.
  Request start(const Call& call, std::span<const std::byte> input, std::span<std::byte> output,
                const CallOptions& options = {});
  /// `start`, then wait.
  Path run(const Call& call, std::span<const std::byte> input, std::span<std::byte> output,
           const CallOptions& options = {});
  /// The usual forms, each giving a Request: `world.nonblocking().allreduce(data, Op::sum)`.
  [[nodiscard]] NonblockingCollectives nonblocking() const;
  /// Does now the set-up that `call` would do on first use, and gives the path that it will take.
  /// All members call it.
  Path prepare(const Call& call, const CallOptions& options = {});

  // ---- New communicators ----

  /// Of these ranks of this communicator, in this order. Only they call it, and it sends nothing.
  [[nodiscard]] Communicator create(const std::vector<int>& ranks);
  /// All members call it, and it sends nothing.
  [[nodiscard]] Communicator dup();
  /// One communicator for each color, ordered by key and then by rank. All members call it, and
  /// those with a negative color get none.
  [[nodiscard]] std::optional<Communicator> split(int color, int key = 0);
  /// Gives back the channels. All members call it. It waits for this rank's collectives on the
  /// communicator; its messages go on.
  void free();
  /// Like `free`, but it does not wait for the other members, and messages may still be started.
  /// The channels are back when the request ends.
  Request retire();

 private:
  friend TypedCollectives;

  Path submit(const Call& call, std::span<const std::byte> input, std::span<std::byte> output,
              const CallOptions& options) {
    return run(call, input, output, options);
  }
  Request start_send(std::span<const std::byte> data, int destination, int tag, bool synchronous);
  Request start_receive(std::span<std::byte> data, int source, int tag);
  Request start_receive(std::span<std::byte> data, const Reservation& reservation);
  Status exchange(std::span<const std::byte> in, int destination, int send_tag,
                  std::span<std::byte> out, int source, int receive_tag);

  std::shared_ptr<driver::Membership> membership_;
};

class NonblockingCollectives : public TypedCollectives<NonblockingCollectives> {
 public:
  explicit NonblockingCollectives(Communicator communicator)
      : communicator_{std::move(communicator)} {}

 private:
  friend TypedCollectives;

  [[nodiscard]] int size() const { return communicator_.size(); }
  Request submit(const Call& call, std::span<const std::byte> input, std::span<std::byte> output,
                 const CallOptions& options) {
    return communicator_.start(call, input, output, options);
  }

  Communicator communicator_;
};

}  // namespace wormfold
