#include "collective_dma.hpp"

#include <bit>

#include "wormfold/errors.hpp"

namespace wormfold {
namespace {

hw::Operation header_in(const std::byte* flit) {
  std::uint64_t word = 0;
  std::memcpy(&word, flit, sizeof word);
  return hw::Operation::unpack(word);
}

}  // namespace

void CollectiveDma::post(Device::Ticket ticket, const Device::Collective& collective) {
  const auto operation =
      std::make_shared<Operation>(Operation{.ticket = ticket, .descriptor = collective});
  operands_.at(collective.channel).push_back(operation);
  if (collective.header.call == hw::kDatagramCall) {
    operation->open_streams = 1;
  } else {
    results_.at(collective.result_rule.pack()).push_back(operation);
  }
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

bool CollectiveDma::receive_datagram(const HostOutputs& outputs) {
  const bool starts = !datagrams_.contains(outputs.result_rule);
  if (starts && header_in(outputs.result).call != hw::kDatagramCall) return false;
  auto& data = datagrams_[outputs.result_rule];
  data.insert(data.end(), outputs.result,
              outputs.result + (starts ? sizeof(std::uint64_t) : flit_bytes_));
  if (outputs.result_last) {
    const unsigned channel = hw::RuleId::unpack(outputs.result_rule).channel;
    events_.emplace_back(Device::Arrived{{}, Device::kFirstDatagramKey + channel, std::move(data)});
    datagrams_.erase(outputs.result_rule);
  }
  return true;
}

void CollectiveDma::receive(const HostOutputs& outputs) {
  ++flits_;
  Queue& queue = results_[outputs.result_rule];
  if (queue.empty() && receive_datagram(outputs)) return;
  if (queue.empty()) throw Mismatch{"a collective unit delivered a result that nobody asked for"};
  Operation& operation = *queue.front();

  if (operation.received == 0) {
    operation.disagreement = header_in(outputs.result).disagreement;
  } else if (operation.disagreement == hw::Disagreement{}) {
    write_flit(operation.descriptor.result, operation.descriptor.result_offset,
               (operation.received - 1) * flit_bytes_, {outputs.result, flit_bytes_});
  }
  ++operation.received;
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
