#include "algorithms/blocks.hpp"

#include <algorithm>

#include "group_layout.hpp"

namespace wormfold {

Blocks Blocks::even(const Region& region, int parts, std::size_t element_size) {
  Blocks blocks;
  blocks.region_ = region;
  blocks.parts_ = parts;
  blocks.element_size_ = element_size;
  return blocks;
}

Blocks Blocks::at(const Region& region, std::vector<std::size_t> offsets) {
  Blocks blocks = even(region, static_cast<int>(offsets.size()) - 1, 1);
  blocks.offsets_ = std::make_shared<const std::vector<std::size_t>>(std::move(offsets));
  return blocks;
}

Blocks Blocks::by_rank(const ScheduleBuilder& s, const Region& region,
                       const std::vector<std::size_t>& counts) {
  const std::size_t element_size = s.call().element_size();
  if (counts.empty()) return even(region, s.ranks(), element_size);
  std::vector<std::size_t> offsets{0};
  for (const std::size_t count : counts) offsets.push_back(offsets.back() + count * element_size);
  return at(region, std::move(offsets));
}

std::size_t Blocks::offset(int block) const {
  if (offsets_) return (*offsets_)[block];
  return region_.bytes / element_size_ * block / parts_ * element_size_;
}

std::size_t Blocks::largest() const {
  std::size_t most = 0;
  for (int block = 0; block < parts_; ++block) most = std::max(most, (*this)[block].bytes);
  return most;
}

Blocks Blocks::in(const Region& region) const {
  Blocks moved = *this;
  moved.region_ = region;
  return moved;
}

Blocks Blocks::reordered(const Region& region, const std::vector<int>& order) const {
  std::vector<std::size_t> offsets{0};
  for (const int block : order) offsets.push_back(offsets.back() + (*this)[block].bytes);
  return at(region, std::move(offsets));
}

Blocks Blocks::merged(const std::vector<int>& firsts) const {
  if (std::ssize(firsts) == parts_) return *this;
  std::vector<std::size_t> offsets;
  offsets.reserve(firsts.size() + 1);
  for (const int first : firsts) offsets.push_back(offset(first));
  offsets.push_back(region_.bytes);
  return at(region_, std::move(offsets));
}

Blocks pack(ScheduleBuilder& s, const Blocks& from, const std::vector<int>& order) {
  Blocks packed = from.reordered(s.scratch(from.whole().bytes), order);
  s.rearrange(from.whole(), packed.whole(), [from, order](auto source, auto target) {
    auto next = target.begin();
    for (const int block : order) {
      const Region place = from[block];
      next = std::copy_n(source.begin() + (place.offset - from.whole().offset), place.bytes, next);
    }
  });
  return packed;
}

void unpack(ScheduleBuilder& s, const Region& packed, const Blocks& to, std::vector<int> order) {
  s.rearrange(packed, to.whole(), [to, order = std::move(order)](auto source, auto target) {
    auto next = source.begin();
    for (const int block : order) {
      const Region place = to[block];
      std::copy_n(next, place.bytes, target.begin() + (place.offset - to.whole().offset));
      next += place.bytes;
    }
  });
}

std::vector<int> rotated(int size, int first, int step) {
  std::vector<int> order(size);
  for (int i = 0; i < size; ++i) order[i] = wrap(first + i * step, size);
  return order;
}

}  // namespace wormfold
