#include "port_group.hpp"

namespace wormfold {

PortGroup::PortGroup(const NetworkConfig& config, NodeRange nodes, bool has_traffic,
                     double stall_rate)
    : first_{nodes.first}, active_{nodes.end - nodes.first} {
  for (std::uint32_t n = nodes.first; n < nodes.end; ++n) {
    ports_.push_back(std::make_unique<HostPort>(config, node_at(n),
                                                has_traffic ? &arrivals_ : nullptr, stall_rate));
  }
}

void PortGroup::cycle(Fabric& fabric, std::span<const std::uint32_t> offering) noexcept {
  moved_ = false;
  with_news_.clear();
  for (const std::uint32_t node : offering) activate(node);
  try {
    active_.drain(
        [&](std::uint32_t at) { active_.insert_if(cycle_port(fabric, first_ + at), at); });
  } catch (...) {
    failure_ = std::current_exception();
  }
}

bool PortGroup::cycle_port(Fabric& fabric, std::uint32_t node) {
  HostPort& host = port(node);
  HostOutputs outputs;
  HostInputs inputs;
  fabric.sample(node, outputs);
  const auto activity = host.cycle(outputs, inputs);
  if (activity == HostPort::Activity::moving) {
    moved_ = true;
    fabric.drive(node, inputs);
    if (inputs.response_ready ? !host.accessing() : !host.events().empty()) {
      with_news_.push_back(node);
    }
  }
  return activity != HostPort::Activity::idle;
}

}  // namespace wormfold
