#include "host.hpp"

#include <cxxabi.h>

#include <utility>

namespace wormfold {
namespace {

constexpr std::size_t kStackBytes = std::size_t{1} << 20;

/// Unwinds a program when the run is over. No std::exception, so that programs do not catch it.
struct RunEnded {};

/// The Itanium C++ ABI's record of the exceptions in flight. There is one for each system thread,
/// and all hosts share a thread, so a host that blocks in a handler takes its record along.
struct ExceptionsInFlight {
  void* caught = nullptr;
  unsigned uncaught = 0;
};

ExceptionsInFlight& exceptions_in_flight() {
  return *reinterpret_cast<ExceptionsInFlight*>(abi::__cxa_get_globals());
}

}  // namespace

Host::Host(const sc_core::sc_module_name& name, Kernel& kernel, Network& network, NodeId node,
           std::function<void()> program)
    : sc_module{name},
      kernel_{kernel},
      network_{network},
      node_{node},
      port_{network.port(node)},
      program_{std::move(program)} {
  SC_THREAD(run);
  set_stack_size(kStackBytes);
}

Host* Host::current() {
  if (sc_core::sc_curr_simcontext == nullptr) return nullptr;
  return dynamic_cast<Host*>(sc_core::sc_get_current_process_handle().get_parent_object());
}

void Host::run() {
  network_.count_working_hosts(0);
  try {
    if (!kernel_.stopped()) program_();
  } catch (...) {
    kernel_.stop(std::current_exception());
  }
}

template <typename... Trigger>
void Host::block(const Trigger&... trigger) {
  if (!kernel_.stopped()) {
    const auto own = std::exchange(exceptions_in_flight(), {});
    sc_module::wait(trigger...);
    exceptions_in_flight() = own;
  }
  if (kernel_.stopped()) throw RunEnded{};
}

void Host::suspend() {
  block(resumed_);
}

void Host::access(hw::Register offset, std::optional<std::uint32_t> value) {
  port_.access(offset, value);
  network_.wake(node_);
  network_.listen(node_, resumed_);
  suspend();
}

std::uint32_t Host::read(hw::Register offset) {
  access(offset, std::nullopt);
  return port_.read_value();
}

void Host::write(hw::Register offset, std::uint32_t value) {
  access(offset, value);
}

void Host::post(Ticket ticket, const Send& send) {
  port_.messages().post(ticket, send);
  network_.wake(node_);
}

void Host::post(Ticket ticket, const Receive& receive) {
  port_.messages().post(ticket, receive);
}

void Host::post(Ticket ticket, const Collective& collective) {
  port_.collectives().post(ticket, collective);
  network_.wake(node_);
}

std::optional<Device::Event> Host::poll() {
  EventQueue& events = port_.events();
  if (events.empty()) return std::nullopt;
  Event event = std::move(events.front());
  events.pop_front();
  return event;
}

void Host::wait() {
  if (!port_.events().empty()) return;
  network_.listen(node_, resumed_);
  suspend();
}

void Host::wait_until(Cycles deadline) {
  if (!port_.events().empty() || deadline <= now()) return;
  network_.listen(node_, news_);
  sc_core::sc_event_or_list either{resumed_};
  either |= news_;
  block(Kernel::time_of(deadline - now()), either);
}

void Host::spend(Cycles cycles) {
  if (cycles == 0) return;
  resumed_.notify(Kernel::time_of(cycles));
  network_.count_working_hosts(1);
  suspend();
  network_.count_working_hosts(-1);
}

}  // namespace wormfold
