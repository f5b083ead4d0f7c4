#include "wormfold/replay.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "wormfold/errors.hpp"

namespace wormfold {
namespace {

void require_a_call_each(std::span<const Call> calls, std::size_t ranks) {
  if (calls.size() != 1 && calls.size() != ranks) {
    throw BadInput{fmt::format("{} ranks need one call, or one each, not {}", ranks, calls.size())};
  }
}

class Replay {
 public:
  Replay(std::span<const Schedule> schedules, std::span<const Call> calls,
         std::span<const std::span<const std::byte>> inputs)
      : schedules_{schedules}, calls_{calls}, ranks_(schedules.size()), outputs_(schedules.size()) {
    for (int rank = 0; rank < size(); ++rank) prepare(rank, inputs[rank]);
  }

  std::vector<std::vector<std::byte>> run() && {
    while (!ready_.empty()) {
      const Place place = ready_.back();
      ready_.pop_back();
      start(place);
    }
    if (!waiting_.empty()) explain_waiting();
    return std::move(outputs_);
  }

 private:
  struct Place {
    int rank;
    std::uint32_t step;
  };
  struct RankState {
    std::vector<std::byte> scratch;
    ScheduleBuffers buffers;
    Dependencies dependencies;
  };
  /// Sender, receiver, tag.
  using Envelope = std::tuple<int, int, std::uint32_t>;

  [[nodiscard]] int size() const { return static_cast<int>(ranks_.size()); }
  [[nodiscard]] const Step& at(Place place) const {
    return schedules_[place.rank].steps[place.step];
  }

  void prepare(int rank, std::span<const std::byte> input) {
    const Call& call = call_of(calls_, rank);
    if (const std::size_t needed = call.input_bytes(rank, size()); input.size() != needed) {
      throw BadInput{fmt::format("rank {} has an input of {} bytes, but its call needs {}", rank,
                                 input.size(), needed)};
    }
    RankState& state = ranks_[rank];
    outputs_[rank].resize(call.output_bytes(rank, size()));
    state.scratch.resize(schedules_[rank].scratch_bytes);
    state.buffers = {input, outputs_[rank], state.scratch};
    state.dependencies = Dependencies{schedules_[rank]};
    state.dependencies.start([&](std::uint32_t step) { ready_.push_back({rank, step}); });
  }

  void start(Place place) {
    const Step& step = at(place);
    const bool sends = step.kind == Step::Kind::send;
    if (!sends && step.kind != Step::Kind::receive) {
      run_local_step(step, call_of(calls_, place.rank), ranks_[place.rank].buffers);
      finish(place);
      return;
    }
    const auto envelope = sends ? Envelope{place.rank, step.peer, step.tag}
                                : Envelope{step.peer, place.rank, step.tag};
    const auto [partner, first] = waiting_.try_emplace(envelope, place);
    if (first) return;
    deliver(sends ? place : partner->second, sends ? partner->second : place);
    waiting_.erase(partner);
  }

  void deliver(Place send, Place receive) {
    const auto source = ranks_[send.rank].buffers.read(at(send).source);
    const auto target = ranks_[receive.rank].buffers.write(at(receive).target);
    if (source.size() != target.size()) {
      throw Mismatch{fmt::format("message {} from rank {} has {} bytes, but rank {} expects {}",
                                 at(send).tag, send.rank, source.size(), receive.rank,
                                 target.size())};
    }
    std::ranges::copy(source, target.begin());
    finish(send);
    finish(receive);
  }

  void finish(Place place) {
    ranks_[place.rank].dependencies.finish(place.step, [&](std::uint32_t step) {
      ready_.push_back({place.rank, step});
    });
  }

  [[nodiscard]] std::string describe(Place place) const {
    const Step& step = at(place);
    const bool sends = step.kind == Step::Kind::send;
    return fmt::format("rank {} {} message {} {} rank {}", place.rank, sends ? "sends" : "receives",
                       step.tag, sends ? "to" : "from", step.peer);
  }

  [[nodiscard]] bool has_partner(Place place) const {
    const Step& step = at(place);
    const auto kind = step.kind == Step::Kind::send ? Step::Kind::receive : Step::Kind::send;
    return std::ranges::any_of(schedules_[step.peer].steps, [&](const Step& other) {
      return other.kind == kind && other.peer == place.rank && other.tag == step.tag;
    });
  }

  [[noreturn]] void explain_waiting() const {
    constexpr std::size_t kMostShown = 8;
    std::vector<std::string> shown;
    for (const auto& [envelope, place] : waiting_) {
      if (!has_partner(place)) {
        throw Mismatch{describe(place) + ", whose schedule has no step to match it"};
      }
      if (shown.size() < kMostShown) shown.push_back(describe(place));
    }
    throw Deadlock{fmt::format("the schedules deadlock with {} steps waiting: {}", waiting_.size(),
                               fmt::join(shown, "; "))};
  }

  std::span<const Schedule> schedules_;
  std::span<const Call> calls_;
  std::vector<RankState> ranks_;
  std::vector<std::vector<std::byte>> outputs_;
  std::vector<Place> ready_;
  std::map<Envelope, Place> waiting_;
};

}  // namespace

std::vector<std::vector<std::byte>> replay(std::span<const Schedule> schedules,
                                           std::span<const Call> calls,
                                           std::span<const std::span<const std::byte>> inputs) {
  require_a_call_each(calls, schedules.size());
  if (inputs.size() != schedules.size()) {
    throw BadInput{
        fmt::format("{} ranks need an input each, not {}", schedules.size(), inputs.size())};
  }
  return Replay{schedules, calls, inputs}.run();
}

std::vector<std::vector<std::byte>> replay(const Algorithm& algorithm, const Group& group,
                                           std::span<const Call> calls,
                                           std::span<const std::span<const std::byte>> inputs) {
  require_a_call_each(calls, group.nodes().size());
  std::vector<Schedule> schedules;
  schedules.reserve(group.size());
  for (int rank = 0; rank < group.size(); ++rank) {
    schedules.push_back(algorithm.schedule(group, rank, call_of(calls, rank)));
  }
  return replay(schedules, calls, inputs);
}

}  // namespace wormfold
