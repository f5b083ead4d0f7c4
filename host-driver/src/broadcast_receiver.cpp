#include "broadcast_receiver.hpp"

namespace wormfold::driver {

bool BroadcastReceiver::take(const BroadcastFrame& frame, PacketLane::Packet packet) {
  const int ahead = frame.past(next_);
  if (ahead < 0 || !held_.emplace(next_ + ahead, std::move(packet)).second) return false;
  pushed_ |= frame.kind == BroadcastFrame::Kind::push;
  owes_report_ |= next_ + ahead > horizon_;
  horizon_ = std::max(horizon_, next_ + ahead + 1);
  return true;
}

void BroadcastReceiver::poll(const BroadcastFrame& frame) {
  horizon_ += std::max(0, frame.past(horizon_));
  polled_ = true;
}

void BroadcastReceiver::attach(BroadcastCall call, std::size_t packet_bytes) {
  packets_ = {call.output.size(), packet_bytes};
  owes_report_ |= call.protocol == BroadcastProtocol::push_pull && call.rank == call.designated();
  call_ = std::move(call);
}

std::optional<BroadcastFrame> BroadcastReceiver::advance() {
  // Until it has heard from the root, the root may not have called.
  if (!call_ || horizon_ == 0) return std::nullopt;
  while (const auto packet = held_.extract(next_)) {
    const auto place = packets_.part(call_->output, next_++);
    std::copy_n(packet.mapped().begin() + sizeof(BroadcastFrame), place.size(), place.begin());
  }

  const bool answers = std::exchange(polled_, false) || complete();
  const bool reports =
      std::exchange(owes_report_, false) || next_ >= reported_ + BroadcastFrame::kPacketsPerReport;
  if (!answers && !reports) return std::nullopt;
  reported_ = next_;
  BroadcastFrame frame{
      .kind = answers ? BroadcastFrame::Kind::answer : BroadcastFrame::Kind::report,
      .number = BroadcastFrame::number_of(next_)};
  for (std::size_t packet = next_; packet < horizon_; ++packet) {
    if (!held_.contains(packet)) frame.missing |= 1U << (packet - next_);
  }
  return frame;
}

std::size_t BroadcastReceiver::buffers_wanted() const {
  if (!call_) return pushed_ ? BroadcastFrame::kWindow - held_.size() : 0;
  if (!call_->multicasts()) return 0;
  return std::min(BroadcastFrame::kWindow, packets_.count() - next_) - held_.size();
}

}  // namespace wormfold::driver
