#include "broadcast_sender.hpp"

#include "broadcasts.hpp"

namespace wormfold::driver {

BroadcastSender::BroadcastSender(Broadcasts& broadcasts, BroadcastCall call, std::uint32_t serial)
    : broadcasts_{broadcasts},
      engine_{broadcasts.engine()},
      call_{std::move(call)},
      serial_{serial},
      packets_{call_.input.size(), broadcasts.config().datagram_bytes},
      designated_{call_.designated()},
      awaits_designated_{call_.protocol == BroadcastProtocol::push_pull},
      queues_(call_.multicasts() ? 1 : call_.group->size()),
      records_(call_.group->size()),
      receivers_left_{call_.group->size() - 1} {
  if (awaits_designated_) pushed_ = pushed_packets(broadcasts.config());
  records_[call_.root].acknowledged = packets_.count();
}

void BroadcastSender::start() {
  if (call_.output.data() != call_.input.data()) {
    std::ranges::copy(call_.input, call_.output.begin());
  }
  if (receivers_left_ == 0) return call_.on_end();
  for (int queue = 0; queue < std::ssize(queues_); ++queue) slide(queue);
  schedule();
}

BroadcastFrame BroadcastSender::frame(BroadcastFrame::Kind kind, std::size_t packet) const {
  return {static_cast<std::uint32_t>(call_.group->id), serial_, kind,
          BroadcastFrame::number_of(packet)};
}

/// Drops the packets that all of the queue's receivers have, and fills the window again.
void BroadcastSender::slide(int queue) {
  const auto records = call_.multicasts() ? std::span{records_} : std::span{&records_[queue], 1};
  const std::size_t first = std::ranges::min(records, {}, &Record::acknowledged).acknowledged;
  Queue& state = queues_[queue];
  state.behind = static_cast<int>(std::ranges::count(records, first, &Record::acknowledged));

  const std::size_t done = std::min(first - state.first, state.packets.size());
  state.packets.erase(state.packets.begin(), state.packets.begin() + done);
  state.first = first;
  const std::size_t end = std::min(packets_.count(), first + BroadcastFrame::kWindow);
  for (std::size_t next = first + state.packets.size(); next < end; ++next) {
    const auto kind = next < pushed_ ? BroadcastFrame::Kind::push : BroadcastFrame::Kind::data;
    state.packets.push_back(
        broadcasts_.metered(frame(kind, next).packet(packets_.part(call_.input, next))));
  }
  if (!state.packets.empty()) offer_turn(queue);
}

std::size_t BroadcastSender::sendable(const Queue& queue) const {
  const std::size_t end = queue.first + queue.packets.size();
  return (awaits_designated_ ? std::min(end, pushed_) : end) - queue.sent;
}

void BroadcastSender::offer_turn(int queue) {
  Queue& state = queues_[queue];
  if (sendable(state) > 0 && !std::exchange(state.has_turn, true)) turns_.push_back(queue);
}

void BroadcastSender::hear(int rank, const BroadcastFrame& frame) {
  Record& record = records_[rank];
  if (frame.kind == BroadcastFrame::Kind::answer) record.polled = false;
  if (rank == designated_ && std::exchange(awaits_designated_, false)) offer_turn(0);

  const std::size_t before = record.acknowledged;
  record.acknowledged += frame.past(before);
  for (std::size_t bit = 0; frame.missing >> bit != 0; ++bit) {
    const std::size_t packet = record.acknowledged + bit;
    if ((frame.missing >> bit & 1U) == 0 || packet < record.repaired) continue;
    repairs_.push_back({rank, packet});
    record.repaired = packet + 1;
  }
  if (record.acknowledged > before) {
    Queue& queue = queues_[queue_of(rank)];
    if (before == queue.first && --queue.behind == 0) slide(queue_of(rank));
    if (record.acknowledged == packets_.count()) --receivers_left_;
  }
  schedule();
  if (receivers_left_ == 0) call_.on_end();
}

void BroadcastSender::schedule() {
  // A packet that was thought lost may have come after all.
  while (!repairs_.empty() &&
         repairs_.front().packet < records_[repairs_.front().rank].acknowledged) {
    repairs_.pop_front();
  }
  if (has_work() && !std::exchange(scheduled_, true)) {
    engine_.add_task([self = shared_from_this()] { self->send_one(); });
  }
  watch();
}

/// Each packet is a message, and costs t_s. Repairs go first, since the window waits for them.
void BroadcastSender::send_one() {
  if (has_work()) engine_.work(broadcasts_.config().costs.startup);
  if (!repairs_.empty()) {
    ++broadcasts_.counters().repairs;
    send_to(repairs_.front().rank, repairs_.front().packet);
    repairs_.pop_front();
  } else if (!turns_.empty()) {
    const int queue = turns_.front();
    turns_.pop_front();
    Queue& state = queues_[queue];
    if (call_.multicasts()) {
      broadcasts_.datagrams().send(call_.group->id, state.packets[state.sent - state.first]);
    } else {
      send_to(queue, state.sent);
    }
    ++state.sent;
    state.has_turn = false;
    offer_turn(queue);
  }
  scheduled_ = false;
  schedule();
}

void BroadcastSender::send_to(int rank, std::size_t packet) {
  const Queue& queue = queues_[queue_of(rank)];
  ++leaving_;
  broadcasts_.lane().send(call_.group->members[rank], queue.packets[packet - queue.first],
                          [self = shared_from_this()] {
                            --self->leaving_;
                            self->watch();
                          });
}

/// Long enough for a packet and its report on a quiet network. Too short a time costs only polls.
Cycles BroadcastSender::patience() const {
  constexpr Cycles kCyclesPerLink = 8;
  const Group& layout = call_.group->layout;
  const NetworkConfig& network = layout.machine().network;
  const std::size_t bytes = std::min(packets_.message_bytes, packets_.packet_bytes);
  return Engine::kWorkSlice + 2 * bytes / network.flit_bytes() * network.link_cycles_per_flit +
         kCyclesPerLink * layout.distance(call_.root, designated_) * (1 + network.link_delay());
}

void BroadcastSender::watch() {
  if (const auto running = std::exchange(alarm_, std::nullopt)) engine_.cancel(*running);
  if (receivers_left_ == 0 || scheduled_ || leaving_ > 0 ||
      broadcasts_.datagrams().climbing(call_.group->id)) {
    return;
  }
  alarm_ = engine_.set_alarm(patience(), [self = shared_from_this()] { self->poll(); });
}

bool BroadcastSender::holds_up(int rank) const {
  const std::size_t sent = queues_[queue_of(rank)].sent;
  const std::size_t acknowledged = records_[rank].acknowledged;
  if (sent == packets_.count()) return acknowledged < sent;
  return acknowledged + BroadcastFrame::kPacketsPerReport <= sent ||
         (awaits_designated_ && rank == designated_);
}

void BroadcastSender::poll() {
  alarm_.reset();
  for (int rank = 0; rank < call_.group->size(); ++rank) {
    if (!holds_up(rank) || std::exchange(records_[rank].polled, true)) continue;
    ++broadcasts_.counters().polls;
    const auto question = frame(BroadcastFrame::Kind::poll, queues_[queue_of(rank)].sent);
    broadcasts_.lane().send(call_.group->members[rank], question.packet());
  }
}

}  // namespace wormfold::driver
