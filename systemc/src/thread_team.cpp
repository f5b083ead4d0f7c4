#include "thread_team.hpp"

#include <utility>

#include "wormfold/cores.hpp"

namespace wormfold {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::microseconds kPolling{300};
constexpr std::chrono::milliseconds kMostUnhelped{2};
/// So waiting for threads that have lost their cores takes at most a twentieth of the time.
constexpr int kSoloPerStall = 20;

/// A cycle is far shorter than a thread takes to wake, so it sleeps only after polling for a while.
template <typename Value, typename Pause>
void await_change(const std::atomic<Value>& value, Value old, Pause pause) {
  const auto deadline = Clock::now() + kPolling;
  while (value.load(std::memory_order_acquire) == old && Clock::now() < deadline) pause();
  value.wait(old, std::memory_order_acquire);
}

}  // namespace

ThreadTeam::ThreadTeam(std::size_t size) : parts_(size) {
  for (std::size_t part = 1; part < size; ++part) {
    threads_.emplace_back([this, part] { serve(part); });
  }
}

ThreadTeam::~ThreadTeam() {
  stopping_ = true;
  ++round_;
  round_.notify_all();
  threads_.clear();
}

void ThreadTeam::run(const Job& job) {
  const auto start = Clock::now();
  if (start < solo_until_) {
    for (std::size_t part = 0; part < size(); ++part) job(part);
    return;
  }
  job_ = &job;
  callers_core_.store(sched_getcpu(), std::memory_order_relaxed);
  const Round round = ++round_;
  round_.notify_all();
  std::size_t done_here = 0;
  for (std::size_t part = 0; part < size(); ++part) done_here += try_part(part, round) ? 1 : 0;
  const auto worked = Clock::now();
  // Yielding here would hand a whole time slice to another program in every cycle.
  for (const Part& part : parts_) await_change(part.done, round - 1, [] {});
  const auto end = Clock::now();
  const auto stall = (end - worked) - (worked - start);
  unhelped_ = done_here == size() ? unhelped_ + (end - start) : Clock::duration{};
  if (stall > kPolling) {
    solo_until_ = end + kSoloPerStall * stall;
  } else if (unhelped_ > kMostUnhelped) {
    // Threads that only wait for a core would still count against this one's share.
    solo_until_ = end + kSoloPerStall * std::exchange(unhelped_, {});
  }
}

void ThreadTeam::serve(std::size_t part) {
  for (Round round = 0;;) {
    await_change(round_, round, std::this_thread::yield);
    round = round_;
    if (stopping_) return;
    // The kernel likes to wake a thread on its waker's core, and may then leave it there.
    if (const int core = sched_getcpu(); core == callers_core_) OwnCores{}.leave(core);
    try_part(part, round);
  }
}

bool ThreadTeam::try_part(std::size_t part, Round round) {
  Round before = round - 1;
  if (!parts_[part].begun.compare_exchange_strong(before, round)) return false;
  (*job_)(part);
  parts_[part].done = round;
  parts_[part].done.notify_one();
  return true;
}

}  // namespace wormfold
