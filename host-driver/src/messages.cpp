// A communicator's point-to-point calls.
#include <fmt/core.h>

#include <array>

#include "collective_operation.hpp"
#include "host.hpp"
#include "wormfold/communicator.hpp"

namespace wormfold {
namespace {

using driver::Engine;
using driver::Envelope;
using driver::Membership;
using driver::Received;

/// Where a message goes or comes from, in the communicator's terms.
struct Address {
  std::shared_ptr<Membership> member;
  int peer;
  int tag;

  [[nodiscard]] Envelope envelope() const {
    const auto& group = *member->group;
    return {group.message_context(), peer == kAnySource ? kAnySource : group.members[peer], tag};
  }

  [[nodiscard]] Status status_of(const Received& message) const {
    return {member->group->rank_of_member.at(message.envelope.peer),
            static_cast<int>(message.envelope.tag), message.bytes};
  }

  [[nodiscard]] std::string describe() const {
    const int communicator = member->group->id;
    return fmt::format("{} with {}{}",
                       peer == kAnySource ? "any rank" : fmt::format("rank {}", peer),
                       tag == kAnyTag ? "any tag" : fmt::format("tag {}", tag),
                       communicator == 0 ? "" : fmt::format(" on communicator {}", communicator));
  }
};

void require_tag(int tag) {
  if (tag < 0) throw BadInput{fmt::format("tag {} is negative; tags are 0 or more", tag)};
}

Address destination_of(const std::shared_ptr<Membership>& member, int destination, int tag,
                       std::size_t bytes) {
  member->require_usable();
  member->require_rank("destination", destination);
  require_tag(tag);
  if (bytes > kMaxCallBytes) {
    throw BadInput{
        fmt::format("a message of {} bytes is past the limit of {} (1 GiB)", bytes, kMaxCallBytes)};
  }
  return {member, destination, tag};
}

Address source_of(const std::shared_ptr<Membership>& member, int source, int tag) {
  member->require_usable();
  if (source != kAnySource) member->require_rank("source", source);
  if (tag != kAnyTag) require_tag(tag);
  return {member, source, tag};
}

class SendOperation : public driver::Operation {
 public:
  SendOperation(Address to, std::span<const std::byte> data, bool synchronous)
      : to_{std::move(to)}, data_{data}, synchronous_{synchronous} {}

  [[nodiscard]] std::string describe() const override {
    return fmt::format("{}send of {} bytes to {}", synchronous_ ? "synchronous " : "", data_.size(),
                       to_.describe());
  }

  void start() {
    driver::Host& host = to_.member->host;
    const Envelope envelope = to_.envelope();
    const auto number =
        host.messenger.send(envelope, data_, synchronous_, [this] { mark_ended(); });
    if (!host.fabric.config().check) return;
    host.fabric.messages.sent(host.id, envelope.peer, number,
                              {to_.member->group->id, to_.tag, {data_.begin(), data_.end()}});
  }

 private:
  Address to_;
  std::span<const std::byte> data_;
  bool synchronous_;
};

class ReceiveOperation : public driver::Operation {
 public:
  ReceiveOperation(Address from, std::span<std::byte> place)
      : from_{std::move(from)}, place_{place} {}

  [[nodiscard]] std::string describe() const override {
    return fmt::format("receive of up to {} bytes from {}", place_.size(), from_.describe());
  }

  void start() {
    from_.member->host.messenger.receive(from_.envelope(), place_, [this](const Received& message) {
      mark_ended();
      status = from_.status_of(message);
      try {
        inspect(message);
      } catch (const Error&) {
        error = std::current_exception();
      }
    });
  }

 private:
  void inspect(const Received& message) const {
    driver::Host& host = from_.member->host;
    if (host.fabric.config().check) {
      host.fabric.messages.received(message.envelope.peer, host.id, message.number, message.bytes,
                                    place_.first(std::min(place_.size(), message.bytes)));
    }
    if (message.bytes <= place_.size()) return;
    throw Truncated{fmt::format("a message of {} bytes from rank {} was truncated by rank {}'s {}",
                                message.bytes, status.source, from_.member->rank, describe()),
                    status};
  }

  Address from_;
  std::span<std::byte> place_;
};

template <typename Operation>
Request launch(Engine& engine, const std::shared_ptr<Operation>& operation) {
  const Engine::Activity activity{engine, [&] { return operation->describe(); }};
  Request request = engine.open(operation);
  operation->start();
  engine.run_handlers();
  return request;
}

}  // namespace

Request Communicator::start_send(std::span<const std::byte> data, int destination, int tag,
                                 bool synchronous) {
  return launch(*membership_->host.engine,
                std::make_shared<SendOperation>(
                    destination_of(membership_, destination, tag, data.size()), data, synchronous));
}

Request Communicator::start_receive(std::span<std::byte> data, int source, int tag) {
  return launch(*membership_->host.engine,
                std::make_shared<ReceiveOperation>(source_of(membership_, source, tag), data));
}

Reservation Communicator::reserve(const Status& probed) {
  membership_->require_rank("source", probed.source);
  require_tag(probed.tag);
  const Address from = source_of(membership_, probed.source, probed.tag);
  const auto id = membership_->host.messenger.reserve(from.envelope());
  if (!id) throw BadInput{"there is no message to reserve from " + from.describe()};
  return {probed, *id};
}

Request Communicator::start_receive(std::span<std::byte> data, const Reservation& reservation) {
  const Address from = source_of(membership_, reservation.message.source, reservation.message.tag);
  if (!membership_->host.messenger.unreserve(from.envelope(), reservation.id)) {
    throw BadInput{"there is no such reserved message from " + from.describe()};
  }
  return start_receive(data, from.peer, from.tag);
}

Status Communicator::exchange(std::span<const std::byte> in, int destination, int send_tag,
                              std::span<std::byte> out, int source, int receive_tag) {
  const Address to = destination_of(membership_, destination, send_tag, in.size());
  std::vector<std::byte> aside;
  if (driver::overlap(in, out)) {
    aside.assign(in.begin(), in.end());
    in = aside;
  }
  const auto receive =
      std::make_shared<ReceiveOperation>(source_of(membership_, source, receive_tag), out);
  const auto send = std::make_shared<SendOperation>(to, in, false);

  Engine& engine = *membership_->host.engine;
  const Engine::Activity activity{engine,
                                  [&] { return send->describe() + " and " + receive->describe(); }};
  std::array requests{launch(engine, receive), launch(engine, send)};
  wait_all(requests);
  return receive->status;
}

Status Communicator::probe(int source, int tag) {
  const Address from = source_of(membership_, source, tag);
  driver::Host& host = membership_->host;
  const Engine::Activity activity{*host.engine, [&] { return "probe of " + from.describe(); }};
  host.engine->poll();
  std::optional<Received> found;
  host.engine->run_until(
      [&] { return (found = host.messenger.probe(from.envelope())).has_value(); });
  return from.status_of(found.value());
}

std::optional<Status> Communicator::iprobe(int source, int tag) {
  const Address from = source_of(membership_, source, tag);
  driver::Host& host = membership_->host;
  const Engine::Activity activity{*host.engine, [&] { return "probe of " + from.describe(); }};
  host.engine->poll();
  const auto found = host.messenger.probe(from.envelope());
  if (!found) return std::nullopt;
  return from.status_of(*found);
}

}  // namespace wormfold
