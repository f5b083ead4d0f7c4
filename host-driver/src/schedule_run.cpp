#include "schedule_run.hpp"

namespace wormfold::driver {

ScheduleRun::ScheduleRun(const Membership& member, Job job)
    : member_{member},
      job_{std::move(job)},
      scratch_(job_.schedule.scratch_bytes),
      buffers_{job_.input, job_.output, scratch_},
      dependencies_{job_.schedule},
      steps_left_{job_.schedule.steps.size()} {
  dependencies_.start([this](std::uint32_t step) { make_ready(step); });
  if (steps_left_ == 0) member_.host.engine->add_handler(std::move(job_.on_end));
}

Envelope ScheduleRun::envelope(const Step& step) const {
  constexpr std::uint32_t kKeepPositive = 0x7fffffff;
  return {member_.group->collective_context(), member_.group->members[step.peer],
          std::int64_t{job_.serial & kKeepPositive} << 32 | step.tag};
}

bool ScheduleRun::goes_by_offer(const Region& message) const {
  return job_.lengths_agree && member_.host.messenger.worth_an_offer(message.bytes);
}

void ScheduleRun::make_ready(std::uint32_t step) {
  const Step& what = job_.schedule.steps[step];
  if (what.kind != Step::Kind::receive) {
    ready_.push(step);
    member_.host.engine->add_task([this] { run_next(); });
    return;
  }
  if (goes_by_offer(what.target)) {
    member_.host.messenger.receive_by_offer(envelope(what), buffers_.write(what.target),
                                            [this, step] { finished(step); });
    return;
  }
  const auto on_received = [this, step, &what](const Received& message) {
    if (message.bytes != what.target.bytes) {
      job_.on_wrong_length(what.peer, message.bytes, what.target.bytes);
    }
    finished(step);
  };
  member_.host.messenger.receive(envelope(what), buffers_.write(what.target), on_received);
}

void ScheduleRun::run_next() {
  const std::uint32_t step = ready_.top();
  ready_.pop();
  const Step& what = job_.schedule.steps[step];
  Host& host = member_.host;

  if (what.kind == Step::Kind::send) {
    const auto on_sent = [this, step] { finished(step); };
    if (goes_by_offer(what.source)) {
      host.messenger.send_to_offer(envelope(what), buffers_.read(what.source), on_sent);
    } else {
      host.messenger.send(envelope(what), buffers_.read(what.source), false, on_sent);
    }
    return;
  }
  if (what.kind == Step::Kind::combine) {
    const auto flits = ceil_div(what.target.bytes, host.fabric.network().flit_bytes());
    host.engine->work(flits * host.fabric.config().costs.combine);
  }
  if (job_.call != nullptr) run_local_step(what, *job_.call, buffers_);
  finished(step);
}

void ScheduleRun::finished(std::uint32_t step) {
  dependencies_.finish(step, [this](std::uint32_t follower) { make_ready(follower); });
  if (--steps_left_ == 0) member_.host.engine->add_handler(std::move(job_.on_end));
}

}  // namespace wormfold::driver
