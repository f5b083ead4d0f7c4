#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "wormfold/call.hpp"
#include "wormfold/group.hpp"
#include "wormfold/schedule.hpp"

namespace wormfold {

/// Writes one rank's schedule. List the steps as a sequential program would take them: a step
/// waits only for the earlier ones that write what it touches, or read what it writes.
///
/// Steps on no bytes are left out. A region outside its buffer, a write to the input, unequal
/// lengths and a peer outside the group throw BadInput.
class ScheduleBuilder {
 public:
  ScheduleBuilder(const Group& group, int rank, const Call& call);

  [[nodiscard]] const Group& group() const { return group_; }
  [[nodiscard]] const Call& call() const { return call_; }
  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int ranks() const { return group_.size(); }

  [[nodiscard]] Region input() const { return whole(Region::Buffer::input); }
  [[nodiscard]] Region output() const { return whole(Region::Buffer::output); }
  /// Fresh scratch memory.
  Region scratch(std::size_t bytes);

  void send(int to, const Region& source);
  /// A send that also waits for the send before it.
  void send_next(int to, const Region& source);
  void receive(int from, const Region& target);
  /// target = left op right. The target is one of the operands, or overlaps neither.
  void combine(const Region& left, const Region& right, const Region& target);
  /// The regions are the same, or do not overlap.
  void copy(const Region& source, const Region& target);
  /// A copy that `how` carries out. The regions do not overlap, and may differ in length.
  void rearrange(const Region& source, const Region& target, Rearrangement how);

  /// Sends a message of no bytes.
  void signal(int to);
  /// Receives a signal. No later step starts before it and every earlier step have finished.
  void await(int from);
  /// No later step starts before every earlier step has finished.
  void fence();

  [[nodiscard]] Schedule finish() &&;

 private:
  /// The last step that wrote a range, and the steps that have read it since.
  struct Users {
    std::optional<std::uint32_t> writer;
    std::vector<std::uint32_t> readers;
  };
  /// By the first byte of each range, which ends where the next starts.
  using Ranges = std::map<std::size_t, Users>;

  [[nodiscard]] Region whole(Region::Buffer buffer) const;
  [[noreturn]] void refuse(std::string_view problem) const;
  void check(const Step& step) const;
  void add(Step step);
  void track(const Region& region, bool writes, Step& step);

  const Group& group_;
  const Call& call_;
  int rank_;
  Schedule schedule_;
  std::array<std::size_t, 3> buffer_bytes_;
  std::array<Ranges, 3> ranges_;
  std::unordered_map<int, std::uint32_t> sent_;
  std::unordered_map<int, std::uint32_t> received_;
  std::optional<std::uint32_t> last_send_;
  /// The steps before this one are behind a fence, which is the last of them.
  std::uint32_t fenced_ = 0;
};

}  // namespace wormfold
