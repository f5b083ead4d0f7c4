#include "tlm_node.hpp"

#include <algorithm>
#include <cstring>
#include <mutex>

#include "wormfold/errors.hpp"

namespace wormfold {
namespace {

using Kind = dma::Descriptor::Kind;

template <typename T>
T written(const tlm::tlm_generic_payload& access) {
  T value;
  std::memcpy(&value, access.get_data_ptr(), sizeof value);
  return value;
}

void answer(tlm::tlm_generic_payload& access, const auto& value) {
  std::memcpy(access.get_data_ptr(), &value, sizeof value);
}

/// 0 if there is no such register.
std::size_t register_bytes(std::uint64_t address) {
  if (address == dma::kPost) return sizeof(dma::Descriptor);
  if (address == dma::kEvent) return sizeof(dma::Event);
  if (address == dma::kCollect) return sizeof(dma::Buffer);
  const auto is_here = [&](const auto& named) {
    return static_cast<std::uint64_t>(named.first) == address;
  };
  return std::ranges::any_of(hw::names<hw::Register>, is_here) ? sizeof(std::uint32_t) : 0;
}

}  // namespace

bool TlmNode::cycle(Fabric& fabric) {
  HostOutputs outputs;
  HostInputs inputs;
  fabric.sample(index(node_), outputs);
  if (port_.cycle(outputs, inputs) != HostPort::Activity::moving) return false;
  fabric.drive(index(node_), inputs);
  if (inputs.response_ready && !port_.accessing()) answered_.notify(sc_core::SC_ZERO_TIME);
  return true;
}

tlm::tlm_response_status TlmNode::transport(tlm::tlm_generic_payload& access) {
  const std::uint64_t address = access.get_address();
  const std::size_t bytes = register_bytes(address);
  if (bytes == 0) return tlm::TLM_ADDRESS_ERROR_RESPONSE;
  if (access.get_command() == tlm::TLM_IGNORE_COMMAND) return tlm::TLM_OK_RESPONSE;
  if (access.get_byte_enable_ptr() != nullptr) return tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE;
  if (access.get_data_length() != bytes || access.get_streaming_width() < bytes) {
    return tlm::TLM_BURST_ERROR_RESPONSE;
  }
  const std::lock_guard one_at_a_time{bus_};
  if (address < dma::kPost) return access_rtl(access);
  if (access.is_read() != (address == dma::kEvent)) return tlm::TLM_COMMAND_ERROR_RESPONSE;
  if (address == dma::kPost) return post(written<dma::Descriptor>(access));
  if (address == dma::kCollect) return collect(written<dma::Buffer>(access));
  return take_event(access);
}

tlm::tlm_response_status TlmNode::access_rtl(tlm::tlm_generic_payload& access) {
  port_.access(static_cast<hw::Register>(access.get_address()),
               access.is_write() ? std::optional{written<std::uint32_t>(access)} : std::nullopt);
  sc_core::wait(answered_);
  if (access.is_read()) answer(access, port_.read_value());
  return tlm::TLM_OK_RESPONSE;
}

bool TlmNode::is_valid(const dma::Descriptor& descriptor) const {
  if (posted_.contains(descriptor.ticket)) return false;
  const Topology& topology = config_.topology;
  if (descriptor.kind == Kind::collective) {
    const auto channels = static_cast<unsigned>(config_.channels);
    return descriptor.channel < channels && descriptor.result_rule >> hw::RuleId::bits == 0 &&
           hw::RuleId::unpack(descriptor.result_rule).channel < channels;
  }
  if (descriptor.key >= TrafficSource::kKeys) return false;
  if (descriptor.kind == Kind::receive) return descriptor.peer < topology.size();
  std::uint64_t rest = descriptor.peer;
  for (int dim = 0; dim < topology.dims(); ++dim) {
    const int bits = topology.address_shift(dim + 1) - topology.address_shift(dim);
    if (static_cast<int>(rest % (1U << bits)) >= topology.radices()[dim]) return false;
    rest >>= bits;
  }
  return rest == 0 && descriptor.kind <= Kind::configure;
}

tlm::tlm_response_status TlmNode::post(const dma::Descriptor& descriptor) try {
  if (!is_valid(descriptor)) return tlm::TLM_GENERIC_ERROR_RESPONSE;
  const bool reads = descriptor.kind != Kind::receive;
  const bool writes = descriptor.kind == Kind::receive || descriptor.kind == Kind::collective;
  auto from =
      TlmWindow::open(memory_, reads ? descriptor.from : dma::Buffer{}, tlm::TLM_READ_COMMAND);
  auto to =
      TlmWindow::open(memory_, writes ? descriptor.to : dma::Buffer{}, tlm::TLM_WRITE_COMMAND);
  if (!from || !to) return tlm::TLM_ADDRESS_ERROR_RESPONSE;

  const auto key = static_cast<unsigned>(descriptor.key);
  if (descriptor.kind == Kind::collective) {
    port_.collectives().post(descriptor.ticket,
                             {.channel = static_cast<unsigned>(descriptor.channel),
                              .header = hw::Operation::unpack(descriptor.header),
                              .stream_bytes = descriptor.stream_bytes,
                              .operand_offset = descriptor.operand_offset,
                              .operand = from->bytes(),
                              .result_rule = hw::RuleId::unpack(descriptor.result_rule),
                              .result_offset = descriptor.result_offset,
                              .result = to->bytes()});
  } else if (descriptor.kind == Kind::receive) {
    port_.messages().post(descriptor.ticket,
                          Device::Receive{node_at(descriptor.peer), key, to->bytes()});
  } else {
    port_.messages().post(descriptor.ticket,
                          Device::Send{static_cast<unsigned>(descriptor.peer), key, from->bytes(),
                                       descriptor.kind == Kind::configure});
  }
  posted_.emplace(descriptor.ticket, Posted{std::move(*from), std::move(*to)});
  return tlm::TLM_OK_RESPONSE;
} catch (const Error& refusal) {
  SC_REPORT_WARNING("wormfold", refusal.what());
  return tlm::TLM_GENERIC_ERROR_RESPONSE;
}

tlm::tlm_response_status TlmNode::take_event(tlm::tlm_generic_payload& access) {
  if (!has_event()) {
    answer(access, dma::Event{});
    return tlm::TLM_OK_RESPONSE;
  }
  const Device::Event& oldest = port_.events().front();
  if (const auto* arrived = std::get_if<Device::Arrived>(&oldest)) {
    answer(access, dma::Event{.kind = dma::Event::Kind::arrived,
                              .source = index(arrived->source),
                              .key = arrived->key,
                              .bytes = arrived->data.size()});
    return tlm::TLM_OK_RESPONSE;
  }
  const auto completed = std::get<Device::Completed>(oldest);
  port_.events().pop_front();
  answer(access, dma::Event{.kind = dma::Event::Kind::completed,
                            .ticket = completed.ticket,
                            .disagreement = completed.disagreement.pack()});
  const bool stored = posted_.extract(completed.ticket).mapped().to.write_back(memory_);
  return stored ? tlm::TLM_OK_RESPONSE : tlm::TLM_ADDRESS_ERROR_RESPONSE;
}

tlm::tlm_response_status TlmNode::collect(dma::Buffer buffer) {
  const auto* arrived =
      has_event() ? std::get_if<Device::Arrived>(&port_.events().front()) : nullptr;
  if (arrived == nullptr || buffer.bytes < arrived->data.size()) {
    return tlm::TLM_GENERIC_ERROR_RESPONSE;
  }
  auto to =
      TlmWindow::open(memory_, {buffer.address, arrived->data.size()}, tlm::TLM_WRITE_COMMAND);
  if (!to) return tlm::TLM_ADDRESS_ERROR_RESPONSE;
  std::ranges::copy(arrived->data, to->bytes().begin());
  if (!to->write_back(memory_)) return tlm::TLM_ADDRESS_ERROR_RESPONSE;
  port_.events().pop_front();
  return tlm::TLM_OK_RESPONSE;
}

bool TlmNode::uses(std::uint64_t first, std::uint64_t last) const {
  return std::ranges::any_of(posted_, [&](const auto& entry) {
    return entry.second.from.points_into(first, last) || entry.second.to.points_into(first, last);
  });
}

}  // namespace wormfold
