#pragma once

#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <numeric>
#include <random>
#include <vector>

namespace wormfold::stressing {

/// Random choices that are the same with every standard library, which the distributions and
/// std::shuffle are not, so that a failing seed can be passed on.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_{seed} {}

  std::uint64_t seed() { return engine_(); }
  /// Both ends included.
  int between(int least, int most) {
    return least + static_cast<int>(engine_() % (most - least + 1));
  }
  bool one_in(int odds) { return between(1, odds) == 1; }

  template <typename Choices>
  auto pick(const Choices& choices) {
    return std::data(choices)[engine_() % std::size(choices)];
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
  std::mt19937_64 engine_;
};

}  // namespace wormfold::stressing
