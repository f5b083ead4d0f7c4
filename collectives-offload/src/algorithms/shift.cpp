#include <algorithm>
#include <array>
#include <cstdlib>

#include "algorithms/families.hpp"

namespace wormfold {
namespace {

void direct(ScheduleBuilder& s) {
  const int offset = wrap(s.call().shift, s.ranks());
  if (offset == 0) return s.copy(s.input(), s.output());
  s.send(wrap(s.rank() + offset, s.ranks()), s.input());
  s.receive(wrap(s.rank() - offset, s.ranks()), s.output());
}

Estimate direct_cost(const CostModel& model, const Call& call) {
  if (wrap(call.shift, model.group.size()) == 0) return {};
  return model.message(most_bytes(call), model.group.layout().rotation(call.shift));
}

/// Steps along the embedded ring, the shorter way round, for the data that starts at `position`.
/// Negative steps go backwards.
int journey(const Group& group, int offset, int position) {
  const int ranks = group.size();
  const int goal = group.ring_position((group.ring()[wrap(position, ranks)] + offset) % ranks);
  const int forwards = wrap(goal - position, ranks);
  return 2 * forwards <= ranks ? forwards : forwards - ranks;
}

int longest_journey(const Group& group, int offset) {
  return group.layout().remember("longest journey", offset, [&] {
    int longest = 0;
    for (int position = 0; position < group.size(); ++position) {
      longest = std::max(longest, std::abs(journey(group, offset, position)));
    }
    return longest;
  });
}

/// All data moves one place a step, so a rank passes on at most one message a step each way.
void ring(ScheduleBuilder& s) {
  const Group& group = s.group();
  const int offset = wrap(s.call().shift, s.ranks());
  if (offset == 0) return s.copy(s.input(), s.output());
  const int position = group.ring_position(s.rank());
  const int steps = longest_journey(group, offset);
  std::array<Region, 4> buffers;
  const auto buffer = [&](int way, int step) {
    Region& region = buffers.at(way + 1 + step % 2);
    if (region.bytes == 0) region = s.scratch(s.input().bytes);
    return region;
  };
  for (int step = 1; step <= steps; ++step) {
    for (const int way : {1, -1}) {
      if (way * journey(group, offset, position - way * (step - 1)) >= step) {
        s.send(group.ring()[wrap(position + way, s.ranks())],
               step == 1 ? s.input() : buffer(way, step - 1));
      }
      if (const int length = way * journey(group, offset, position - way * step); length >= step) {
        s.receive(group.ring()[wrap(position - way, s.ranks())],
                  length == step ? s.output() : buffer(way, step));
      }
    }
  }
}

Estimate ring_cost(const CostModel& model, const Call& call) {
  const int steps = longest_journey(model.group, wrap(call.shift, model.group.size()));
  Estimate total = steps * model.message(most_bytes(call), model.group.layout().ring_traffic());
  // Unless the ranks are in the ring's order, messages meet at hosts on their way.
  total.contended = total.contended || !std::ranges::is_sorted(model.group.ring());
  return total;
}

}  // namespace

std::vector<Algorithm> shift_algorithms() {
  return {{"direct", Collective::shift, direct, {}, direct_cost, "T(m)"},
          {"ring", Collective::shift, ring, {}, ring_cost, "min(q, p - q) T(m) for a shift by q"}};
}

}  // namespace wormfold
