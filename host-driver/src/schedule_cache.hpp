// Building a short call's schedule takes about as long as running it, and programs repeat their
// calls. So a group keeps its recent schedules, which the checker replays too.
#pragma once

#include <cstddef>
#include <list>
#include <memory>
#include <span>
#include <vector>

#include "wormfold/algorithms.hpp"

namespace wormfold::driver {

/// All ranks' schedules for one call, each built when it is first needed.
class Schedules {
 public:
  Schedules(const Algorithm& algorithm, const Group& group)
      : algorithm_{algorithm}, group_{group}, by_rank_(group.size()), calls_(group.size()) {}

  /// It stays where it is.
  const Schedule& of(int rank, const Call& call);
  /// `calls` is by rank.
  std::span<const Schedule> all(std::span<const Call> calls);

  [[nodiscard]] const Algorithm& algorithm() const { return algorithm_; }
  [[nodiscard]] std::size_t steps() const { return steps_; }

 private:
  const Algorithm& algorithm_;
  const Group& group_;
  std::vector<Schedule> by_rank_;
  /// Of those that are built. A step's function may refer to its call, and outlives the caller's.
  std::vector<std::unique_ptr<const Call>> calls_;
  std::size_t steps_ = 0;
};

/// Of one group.
class ScheduleCache {
 public:
  /// `call` is that of any member.
  std::shared_ptr<Schedules> find(const Algorithm& algorithm, const Group& group, const Call& call);
  /// Forgets what is too old or too large to keep. A call under way holds its own.
  void trim(const Group& group);

 private:
  struct Entry {
    Call call;
    std::shared_ptr<Schedules> schedules;
  };

  /// The last used first.
  std::list<Entry> entries_;
};

}  // namespace wormfold::driver
