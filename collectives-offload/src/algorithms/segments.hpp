// Cutting a long message into segments, so that links and hosts work at the same time.
#pragma once

#include <algorithm>

#include "wormfold/cost_model.hpp"

namespace wormfold {

struct Segmented {
  int segments = 1;
  Estimate cost;
};

/// The number of segments, up to `most`, for which `cycles(segments, segment_bytes)` is least.
template <typename Formula>
Segmented best_segments(const CostModel& model, double bytes, int most, const Traffic& traffic,
                        const Formula& cycles) {
  if (bytes == 0) return {};
  const double limit = std::min<double>(most, model.flits(bytes));
  Segmented best{1, {cycles(1, bytes), traffic.contended()}};
  for (int segments = 2; segments <= limit; segments += 1 + segments / 8) {
    const double candidate = cycles(segments, bytes / segments);
    if (candidate < best.cost.cycles) best = {segments, {candidate, traffic.contended()}};
  }
  return best;
}

/// A vector that streams through `stages` messages, one after another. If `combines`, each receiver
/// combines a segment before it passes it on.
Segmented plan_pipeline(const CostModel& model, double bytes, int stages, const Traffic& traffic,
                        bool combines);

/// One message that the receiver combines while the rest of it arrives. If the result is
/// `passed_on` segment by segment, the cost leaves out what overlaps with that.
Segmented plan_combined_message(const CostModel& model, double bytes, const Traffic& traffic,
                                bool passed_on = false);

}  // namespace wormfold
