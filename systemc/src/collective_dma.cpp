#include "collective_dma.hpp"

#include <bit>

#include "wormfold/errors.hpp"

namespace wormfold {

void CollectiveDma::post(Device::Ticket ticket, const Device::Collective& collective) {
  const auto operation =
      std::make_shared<Operation>(Operation{.ticket = ticket, .descriptor = collective});
  operands_.at(collective.channel).push_back(operation);
  results_.at(collective.result_rule.pack()).push_back(operation);
  sending_ |= 1U << collective.channel;
}

void CollectiveDma::send(unsigned room, HostInputs& inputs) {
  const unsigned ready = sending_ & room;
  const unsigned later = ready & (~1U << last_channel_);
  last_channel_ = std::countr_zero(later != 0 ? later : ready);
  Queue& queue = operands_[last_channel_];
  Operation& operation = *queue.front();
  const Device::Collective& descriptor = operation.descriptor;

  if (operation.sent == 0) {
    const std::uint64_t header = descriptor.header.pack();
    spare_ = {};
    std::memcpy(spare_.data(), &header, sizeof header);
    inputs.operand = spare_.data();
  } else {
    inputs.operand = read_flit(descriptor.operand, descriptor.operand_offset,
                               (operation.sent - 1) * flit_bytes_, flit_bytes_, spare_);
  }
  inputs.operand_channel = last_channel_;
  inputs.operand_last = operation.sent * flit_bytes_ >= descriptor.stream_bytes;
  ++operation.sent;
  ++flits_;

  if (inputs.operand_last) {
    end_stream(queue);
    if (queue.empty()) sending_ &= ~(1U << last_channel_);
  }
}

void CollectiveDma::receive(const HostOutputs& outputs) {
  Queue& queue = results_[outputs.result_rule];
  if (queue.empty()) throw Mismatch{"a collective unit delivered a result that nobody asked for"};
  Operation& operation = *queue.front();

  if (operation.received == 0) {
    std::uint64_t header = 0;
    std::memcpy(&header, outputs.result, sizeof header);
    operation.disagreement = hw::Operation::unpack(header).disagreement;
  } else if (operation.disagreement == hw::Disagreement{}) {
    write_flit(operation.descriptor.result, operation.descriptor.result_offset,
               (operation.received - 1) * flit_bytes_, {outputs.result, flit_bytes_});
  }
  ++operation.received;
  ++flits_;
  if (outputs.result_last) end_stream(queue);
}

void CollectiveDma::end_stream(Queue& queue) {
  Operation& operation = *queue.front();
  if (--operation.open_streams == 0) {
    events_.emplace_back(Device::Completed{operation.ticket, operation.disagreement});
  }
  queue.pop_front();
}

}  // namespace wormfold
