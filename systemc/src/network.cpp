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
      is_source_(config.topology.size()),
      listeners_(config.topology.size()) {
  for (const NodeRange nodes : fabric_->parts()) {
    group_of_.resize(nodes.end,
                     &groups_.emplace_back(config, nodes, traffic != nullptr, stall_rate));
  }
  SC_METHOD(on_event);
  sensitive << next_cycle_;
  dont_initialize();
  next_cycle_.notify(Kernel::half_cycle());
}

void Network::wake(NodeId node) {
  group_of_[index(node)]->activate(index(node));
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
  for (std::size_t n = 0; n < group_of_.size(); ++n) flits += port(node_at(n)).host_flits();
  if (std::exchange(host_flits_, flits) == flits) return true;
  next_stuck_check_ = now + kPatience;
  return false;
}

void Network::create_traffic(Cycles now) {
  new_sources_.clear();
  next_traffic_ = std::max(traffic_->create(now, new_sources_), now + 1);
  for (const NodeId node : new_sources_) {
    if (std::exchange(is_source_[index(node)], 1) == 0) traffic_sources_.push_back(node);
  }
}

void Network::send_traffic(Cycles now) {
  std::erase_if(traffic_sources_, [&](NodeId node) {
    MessageDma& messages = port(node).messages();
    if (!messages.is_traffics_turn()) return false;
    HostOutputs outputs;
    fabric_->sample(index(node), outputs);
    if (!outputs.command_ready) return false;
    const auto packet = traffic_->take(node, now);
    if (!packet) {
      is_source_[index(node)] = 0;
      return true;
    }
    messages.post(*packet);
    group_of_[index(node)]->activate(index(node));
    return false;
  });
}

bool Network::cycle_ports(Cycles now) {
  fabric_->for_each_part(
      [this](std::size_t part) { groups_[part].cycle(*fabric_, fabric_->offering(part)); });
  bool moved = false;
  for (PortGroup& group : groups_) {
    if (traffic_ != nullptr) group.arrivals().hand_to(*traffic_, now);
    if (const auto failure = group.failure()) std::rethrow_exception(failure);
    moved |= group.moved();
    for (const std::uint32_t node : group.with_news()) {
      if (auto* listener = std::exchange(listeners_[node], nullptr)) {
        listener->notify(Kernel::half_cycle());
      }
    }
  }
  return moved;
}

bool Network::run_cycle(Cycles now) {
  if (now >= next_traffic_ && !hosts_are_stuck(now)) create_traffic(now);
  send_traffic(now);
  if (!cycle_ports(now) && !fabric_->busy()) {
    if (shows_pins_) observer_->settled(now);
    return false;
  }
  fabric_->step(now);
  last_edge_ = now;
  return true;
}

}  // namespace wormfold
