#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <thread>
#include <vector>

#include "wormfold/fabric.hpp"

namespace wormfold {

/// Each part has a thread of its own, so its data stays in one core's cache. But the caller takes
/// over any part that has not begun when its own is done, and works alone for a while after a long
/// wait, so threads that share their cores with other programs cost little.
class ThreadTeam final : public Team {
 public:
  explicit ThreadTeam(std::size_t size);
  ~ThreadTeam() override;

  [[nodiscard]] std::size_t size() const override { return parts_.size(); }
  void run(const Job& job) override;

 private:
  using Round = std::uint32_t;

  struct alignas(kCacheLine) Part {
    std::atomic<Round> begun = 0;
    std::atomic<Round> done = 0;
  };

  void serve(std::size_t part);
  /// Whether the part had not begun, and so was done here.
  bool try_part(std::size_t part, Round round);

  std::vector<Part> parts_;
  std::vector<std::jthread> threads_;
  std::chrono::steady_clock::time_point solo_until_;
  std::chrono::steady_clock::duration unhelped_{};
  std::atomic<int> callers_core_ = -1;
  const Job* job_ = nullptr;
  std::atomic<bool> stopping_ = false;
  std::atomic<Round> round_ = 0;
};

}  // namespace wormfold
