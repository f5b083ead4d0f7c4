#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "wormfold/schedule_builder.hpp"

namespace wormfold {

/// A region cut into consecutive blocks.
class Blocks {
 public:
  /// `parts` blocks of whole elements, as equal as they can be.
  static Blocks even(const Region& region, int parts, std::size_t element_size);
  /// A block for each rank, of the call's `count` or of these counts.
  static Blocks by_rank(const ScheduleBuilder& s, const Region& region,
                        const std::vector<std::size_t>& counts);
  static Blocks by_rank(const ScheduleBuilder& s, const Region& region) {
    return by_rank(s, region, s.call().counts);
  }

  [[nodiscard]] int size() const { return parts_; }
  [[nodiscard]] Region whole() const { return region_; }
  [[nodiscard]] Region operator[](int block) const { return range(block, block + 1); }
  /// The blocks from `first` up to `end`.
  [[nodiscard]] Region range(int first, int end) const {
    return region_.slice(offset(first), offset(end) - offset(first));
  }
  [[nodiscard]] std::size_t largest() const;

  /// The same cuts in another region.
  [[nodiscard]] Blocks in(const Region& region) const;
  /// Cuts `region` so that its block i is as long as block `order[i]` here.
  [[nodiscard]] Blocks reordered(const Region& region, const std::vector<int>& order) const;
  /// Joins neighbors: new block i starts where block `firsts[i]` does.
  [[nodiscard]] Blocks merged(const std::vector<int>& firsts) const;

 private:
  [[nodiscard]] std::size_t offset(int block) const;
  [[nodiscard]] static Blocks at(const Region& region, std::vector<std::size_t> offsets);

  Region region_;
  int parts_ = 1;
  std::size_t element_size_ = 1;
  /// Null if the cuts are even.
  std::shared_ptr<const std::vector<std::size_t>> offsets_;
};

/// Copies block `order[i]` of `from` to place i of a fresh scratch region, in one step.
Blocks pack(ScheduleBuilder& s, const Blocks& from, const std::vector<int>& order);
/// Copies the i-th block in `packed` to block `order[i]` of `to`, in one step.
void unpack(ScheduleBuilder& s, const Region& packed, const Blocks& to, std::vector<int> order);

/// 0 to size - 1, starting at `first` and going up (or down) round the end.
std::vector<int> rotated(int size, int first, int step = 1);

}  // namespace wormfold
