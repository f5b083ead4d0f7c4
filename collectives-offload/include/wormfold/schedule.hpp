// What one rank does in a software collective: steps, and which of them wait for which.
//
// Matching. The k-th send that rank a lists to rank b matches the k-th receive that b lists from a,
// whichever starts first, and both have `tag` k. They have the same length, which may be 0. An
// executor keeps the messages of different calls apart.
//
// Running. A step may start once every step in its `after` has finished. Of the ready steps, the
// executor posts all receives at once, and takes the others in the order of the list. It never
// waits for one step while another is ready. A send has finished when its source may be
// overwritten, which may be only after its receive has started.
//
// The input is never written and must not overlap the output: for a call in place, copy it aside.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "wormfold/call.hpp"

namespace wormfold {

/// A range of bytes in one of a rank's three buffers.
struct Region {
  enum class Buffer : std::uint8_t { input, output, scratch };

  Buffer buffer = Buffer::scratch;
  std::size_t offset = 0;
  std::size_t bytes = 0;

  [[nodiscard]] Region slice(std::size_t start, std::size_t length) const {
    return {buffer, offset + start, length};
  }
  [[nodiscard]] Region from(std::size_t start) const { return slice(start, bytes - start); }

  bool operator==(const Region&) const = default;
};

/// Moves bytes from a source to a target in an order of its own, so that packing a thousand blocks
/// is one step. What it does not write stays as it was.
using Rearrangement = std::function<void(std::span<const std::byte>, std::span<std::byte>)>;

struct Step {
  enum class Kind : std::uint8_t {
    send,     ///< `source` goes to rank `peer`
    receive,  ///< `target` comes from rank `peer`
    combine,  ///< `target` = `source` op `right`; the host pays t_c for each flit of `target`
    copy      ///< `target` = `source`; free. With no bytes, it only joins dependencies.
  };

  Kind kind = Kind::copy;
  int peer = 0;
  std::uint32_t tag = 0;
  Region source;
  Region right;
  Region target;
  /// Empty, except in a copy that is not plain.
  Rearrangement rearrange;
  /// Positions of earlier steps, each named once.
  std::vector<std::uint32_t> after;
};

struct Schedule {
  std::vector<Step> steps;
  std::size_t scratch_bytes = 0;
};

/// Which steps may start, in one run of a schedule. `on_ready` gets them in the order of the list.
class Dependencies {
 public:
  Dependencies() = default;
  explicit Dependencies(const Schedule& schedule);

  /// The steps that wait for nothing.
  void start(const auto& on_ready) const {
    for (std::uint32_t step = 0; step < steps_.size(); ++step) {
      if (steps_[step].unfinished_before == 0) on_ready(step);
    }
  }
  /// The steps that waited only for this one.
  void finish(std::uint32_t step, const auto& on_ready) {
    for (auto at = steps_[step].first_follower; at != kEnd; at = followers_[at].next) {
      if (--steps_[followers_[at].step].unfinished_before == 0) on_ready(followers_[at].step);
    }
  }

 private:
  static constexpr std::uint32_t kEnd = ~std::uint32_t{0};

  struct Waits {
    std::uint32_t unfinished_before = 0;
    std::uint32_t first_follower = kEnd;
  };
  /// Each step's followers are a list within one vector.
  struct Follower {
    std::uint32_t step;
    std::uint32_t next;
  };

  std::vector<Waits> steps_;
  std::vector<Follower> followers_;
};

/// The memory that a schedule runs on. Scratch need not be initialized.
struct ScheduleBuffers {
  std::span<const std::byte> input;
  std::span<std::byte> output;
  std::span<std::byte> scratch;

  [[nodiscard]] std::span<const std::byte> read(const Region& region) const;
  [[nodiscard]] std::span<std::byte> write(const Region& region) const;
};

/// Carries out a combine or a copy.
void run_local_step(const Step& step, const Call& call, const ScheduleBuffers& buffers);

}  // namespace wormfold
