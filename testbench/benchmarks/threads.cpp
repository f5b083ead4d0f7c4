#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <thread>

#include "parts.hpp"

namespace wormfold::benchmark {
namespace {

constexpr double kLeastGain = 1.6;
constexpr double kLeastGainOnSharedCores = 0.8;

struct Timing {
  double one_thread = HUGE_VAL;
  double two_threads = HUGE_VAL;
  bool same_output = true;

  [[nodiscard]] double gain() const { return one_thread / two_threads; }
};

Timing time_both(const Programs& programs, const std::string& arguments, int repeats) {
  const auto with = [&](int threads) {
    return programs.measure(
        command_of(fmt::format("wormfold {} --threads {}", arguments, threads)));
  };
  Timing timing;
  for (int i = 0; i < repeats; ++i) {
    const Usage one = with(1);
    const Usage two = with(2);
    timing.one_thread = std::min(timing.one_thread, one.wall_seconds);
    timing.two_threads = std::min(timing.two_threads, two.wall_seconds);
    timing.same_output = timing.same_output && one.output == two.output;
  }
  return timing;
}

std::vector<std::jthread> occupy_every_core() {
  std::vector<std::jthread> rivals(std::thread::hardware_concurrency());
  for (auto& rival : rivals) {
    rival = std::jthread{[](const std::stop_token& stop) {
      while (!stop.stop_requested()) {
      }
    }};
  }
  return rivals;
}

}  // namespace

int compare_threads(const Programs& programs, int repeats) {
  fmt::print("Wall seconds on one thread and on two, best of {}\n", repeats);
  fmt::print("{:>6}{:>6}{:>6}{:>14}  command\n", "one", "two", "gain", "shared cores");
  int misses = 0;
  for (const auto* arguments :
       {"traffic --topology mesh:16x16 --load 0.15 --cycles 20000",
        "traffic --topology torus:20x20 --load 0.15 --cycles 10000",
        "traffic --topology mesh:32x32 --load 0.075 --cycles 3000",
        "collective allreduce --topology mesh:16x16 --bytes 64KiB --algorithm offload"}) {
    const Timing alone = time_both(programs, arguments, repeats);
    const auto rivals = occupy_every_core();
    const Timing shared = time_both(programs, arguments, 1);
    const bool met = alone.same_output && shared.same_output && alone.gain() >= kLeastGain &&
                     shared.gain() >= kLeastGainOnSharedCores;
    misses += met ? 0 : 1;
    fmt::print("{:>6.2f}{:>6.2f}{:>6.2f}{:>14.2f}  {}{}\n", alone.one_thread, alone.two_threads,
               alone.gain(), shared.gain(), arguments, met ? "" : "  missed");
  }
  fmt::print(
      "The targets: the same output, a gain of {}, and of {} while every core has a rival.\n\n",
      kLeastGain, kLeastGainOnSharedCores);
  return misses;
}

}  // namespace wormfold::benchmark
