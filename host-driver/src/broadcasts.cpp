#include "broadcasts.hpp"

#include "keys.hpp"

namespace wormfold {

BroadcastCounters& BroadcastCounters::operator+=(const BroadcastCounters& other) {
  repairs += other.repairs;
  polls += other.polls;
  dropped += other.dropped;
  lost_datagrams += other.lost_datagrams;
  lost_acknowledgements += other.lost_acknowledgements;
  duplicates += other.duplicates;
  peak_buffer_bytes = std::max(peak_buffer_bytes, other.peak_buffer_bytes);
  return *this;
}

namespace driver {
namespace {

/// Far above the random streams of ranks' data.
constexpr std::uint64_t kLossStream = std::uint64_t{1} << 40;

}  // namespace

Broadcasts::Broadcasts(Engine& engine, const Fabric& fabric, int self)
    : engine_{engine},
      fabric_{fabric},
      lane_{engine, fabric, keys::kBroadcasts,
            [this](int peer, PacketLane::Packet packet) {
              using enum BroadcastFrame::Kind;
              const auto frame = BroadcastFrame::of(packet);
              if (frame.kind == report || frame.kind == answer) return on_report(peer, frame);
              from_root(std::move(packet));
              replenish();
            }},
      datagrams_{engine, [this](PacketLane::Packet packet) { on_datagram(std::move(packet)); },
                 [this](int group) { on_echo(group); }},
      chance_{fabric.network().seed, kLossStream + self} {}

void Broadcasts::expect_pushes(int group) {
  pushed_groups_.insert(group);
  post_buffers();
}

void Broadcasts::close(const SharedGroup& group, Callback on_closed) {
  pushed_groups_.erase(group.id);
  datagrams_.close(group, std::move(on_closed));
}

BroadcastCounters Broadcasts::read_counters() {
  counters().dropped = datagrams_.dropped();
  return counters();
}

PacketLane::SharedPacket Broadcasts::metered(PacketLane::SharedPacket packet) {
  const std::size_t bytes = packet->size() - sizeof(BroadcastFrame);
  meter_->buffered_bytes += bytes;
  counters().peak_buffer_bytes = std::max(counters().peak_buffer_bytes, meter_->buffered_bytes);
  const PacketLane::Packet* contents = packet.get();
  return {contents, [kept = std::move(packet), meter = meter_, bytes](const PacketLane::Packet*) {
            meter->buffered_bytes -= bytes;
          }};
}

void Broadcasts::start(BroadcastCall call) {
  const Name name{call.group->id, serials_[call.group->id]};
  if (call.rank != call.root) {
    receivers_[name].attach(std::move(call), config().datagram_bytes);
    post_buffers();
    return advance(name);
  }
  call.on_end = [this, name, on_end = std::move(call.on_end)] {
    ++serials_[name.first];
    senders_.erase(name);
    engine_.add_handler(on_end);
  };
  Sending sending{call.group};
  sending.sender = std::make_shared<BroadcastSender>(*this, std::move(call), name.second);
  senders_[name] = sending;
  sending.sender->start();
}

void Broadcasts::on_datagram(PacketLane::Packet packet) {
  if (loses()) {
    ++counters().lost_datagrams;
  } else {
    from_root(std::move(packet));
  }
  replenish();
}

void Broadcasts::on_echo(int group) {
  const auto sending = senders_.find({group, serials_[group]});
  if (sending != senders_.end()) sending->second.sender->watch();
}

void Broadcasts::on_report(int peer, const BroadcastFrame& frame) {
  if (frame.kind == BroadcastFrame::Kind::report && loses()) {
    ++counters().lost_acknowledgements;
    return;
  }
  // A copy, since the sender may end.
  const Sending sending = senders_.at({frame.group, frame.serial});
  sending.sender->hear(sending.group->rank_of_member.at(peer), frame);
}

void Broadcasts::from_root(PacketLane::Packet packet) {
  const auto frame = BroadcastFrame::of(packet);
  const Name name{frame.group, frame.serial};
  const bool is_over = static_cast<std::int32_t>(frame.serial - serials_[frame.group]) < 0;
  if (frame.kind == BroadcastFrame::Kind::poll) {
    // The last answer is on its way, and serves for this poll too.
    if (is_over) return;
    receivers_[name].poll(frame);
  } else if (is_over || !receivers_[name].take(frame, std::move(packet))) {
    ++counters().duplicates;
    return;
  }
  advance(name);
}

void Broadcasts::advance(const Name& name) {
  BroadcastReceiver& receiver = receivers_.at(name);
  auto frame = receiver.advance();
  if (!frame) return;
  std::tie(frame->group, frame->serial) = name;
  const BroadcastCall& call = receiver.call();
  const int root = call.group->members[call.root];
  lane_.send(root, frame->packet());
  if (!receiver.complete()) return;

  // A task, which comes after those that post buffers for the next push.
  lane_.after_posted(root, [this, on_end = call.on_end] { engine_.add_task(on_end); });
  ++serials_[name.first];
  receivers_.erase(name);
}

/// Handlers cannot write registers.
void Broadcasts::replenish() {
  if (datagrams_.free_buffers() < buffers_wanted()) engine_.add_task([this] { post_buffers(); });
}

std::size_t Broadcasts::buffers_wanted() const {
  std::size_t wanted = pushed_groups_.size() * pushed_packets(config());
  for (const auto& [name, receiver] : receivers_) wanted += receiver.buffers_wanted();
  return wanted;
}

}  // namespace driver
}  // namespace wormfold
