#include "wormfold/rank.hpp"

#include "host.hpp"
#include "meeting.hpp"
#include "wormfold/cluster.hpp"

namespace wormfold {

using driver::Engine;

Rank::Rank(Cluster& cluster, Device& device, int id)
    : host_{std::make_unique<driver::Host>(*cluster.fabric_, device, id)},
      world_{std::make_shared<driver::Membership>(
          driver::Membership{*host_, host_->fabric.world(), id})} {
  if (CallListener* listener = host_->fabric.listener) {
    host_->engine->on_return(
        [this, listener, id](Cycles begin) { listener->called(id, begin, now(), activity()); });
  }
}

Rank::~Rank() = default;

int Rank::id() const {
  return host_->id;
}

int Rank::size() const {
  return host_->fabric.world()->size();
}

NodeId Rank::node() const {
  return host_->fabric.world()->node(id());
}

Communicator& Rank::world() {
  return world_;
}

Cycles Rank::now() const {
  return host_->engine->device().now();
}

void Rank::compute(Cycles cycles) {
  Engine& engine = *host_->engine;
  const Engine::Activity activity{
      engine, [cycles] { return "computation of " + std::to_string(cycles) + " cycles"; }};
  engine.refuse_dropped();
  if (cycles == 0) return;
  host_->messenger.flush();
  engine.device().spend(cycles);
}

void Rank::poll() {
  const Engine::Activity activity{*host_->engine, [] { return "poll"; }};
  host_->engine->poll();
}

void Rank::wait_until(const std::function<bool()>& finished,
                      std::function<std::string()> describe) {
  if (host_->fabric.listener != nullptr) {
    // It asks at the end, when `describe` may have nothing left to look at.
    const std::string at_first = finished() ? "wait" : describe();
    describe = [&finished, at_first, describe] { return finished() ? at_first : describe(); };
  }
  const Engine::Activity activity{*host_->engine, std::move(describe)};
  host_->engine->run_until(finished);
}

BroadcastCounters Rank::broadcast_counters() {
  host_->engine->refuse_dropped();
  return host_->broadcasts.read_counters();
}

void Rank::finish() {
  host_->engine->finish();
  auto& fabric = host_->fabric;
  if (++fabric.ranks_finished < size()) return;
  if (!fabric.meetings.empty()) throw fabric.meetings.begin()->second->never_complete();
  fabric.messages.require_all_received();
}

std::string Rank::activity() const {
  return (call_name_.empty() ? "" : call_name_ + ": ") + host_->engine->activity();
}

}  // namespace wormfold
