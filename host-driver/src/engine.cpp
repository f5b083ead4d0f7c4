#include "engine.hpp"

#include <algorithm>

namespace wormfold::driver {
namespace {

Callback take_first(std::deque<Callback>& queue) {
  Callback first = std::move(queue.front());
  queue.pop_front();
  return first;
}

BadInput forgotten(const Operation& operation) {
  return BadInput{"the request for a " + operation.describe() +
                  " was forgotten; call wait, or test until it is true, before its buffers go"};
}

}  // namespace

Engine::Activity::Activity(Engine& engine, Description describe)
    : engine_{engine},
      describe_{std::move(describe)},
      outer_{std::exchange(engine.activity_, this)},
      begin_{engine.return_ ? engine.device_.now() : 0} {}

Engine::Activity::~Activity() {
  if (outer_ == nullptr && engine_.return_) engine_.return_(begin_);
  engine_.activity_ = outer_;
}

std::string Engine::activity() const {
  if (activity_ == nullptr) return "its own code";
  const Activity* outermost = activity_;
  while (outermost->outer_ != nullptr) outermost = outermost->outer_;
  return outermost->describe_();
}

void Engine::post_copy(Device::Send send, std::vector<std::byte> data) {
  const auto kept = std::make_shared<std::vector<std::byte>>(std::move(data));
  send.data = *kept;
  post(send, [kept](hw::Disagreement) {});
}

void Engine::run_handlers() {
  for (;;) {
    if (!handlers_.empty()) {
      take_first(handlers_)();
      continue;
    }
    auto event = device_.poll();
    if (!event) {
      if (!run_alarm()) return;
    } else if (const auto* completed = std::get_if<Device::Completed>(&*event)) {
      posted_.extract(completed->ticket).mapped()(completed->disagreement);
    } else {
      deliver(std::get<Device::Arrived>(std::move(*event)));
    }
  }
}

void Engine::deliver(Device::Arrived arrival) {
  for (const Listener& listener : listeners_) {
    if (arrival.key >= listener.first_key && arrival.key < listener.end_key) {
      return listener.handler(std::move(arrival));
    }
  }
}

Engine::Alarm Engine::set_alarm(Cycles delay, Callback handler) {
  const Alarm alarm{device_.now() + delay, next_ticket_++};
  alarms_.emplace(alarm, std::move(handler));
  return alarm;
}

bool Engine::run_alarm() {
  if (alarms_.empty() || alarms_.begin()->first.first > device_.now()) return false;
  alarms_.extract(alarms_.begin()).mapped()();
  return true;
}

bool Engine::run_task() {
  if (tasks_.empty()) return false;
  take_first(tasks_)();
  return true;
}

void Engine::work(Cycles cycles) {
  while (cycles > 0) {
    const Cycles slice = std::min(cycles, kWorkSlice);
    device_.spend(slice);
    cycles -= slice;
    run_handlers();
  }
}

void Engine::advance() {
  do {
    run_handlers();
  } while (run_task());
}

void Engine::poll() {
  refuse_dropped();
  device_.spend(1);
  advance();
}

void Engine::run_until(const std::function<bool()>& finished) {
  refuse_dropped();
  for (run_handlers(); !finished(); run_handlers()) {
    if (run_task()) continue;
    if (alarms_.empty()) {
      device_.wait();
    } else {
      device_.wait_until(alarms_.begin()->first.first);
    }
  }
}

Request Engine::open(std::shared_ptr<Operation> operation) {
  operation->engine = weak_from_this();
  operation->serial = next_serial_++;
  open_.emplace(operation->serial, operation);
  return Request{std::move(operation)};
}

void Engine::refuse_dropped() const {
  if (dropped_ != nullptr) throw forgotten(*dropped_);
}

void Engine::finish() {
  if (!open_.empty()) throw forgotten(*open_.begin()->second);
  const Activity activity{*this, [] { return "its last sends, after its program returned"; }};
  run_until([this] { return posted_.empty(); });
}

}  // namespace wormfold::driver
