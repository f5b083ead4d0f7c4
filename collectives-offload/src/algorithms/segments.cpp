#include "algorithms/segments.hpp"

namespace wormfold {

// The limits bound the size of a schedule.

Segmented plan_pipeline(const CostModel& model, double bytes, int stages, const Traffic& traffic,
                        bool combines) {
  constexpr int kMostSegments = 2048;
  if (stages == 0) return {};
  Traffic steady = traffic;
  steady.both_ways = stages > 1;
  const Traffic filling{.hops = traffic.hops};
  return best_segments(model, bytes, kMostSegments, traffic, [&](int segments, double segment) {
    const double combining = combines ? model.combining(segment) : 0;
    const double host =
        stages > 1 ? model.t.startup + combining : std::max(model.t.startup, combining);
    const double period = std::max(host, model.stream(segment, steady));
    return stages * (model.message(segment, filling).cycles + combining) + (segments - 1) * period;
  });
}

Segmented plan_combined_message(const CostModel& model, double bytes, const Traffic& traffic) {
  constexpr int kMostSegments = 32;
  return best_segments(model, bytes, kMostSegments, traffic, [&](int segments, double segment) {
    const double first = model.message(segment, traffic).cycles;
    const double period = model.period(segment, traffic);
    const double last_arrives = first + (segments - 1) * period;
    const double host_is_free = std::max(first, segments * model.t.startup);
    return std::max(last_arrives + model.combining(segment),
                    host_is_free + segments * model.combining(segment));
  });
}

}  // namespace wormfold
