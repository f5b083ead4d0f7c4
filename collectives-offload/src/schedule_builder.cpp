#include "wormfold/schedule_builder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "wormfold/errors.hpp"
#include "wormfold/names.hpp"

namespace wormfold {
namespace {

constexpr std::array<std::string_view, 3> kBufferNames{"input", "output", "scratch"};

std::size_t slot(Region::Buffer buffer) {
  return static_cast<std::size_t>(buffer);
}

bool overlap(const Region& a, const Region& b) {
  return a.buffer == b.buffer && a.offset < b.offset + b.bytes && b.offset < a.offset + a.bytes;
}

}  // namespace

ScheduleBuilder::ScheduleBuilder(const Group& group, int rank, const Call& call)
    : group_{group},
      call_{call},
      rank_{rank},
      buffer_bytes_{call.input_bytes(rank, group.size()), call.output_bytes(rank, group.size()),
                    0} {
  for (Ranges& ranges : ranges_) ranges[0] = {};
}

Region ScheduleBuilder::whole(Region::Buffer buffer) const {
  return {buffer, 0, buffer_bytes_[slot(buffer)]};
}

Region ScheduleBuilder::scratch(std::size_t bytes) {
  // A user's operator may read its operands as any type.
  constexpr std::size_t kAlignment = alignof(std::max_align_t);
  std::size_t& used = buffer_bytes_[slot(Region::Buffer::scratch)];
  const Region region{Region::Buffer::scratch, ceil_div(used, kAlignment) * kAlignment, bytes};
  used = region.offset + bytes;
  return region;
}

void ScheduleBuilder::send(int to, const Region& source) {
  if (source.bytes > 0) add({.kind = Step::Kind::send, .peer = to, .source = source});
}

void ScheduleBuilder::send_next(int to, const Region& source) {
  Step step{.kind = Step::Kind::send, .peer = to, .source = source};
  if (last_send_) step.after = {*last_send_};
  if (source.bytes > 0) add(std::move(step));
}

void ScheduleBuilder::receive(int from, const Region& target) {
  if (target.bytes > 0) add({.kind = Step::Kind::receive, .peer = from, .target = target});
}

void ScheduleBuilder::combine(const Region& left, const Region& right, const Region& target) {
  if (left.bytes != target.bytes || right.bytes != target.bytes) {
    refuse(fmt::format("combines {} and {} bytes into {}", left.bytes, right.bytes, target.bytes));
  }
  if (!call_.reduces()) refuse("combines, but this collective has no operator");
  if (target.bytes % call_.element_size() != 0) refuse("combines a part of an element");
  if (target.bytes == 0) return;
  if (overlap(left, right) || (overlap(left, target) && left != target) ||
      (overlap(right, target) && right != target)) {
    refuse("combines regions that overlap");
  }
  add({.kind = Step::Kind::combine, .source = left, .right = right, .target = target});
}

void ScheduleBuilder::copy(const Region& source, const Region& target) {
  if (source.bytes != target.bytes) {
    refuse(fmt::format("copies {} bytes into {}", source.bytes, target.bytes));
  }
  if (source != target) rearrange(source, target, {});
}

void ScheduleBuilder::rearrange(const Region& source, const Region& target, Rearrangement how) {
  if (source.bytes == 0 || target.bytes == 0) return;
  if (overlap(source, target)) refuse("copies between regions that overlap");
  add({.source = source, .target = target, .rearrange = std::move(how)});
}

void ScheduleBuilder::signal(int to) {
  add({.kind = Step::Kind::send, .peer = to});
}

void ScheduleBuilder::await(int from) {
  add({.kind = Step::Kind::receive, .peer = from});
  fence();
}

void ScheduleBuilder::fence() {
  Step join;
  join.after.resize(schedule_.steps.size() - fenced_);
  std::iota(join.after.begin(), join.after.end(), fenced_);
  add(std::move(join));
  fenced_ = static_cast<std::uint32_t>(schedule_.steps.size());
}

Schedule ScheduleBuilder::finish() && {
  schedule_.scratch_bytes = buffer_bytes_[slot(Region::Buffer::scratch)];
  schedule_.steps.shrink_to_fit();
  return std::move(schedule_);
}

void ScheduleBuilder::refuse(std::string_view problem) const {
  throw BadInput{fmt::format("step {} in rank {}'s schedule for {} {}", schedule_.steps.size(),
                             rank_, name_of(call_.collective), problem)};
}

void ScheduleBuilder::check(const Step& step) const {
  const bool has_peer = step.kind == Step::Kind::send || step.kind == Step::Kind::receive;
  if (has_peer && (step.peer < 0 || step.peer >= ranks() || step.peer == rank_)) {
    refuse(fmt::format("names the peer {}; it must be another of the ranks 0 to {}", step.peer,
                       ranks() - 1));
  }
  if (step.target.buffer == Region::Buffer::input) refuse("writes the input, which is read only");
  for (const Region& region : {step.source, step.right, step.target}) {
    const std::size_t size = buffer_bytes_[slot(region.buffer)];
    if (region.offset > size || region.bytes > size - region.offset) {
      refuse(fmt::format("uses {} bytes from byte {} of the {}, which has {}", region.bytes,
                         region.offset, kBufferNames[slot(region.buffer)], size));
    }
  }
}

void ScheduleBuilder::add(Step step) {
  check(step);
  if (step.kind == Step::Kind::send) {
    step.tag = sent_[step.peer]++;
    last_send_ = schedule_.steps.size();
  }
  if (step.kind == Step::Kind::receive) step.tag = received_[step.peer]++;
  track(step.source, false, step);
  track(step.right, false, step);
  track(step.target, true, step);

  // The fence stands for all steps before it, and a step that reads its target names itself.
  std::erase_if(step.after, [&](std::uint32_t other) {
    return other < fenced_ || other == schedule_.steps.size();
  });
  if (fenced_ > 0) step.after.push_back(fenced_ - 1);
  std::ranges::sort(step.after);
  step.after.erase(std::unique(step.after.begin(), step.after.end()), step.after.end());
  schedule_.steps.push_back(std::move(step));
}

void ScheduleBuilder::track(const Region& region, bool writes, Step& step) {
  if (region.bytes == 0 || region.buffer == Region::Buffer::input) return;
  Ranges& ranges = ranges_[slot(region.buffer)];
  const auto split_at = [&](std::size_t byte) {
    const auto next = ranges.upper_bound(byte);
    return ranges.try_emplace(next, byte, std::prev(next)->second);
  };
  const auto first = split_at(region.offset);
  const auto end = split_at(region.offset + region.bytes);
  const auto self = static_cast<std::uint32_t>(schedule_.steps.size());
  for (auto range = first; range != end; ++range) {
    auto& [writer, readers] = range->second;
    if (writer) step.after.push_back(*writer);
    if (writes) {
      step.after.insert(step.after.end(), readers.begin(), readers.end());
    } else {
      readers.push_back(self);
    }
  }
  if (writes) {
    first->second = {.writer = self};
    ranges.erase(std::next(first), end);
  }
}

}  // namespace wormfold
