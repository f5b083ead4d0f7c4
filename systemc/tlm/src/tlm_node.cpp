#include "tlm_node.hpp"

#include <algorithm>
#include <cstring>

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
  return address < dma::kPost && address % sizeof(std::uint32_t) == 0 ? sizeof(std::uint32_t) : 0;
}

}  // namespace

bool TlmNode::cycle(Fabric& fabric, Cycles now) {
  HostOutputs outputs;
  HostInputs inputs;
  fabric.sample(index(node_), outputs);
  if (port_.cycle(outputs, inputs, now) != HostPort::Activity::moving) return false;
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
  if (address < dma::kPost) return access_rtl(access);
  if (access.is_read() != (address == dma::kEvent)) return tlm::TLM_COMMAND_ERROR_RESPONSE;
  if (address == dma::kPost) return post(written<dma::Descriptor>(access));
  if (address == dma::kCollect) return collect(written<dma::Buffer>(access));
  answer(access, take_event());
  return tlm::TLM_OK_RESPONSE;
}

tlm::tlm_response_status TlmNode::access_rtl(tlm::tlm_generic_payload& access) {
  bus_.lock();
  port_.access(static_cast<hw::Register>(access.get_address()),
               access.is_write() ? std::optional{written<std::uint32_t>(access)} : std::nullopt);
  sc_core::wait(answered_);
  if (access.is_read()) answer(access, port_.read_value());
  bus_.unlock();
  return tlm::TLM_OK_RESPONSE;
}

bool TlmNode::is_valid(const dma::Descriptor& descriptor) const {
  if (posted_.contains(descriptor.ticket)) return false;
  const Topology& topology = config_.topology;
  if (descriptor.kind == Kind::collective) {
    return descriptor.channel < static_cast<unsigned>(config_.channels) &&
           descriptor.result_rule >> hw::RuleId::bits == 0;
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
  const auto from = map(descriptor.from, tlm::TLM_READ_COMMAND);
  const auto to = map(descriptor.to, tlm::TLM_WRITE_COMMAND);
  if (!from || !to) return tlm::TLM_ADDRESS_ERROR_RESPONSE;

  const auto key = static_cast<unsigned>(descriptor.key);
  if (descriptor.kind == Kind::collective) {
    port_.collectives().post(descriptor.ticket,
                             {.channel = static_cast<unsigned>(descriptor.channel),
                              .header = hw::Operation::unpack(descriptor.header),
                              .stream_bytes = descriptor.stream_bytes,
                              .operand_offset = descriptor.operand_offset,
                              .operand = *from,
                              .result_rule = hw::RuleId::unpack(descriptor.result_rule),
                              .result_offset = descriptor.result_offset,
                              .result = *to});
  } else if (descriptor.kind == Kind::receive) {
    port_.messages().post(descriptor.ticket, Device::Receive{node_at(descriptor.peer), key, *to});
  } else {
    port_.messages().post(descriptor.ticket,
                          Device::Send{static_cast<unsigned>(descriptor.peer), key, *from,
                                       descriptor.kind == Kind::configure});
  }
  posted_[descriptor.ticket] = descriptor;
  return tlm::TLM_OK_RESPONSE;
} catch (const Error& refusal) {
  SC_REPORT_WARNING("wormfold", refusal.what());
  return tlm::TLM_GENERIC_ERROR_RESPONSE;
}

dma::Event TlmNode::take_event() {
  if (!has_event()) return {};
  const Device::Event& oldest = port_.events().front();
  if (const auto* arrived = std::get_if<Device::Arrived>(&oldest)) {
    return {.kind = dma::Event::Kind::arrived,
            .source = index(arrived->source),
            .key = arrived->key,
            .bytes = arrived->data.size()};
  }
  const auto completed = std::get<Device::Completed>(oldest);
  port_.events().pop_front();
  posted_.erase(completed.ticket);
  return {.kind = dma::Event::Kind::completed,
          .ticket = completed.ticket,
          .disagreement = completed.disagreement.pack()};
}

tlm::tlm_response_status TlmNode::collect(dma::Buffer buffer) {
  const auto* arrived =
      has_event() ? std::get_if<Device::Arrived>(&port_.events().front()) : nullptr;
  if (arrived == nullptr || buffer.bytes < arrived->data.size()) {
    return tlm::TLM_GENERIC_ERROR_RESPONSE;
  }
  const auto to = map(buffer, tlm::TLM_WRITE_COMMAND);
  if (!to) return tlm::TLM_ADDRESS_ERROR_RESPONSE;
  std::ranges::copy(arrived->data, to->begin());
  port_.events().pop_front();
  return tlm::TLM_OK_RESPONSE;
}

std::optional<std::span<std::byte>> TlmNode::map(dma::Buffer buffer, tlm::tlm_command command) {
  if (buffer.bytes == 0) return std::span<std::byte>{};
  tlm::tlm_generic_payload request;
  request.set_command(command);
  request.set_address(buffer.address);
  tlm::tlm_dmi grant;
  const bool granted = memory_->get_direct_mem_ptr(request, grant) &&
                       (request.is_read() ? grant.is_read_allowed() : grant.is_write_allowed()) &&
                       buffer.address >= grant.get_start_address() &&
                       buffer.address <= grant.get_end_address() &&
                       buffer.bytes - 1 <= grant.get_end_address() - buffer.address;
  if (!granted) return std::nullopt;
  auto* start = reinterpret_cast<std::byte*>(grant.get_dmi_ptr());
  return std::span{start + (buffer.address - grant.get_start_address()), buffer.bytes};
}

bool TlmNode::uses(std::uint64_t first, std::uint64_t last) const {
  const auto overlaps = [&](dma::Buffer buffer) {
    return buffer.bytes > 0 && buffer.address <= last && buffer.address + buffer.bytes - 1 >= first;
  };
  return std::ranges::any_of(posted_, [&](const auto& entry) {
    return overlaps(entry.second.from) || overlaps(entry.second.to);
  });
}

}  // namespace wormfold
