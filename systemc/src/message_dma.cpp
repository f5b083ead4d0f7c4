#include "message_dma.hpp"

#include <fmt/core.h>

#include <utility>

#include "wormfold/errors.hpp"

namespace wormfold {

void MessageDma::post(Device::Ticket ticket, const Device::Send& send) {
  if (send.key >= TrafficSource::kKeys ||
      send.data.size() > Device::kMaxTransferFlits * config_.flit_bytes()) {
    throw Error{fmt::format("a transfer with key {} and {} bytes is past the device's limits",
                            send.key, send.data.size())};
  }
  sends_.emplace_back(ticket, send);
}

void MessageDma::post(Device::Ticket ticket, const Device::Receive& receive) {
  const Incoming incoming{.ticket = ticket, .posted = receive.data};
  if (!incoming_.emplace(slot(index(receive.source), receive.key), incoming).second) {
    throw Error{
        fmt::format("key {} from node {} is already in use", receive.key, index(receive.source))};
  }
}

std::optional<hw::Transfer> MessageDma::next_command() {
  if (const auto packet = std::exchange(packet_, std::nullopt)) {
    return start({.address = config_.topology.address(packet->destination),
                  .key = TrafficSource::kKeys + packet->key,
                  .data = packet->payload},
                 std::nullopt);
  }
  if (sends_.empty()) return std::nullopt;
  const auto [ticket, send] = sends_.front();
  sends_.pop_front();
  return start(send, ticket);
}

hw::Transfer MessageDma::start(const Device::Send& send, std::optional<Device::Ticket> ticket) {
  sending_ = send.data;
  sent_bytes_ = 0;
  sending_ticket_ = ticket;
  traffic_next_ = ticket.has_value();
  complete_if_sent();
  return {.configure = send.configure,
          .key = send.key,
          .flits = static_cast<unsigned>(ceil_div(send.data.size(), config_.flit_bytes())),
          .destination = send.address};
}

const std::byte* MessageDma::next_flit() {
  const std::byte* flit = read_flit(sending_, 0, sent_bytes_, config_.flit_bytes(), spare_);
  sent_bytes_ += config_.flit_bytes();
  complete_if_sent();
  return flit;
}

void MessageDma::complete_if_sent() {
  if (!sending_ticket_) return;
  ++host_flits_;
  if (!has_data()) events_.emplace_back(Device::Completed{*sending_ticket_});
}

void MessageDma::receive(hw::Placement placement, const std::byte* flit) {
  const std::span data{flit, placement.empty ? 0 : config_.flit_bytes()};
  if (placement.key >= TrafficSource::kKeys) {
    if (traffic_ == nullptr) {
      throw Mismatch{fmt::format("node {} received a packet that nobody sent", index(node_))};
    }
    placement.key -= TrafficSource::kKeys;
    traffic_->add(node_, placement, data);
    return;
  }

  ++host_flits_;
  const auto entry = incoming_.try_emplace(slot(placement.source, placement.key)).first;
  Incoming& incoming = entry->second;
  const std::size_t start = placement.offset * data.size();
  if (!incoming.ticket && incoming.unposted.size() < start + data.size()) {
    incoming.unposted.resize(start + data.size());
  }
  write_flit(incoming.ticket ? incoming.posted : incoming.unposted, 0, start, data);
  ++incoming.flits_seen;
  if (placement.ends_transfer) incoming.flits = placement.offset + 1;
  if (incoming.flits != incoming.flits_seen) return;

  if (incoming.ticket) {
    events_.emplace_back(Device::Completed{*incoming.ticket});
  } else {
    events_.emplace_back(
        Device::Arrived{node_at(placement.source), placement.key, std::move(incoming.unposted)});
  }
  incoming_.erase(entry);
}

}  // namespace wormfold
