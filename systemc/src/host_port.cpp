#include "host_port.hpp"

#include <fmt/core.h>

#include "wormfold/errors.hpp"

namespace wormfold {
namespace {

/// Whether the first of two rivals gets its way. They alternate while both ask.
bool first_wins(bool first, bool second, bool& first_next) {
  if (!first || !second) return first;
  first_next = !first_next;
  return !first_next;
}

double checked(double stall_rate) {
  if (stall_rate >= 0 && stall_rate < 1) return stall_rate;
  throw BadInput{
      fmt::format("the stall rate is {}; it must be at least 0 and below 1", stall_rate)};
}

}  // namespace

HostPort::HostPort(const NetworkConfig& config, NodeId node, TrafficArrivals* traffic,
                   double stall_rate)
    : full_duplex_{config.host_full_duplex},
      stall_{checked(stall_rate)},
      random_{(config.seed * Topology::kMaxNodes + index(node)) * 0x9e3779b97f4a7c15 >> 33},
      messages_{config, node, traffic, events_},
      collectives_{config.flit_bytes(), events_} {}

void HostPort::access(hw::Register offset, std::optional<std::uint32_t> value) {
  bus_ = value ? Bus::writing : Bus::reading;
  register_offset_ = offset;
  register_data_ = value.value_or(0);
}

void HostPort::drive_bus(const HostOutputs& outputs, HostInputs& inputs) {
  inputs.register_offset = static_cast<std::uint8_t>(register_offset_);
  inputs.register_data = register_data_;
  inputs.write_valid = bus_ == Bus::writing;
  inputs.read_valid = bus_ == Bus::reading;
  inputs.response_ready = true;
  if ((inputs.write_valid && outputs.write_ready) || (inputs.read_valid && outputs.read_ready)) {
    bus_ = Bus::awaiting_response;
  } else if (outputs.response_valid) {
    register_data_ = outputs.register_data;
    bus_ = Bus::free;
  }
}

HostPort::Activity HostPort::cycle(const HostOutputs& outputs, HostInputs& inputs) {
  const bool on_bus = accessing();
  if (on_bus) drive_bus(outputs, inputs);

  // The node's TREADYs come from registers, so a beat is presented in the cycle that takes it.
  const bool can_operand = (collectives_.sending() & outputs.operand_room) != 0;
  const bool can_send = outputs.send_ready && messages_.has_data();
  const bool can_command = outputs.command_ready && messages_.has_command();
  const bool offered = outputs.receive != nullptr || outputs.result != nullptr;

  bool receives = offered && !stalls();
  bool sends = (can_operand || can_send) && !stalls();
  if (!full_duplex_) {
    receives = first_wins(receives, sends, receive_next_);
    sends = sends && !receives;
  }

  if (sends && first_wins(can_operand, can_send, operand_next_)) {
    collectives_.send(outputs.operand_room, inputs);
  } else if (sends) {
    inputs.send = messages_.next_flit();
  }
  if (can_command) {
    if (const auto command = messages_.next_command()) {
      inputs.command_valid = true;
      inputs.command = command->pack();
    }
  }
  if (receives && first_wins(outputs.result != nullptr, outputs.receive != nullptr, result_next_)) {
    inputs.result_ready = true;
    collectives_.receive(outputs);
  } else if (receives) {
    inputs.receive_ready = true;
    messages_.receive(hw::Placement::unpack(outputs.placement), outputs.receive);
  }

  if (on_bus || offered || can_operand || can_send || inputs.command_valid) return Activity::moving;
  const bool has_work =
      collectives_.sending() != 0 || messages_.has_data() || messages_.has_command();
  return has_work ? Activity::blocked : Activity::idle;
}

}  // namespace wormfold
