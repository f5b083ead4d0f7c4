#include "schedule_cache.hpp"

#include <algorithm>

namespace wormfold::driver {

const Schedule& Schedules::of(int rank, const Call& call) {
  if (!calls_[rank]) {
    auto own = std::make_unique<const Call>(call);
    by_rank_[rank] = algorithm_.schedule(group_, rank, *own);
    calls_[rank] = std::move(own);
    steps_ += by_rank_[rank].steps.size();
  }
  return by_rank_[rank];
}

std::span<const Schedule> Schedules::all(std::span<const Call> calls) {
  for (int rank = 0; rank < group_.size(); ++rank) of(rank, calls[rank]);
  return by_rank_;
}

std::shared_ptr<Schedules> ScheduleCache::find(const Algorithm& algorithm, const Group& group,
                                               const Call& call) {
  const auto known = std::ranges::find_if(entries_, [&](const Entry& entry) {
    return &entry.schedules->algorithm() == &algorithm && entry.call == call;
  });
  if (known != entries_.end()) {
    entries_.splice(entries_.begin(), entries_, known);
    return known->schedules;
  }
  trim(group);
  auto schedules = std::make_shared<Schedules>(algorithm, group);
  // One member's call may say nothing of the others' counts, and its operator is not ours to keep.
  if (call.all_know_the_counts() && !call.user_op) entries_.push_front({call, schedules});
  return schedules;
}

void ScheduleCache::trim(const Group& group) {
  constexpr std::size_t kMostCalls = 16;
  constexpr std::size_t kMostStepsPerRank = 256;
  std::size_t calls = 0;
  std::size_t steps = 0;
  entries_.remove_if([&](const Entry& entry) {
    steps += entry.schedules->steps();
    return ++calls > kMostCalls || steps > kMostStepsPerRank * group.size();
  });
}

}  // namespace wormfold::driver
