#include "network.hpp"

#include <algorithm>
#include <utility>

namespace wormfold {
namespace {

constexpr Cycles kPatience = 20'000;

}  // namespace

Network::Network(const sc_core::sc_module_name& name, Kernel& kernel, const NetworkConfig& config,
                 std::unique_ptr<Fabric> fabric, TrafficSource* traffic, double stall_rate)
    : sc_module{name},
      kernel_{kernel},
      fabric_{std::move(fabric)},
      traffic_{traffic},
      next_traffic_{traffic != nullptr ? 0 : TrafficSource::kNever},
      listeners_(config.topology.size()),
      is_active_(config.topology.size()) {
  for (std::size_t n = 0; n < config.topology.size(); ++n) {
    ports_.emplace_back(config, node_at(n), traffic, stall_rate);
  }
  SC_METHOD(on_event);
  sensitive << next_cycle_;
  dont_initialize();
  next_cycle_.notify(Kernel::half_cycle());
}

void Network::wake(NodeId node) {
  activate(index(node));
  next_cycle_.notify(Kernel::half_cycle());
}

void Network::count_working_hosts(int change) {
  working_hosts_ += change;
  next_stuck_check_ = Kernel::now() + kPatience;
  if (traffic_ != nullptr) next_cycle_.notify(Kernel::half_cycle());
}

void Network::begin_observing(Observer* observer, const NetworkConfig& config) {
  if (observer == nullptr) return;
  observer_ = observer;
  shows_pins_ = observer->interest().pins;
  if (shows_pins_) fabric_->watch(*observer);
  observer->begin(config, *fabric_);
}

void Network::end_observing() {
  if (observer_ != nullptr) observer_->end(last_edge_);
}

void Network::activate(std::uint32_t node) {
  if (std::exchange(is_active_[node], 1) == 0) active_.push_back(node);
}

void Network::on_event() {
  if (kernel_.stopped()) return;
  const Cycles now = Kernel::now();
  try {
    if (run_cycle(now)) {
      next_cycle_.notify(Kernel::time_of(1));
    } else if (next_traffic_ != TrafficSource::kNever && !hosts_are_stuck(now)) {
      next_cycle_.notify(Kernel::time_of(next_traffic_ - now));
    }
  } catch (...) {
    kernel_.stop(std::current_exception());
  }
}

// Background traffic alone would keep a deadlocked program running for ever. So it is held back
// while every host waits and none has moved a flit for a long time.
bool Network::hosts_are_stuck(Cycles now) {
  if (now < next_stuck_check_ || working_hosts_ > 0) return false;
  std::uint64_t flits = 0;
  for (const HostPort& port : ports_) flits += port.host_flits();
  if (std::exchange(host_flits_, flits) == flits) return true;
  next_stuck_check_ = now + kPatience;
  return false;
}

bool Network::run_cycle(Cycles now) {
  if (now >= next_traffic_ && !hosts_are_stuck(now)) {
    traffic_sources_.clear();
    next_traffic_ = std::max(traffic_->create(now, traffic_sources_), now + 1);
    for (const NodeId node : traffic_sources_) {
      port(node).messages().traffic_waits();
      activate(index(node));
    }
  }
  for (const std::uint32_t node : fabric_->offering()) activate(node);

  bool moving = false;
  std::size_t kept = 0;
  for (const std::uint32_t node : active_) {
    HostPort& port = ports_[node];
    HostOutputs outputs;
    HostInputs inputs;
    fabric_->sample(node, outputs);
    const auto activity = port.cycle(outputs, inputs, now);
    if (activity == HostPort::Activity::idle) {
      is_active_[node] = 0;
      continue;
    }
    active_[kept++] = node;
    if (activity == HostPort::Activity::blocked) continue;

    moving = true;
    fabric_->drive(node, inputs);
    const bool has_news = inputs.response_ready ? !port.accessing() : !port.events().empty();
    if (has_news && listeners_[node] != nullptr) {
      std::exchange(listeners_[node], nullptr)->notify(Kernel::half_cycle());
    }
  }
  active_.resize(kept);

  if (!moving && !fabric_->busy()) {
    if (shows_pins_) observer_->settled(now);
    return false;
  }
  fabric_->step(now);
  last_edge_ = now;
  return true;
}

}  // namespace wormfold
