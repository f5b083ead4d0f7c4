#include "port_group.hpp"

#include <bit>

namespace wormfold {

PortGroup::PortGroup(const NetworkConfig& config, NodeRange nodes, bool has_traffic,
                     double stall_rate)
    : first_{nodes.first} {
  for (std::uint32_t n = nodes.first; n < nodes.end; ++n) {
    ports_.push_back(std::make_unique<HostPort>(config, node_at(n),
                                                has_traffic ? &arrivals_ : nullptr, stall_rate));
  }
  const std::size_t words = ceil_div(ports_.size(), std::size_t{kWordBits});
  // The spare room keeps another group's words out of these cache lines.
  active_.reserve(words + kCacheLine / sizeof(std::uint64_t));
  active_.resize(words);
}

void PortGroup::cycle(Fabric& fabric, std::span<const std::uint32_t> offering) noexcept {
  moved_ = false;
  with_news_.clear();
  for (const std::uint32_t node : offering) activate(node);
  try {
    for (std::size_t word = 0; word < active_.size(); ++word) {
      for (auto rest = active_[word]; rest != 0; rest &= rest - 1) {
        const int bit = std::countr_zero(rest);
        if (!cycle_port(fabric, first_ + word * kWordBits + bit)) {
          active_[word] &= ~(std::uint64_t{1} << bit);
        }
      }
    }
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
