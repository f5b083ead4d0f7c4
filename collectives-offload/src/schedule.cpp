#include "wormfold/schedule.hpp"

#include <algorithm>
#include <utility>

#include "wormfold/arithmetic.hpp"

namespace wormfold {

Dependencies::Dependencies(const Schedule& schedule) : steps_(schedule.steps.size()) {
  followers_.reserve(2 * steps_.size());
  for (auto step = static_cast<std::uint32_t>(steps_.size()); step-- > 0;) {
    for (const std::uint32_t earlier : schedule.steps[step].after) {
      ++steps_[step].unfinished_before;
      const auto place = static_cast<std::uint32_t>(followers_.size());
      followers_.push_back({step, std::exchange(steps_[earlier].first_follower, place)});
    }
  }
}

std::span<const std::byte> ScheduleBuffers::read(const Region& region) const {
  if (region.buffer == Region::Buffer::input) return input.subspan(region.offset, region.bytes);
  return write(region);
}

std::span<std::byte> ScheduleBuffers::write(const Region& region) const {
  return (region.buffer == Region::Buffer::output ? output : scratch)
      .subspan(region.offset, region.bytes);
}

void run_local_step(const Step& step, const Call& call, const ScheduleBuffers& buffers) {
  const auto source = buffers.read(step.source);
  const auto target = buffers.write(step.target);
  if (step.rearrange) {
    step.rearrange(source, target);
  } else if (step.kind == Step::Kind::copy) {
    std::ranges::copy(source, target.begin());
  } else if (step.target == step.source) {
    // An operator overwrites its right operand, and here the left one is to go.
    const auto right = buffers.read(step.right);
    std::vector<std::byte> result(right.begin(), right.end());
    combine(call, source, result);
    std::ranges::copy(result, target.begin());
  } else {
    if (step.target != step.right) std::ranges::copy(buffers.read(step.right), target.begin());
    combine(call, source, target);
  }
}

}  // namespace wormfold
