#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <queue>
#include <string>
#include <vector>

#include "host.hpp"
#include "wormfold/schedule.hpp"

namespace wormfold::driver {

/// The executor: one rank's schedule of one software collective, under way.
class ScheduleRun {
 public:
  struct Job {
    const Schedule& schedule;
    /// Whose operator combines. With none, only the messages are real.
    const Call* call;
    std::span<const std::byte> input;
    std::span<std::byte> output;
    /// Keeps these messages apart from those of the communicator's other calls.
    std::uint32_t serial;
    /// A message did not have the length that this rank's call implies. The run goes on.
    std::function<void(int peer, std::size_t sent, std::size_t expected)> on_wrong_length;
    /// A handler, which may destroy the run.
    Callback on_end;
    /// Both ends of every message are sure to give it one length. The same on all ranks.
    bool lengths_agree;
  };

  ScheduleRun(const Membership& member, Job job);

 private:
  void make_ready(std::uint32_t step);
  void run_next();
  void finished(std::uint32_t step);
  [[nodiscard]] bool goes_by_offer(const Region& message) const;
  [[nodiscard]] Envelope envelope(const Step& step) const;

  const Membership& member_;
  Job job_;
  std::vector<std::byte> scratch_;
  ScheduleBuffers buffers_;
  Dependencies dependencies_;
  std::priority_queue<std::uint32_t, std::vector<std::uint32_t>, std::greater<>> ready_;
  std::size_t steps_left_;
};

}  // namespace wormfold::driver
