#pragma once

#include <cstdint>
#include <vector>

#include "wormfold/units.hpp"

namespace wormfold {

/// A distribution of durations. The mean and the maximum are exact. So are percentiles below 65,536
/// cycles; above, they keep 16 significant bits, which bounds the memory.
class Histogram {
 public:
  void add(Cycles value);

  [[nodiscard]] std::uint64_t count() const { return count_; }
  [[nodiscard]] double mean() const { return sum_ / static_cast<double>(count_); }
  [[nodiscard]] Cycles max() const { return max_; }
  /// The least value that this many percent of all do not exceed.
  [[nodiscard]] Cycles percentile(unsigned percent) const;

 private:
  std::vector<std::uint64_t> buckets_;
  std::uint64_t count_ = 0;
  double sum_ = 0;
  Cycles max_ = 0;
};

}  // namespace wormfold
