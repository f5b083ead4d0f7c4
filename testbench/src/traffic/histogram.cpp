#include "wormfold/histogram.hpp"

#include <algorithm>
#include <bit>

namespace wormfold {
namespace {

constexpr int kSignificantBits = 16;
constexpr std::size_t kBucketsPerOctave = std::size_t{1} << (kSignificantBits - 1);

std::size_t bucket_of(Cycles value) {
  const std::size_t shift = std::bit_width(value >> kSignificantBits);
  return shift * kBucketsPerOctave + (value >> shift);
}

Cycles least_in(std::size_t bucket) {
  const std::size_t shift = std::max<std::size_t>(bucket / kBucketsPerOctave, 1) - 1;
  return (bucket - shift * kBucketsPerOctave) << shift;
}

}  // namespace

void Histogram::add(Cycles value) {
  const std::size_t bucket = bucket_of(value);
  if (bucket >= buckets_.size()) buckets_.resize(bucket + 1);
  ++buckets_[bucket];
  ++count_;
  sum_ += static_cast<double>(value);
  max_ = std::max(max_, value);
}

Cycles Histogram::percentile(unsigned percent) const {
  const std::uint64_t rank = ceil_div(count_ * percent, 100);
  std::uint64_t seen = 0;
  for (std::size_t bucket = 0; bucket < buckets_.size(); ++bucket) {
    seen += buckets_[bucket];
    if (seen >= rank) return least_in(bucket);
  }
  return max_;
}

}  // namespace wormfold
