#pragma once

#include <functional>
#include <systemc>

#include "network.hpp"
#include "wormfold/device.hpp"

namespace wormfold {

/// A processor beside a node: a SystemC thread, and the Device that its program sees.
class Host final : public sc_core::sc_module, public Device {
 public:
  Host(const sc_core::sc_module_name& name, Kernel& kernel, Network& network, NodeId node,
       std::function<void()> program);

  std::uint32_t read(hw::Register offset) override;
  void write(hw::Register offset, std::uint32_t value) override;
  void post(Ticket ticket, const Send& send) override;
  void post(Ticket ticket, const Receive& receive) override;
  void post(Ticket ticket, const Collective& collective) override;
  std::optional<Event> poll() override;
  void wait() override;
  void wait_until(Cycles deadline) override;
  void spend(Cycles cycles) override;
  [[nodiscard]] Cycles now() const override { return Kernel::now(); }

  /// The host whose thread is running, if any.
  static Host* current();

  /// Blocks until `resume`. Once the kernel has stopped, it unwinds the program instead.
  void suspend();
  void resume() { resumed_.notify(sc_core::SC_ZERO_TIME); }

 private:
  SC_HAS_PROCESS(Host);

  void run();
  template <typename... Trigger>
  void block(const Trigger&... trigger);
  void access(hw::Register offset, std::optional<std::uint32_t> value);

  Kernel& kernel_;
  Network& network_;
  NodeId node_;
  HostPort& port_;
  std::function<void()> program_;
  sc_core::sc_event resumed_;
  /// For waits with a deadline, after which the network may still notify it.
  sc_core::sc_event news_;
};

}  // namespace wormfold
