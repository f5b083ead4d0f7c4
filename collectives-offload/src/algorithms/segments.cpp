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

Segmented plan_combined_message(const CostModel& model, double bytes, const Traffic& traffic,
                                bool passed_on) {
  constexpr int kMostSegments = 32;
  const auto at_the_host = [&](int segments, double segment) {
    return std::max(model.message(segment, traffic).cycles, segments * model.t.startup) +
           segments * model.combining(segment);
  };
  auto plan =
      best_segments(model, bytes, kMostSegments, traffic, [&](int segments, double segment) {
        const double last_arrives = model.message(segment, traffic).cycles +
                                    (segments - 1) * model.period(segment, traffic);
        return std::max(last_arrives + model.combining(segment), at_the_host(segments, segment));
      });
  if (passed_on && plan.segments > 1) {
    const double segment = bytes / plan.segments;
    plan.cost.cycles = std::max(at_the_host(plan.segments, segment),
                                model.t.startup + plan.segments * model.stream(segment, traffic));
  }
  return plan;
}

}  // namespace wormfold
