#pragma once

#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <numeric>
#include <vector>

#include "wormfold/random.hpp"

namespace wormfold::stressing {

/// Streams of a run's seed, above those that nodes and ranks use.
inline constexpr std::uint64_t kSetupStream = std::uint64_t{1} << 48;
inline constexpr std::uint64_t kWorkloadStream = kSetupStream + 1;

/// Choices of the kinds that a random workload is made of.
class Dice {
 public:
  Dice(std::uint64_t seed, std::uint64_t stream) : random_{seed, stream} {}

  std::uint64_t seed() { return random_.bits(); }
  /// Both ends included.
  int between(int least, int most) {
    return least + static_cast<int>(random_.below(most - least + 1));
  }
  bool one_in(int odds) { return between(1, odds) == 1; }

  template <typename Choices>
  auto pick(const Choices& choices) {
    return std::data(choices)[random_.below(std::size(choices))];
  }
  template <typename T>
  T pick(std::initializer_list<T> choices) {
    return pick<std::initializer_list<T>>(choices);
  }

  /// 0 to `count` - 1, shuffled.
  std::vector<int> order(int count) {
    std::vector<int> items(count);
    std::iota(items.begin(), items.end(), 0);
    for (int i = 1; i < count; ++i) std::swap(items[i], items[between(0, i)]);
    return items;
  }

 private:
  Random random_;
};

}  // namespace wormfold::stressing
