// The far ends of links and streams.
#pragma once

#include <deque>
#include <optional>

#include "bench.hpp"

namespace wormfold::rtl {

struct PacketFlit {
  hw::FlitTag tag;
  Word data = 0;
};

/// Sends its packets as credits allow, with the VCs interleaved at random.
class PacketSender {
 public:
  PacketSender(int vcs, int depth) : waiting_(vcs), credits_(vcs, depth) {}

  void add(int vc, const std::vector<Word>& words, unsigned via = 0) {
    for (std::size_t i = 0; i < words.size(); ++i) {
      waiting_[vc].push_back({{.via = via,
                               .lane = {.channel = static_cast<unsigned>(vc)},
                               .first = i == 0,
                               .last = i + 1 == words.size(),
                               .packet = true},
                              words[i]});
    }
  }

  /// In a cycle without a flit, the wires carry noise.
  PacketFlit next(Dice& dice, bool may_send = true) {
    Word able = 0;
    for (std::size_t vc = 0; vc < waiting_.size(); ++vc) {
      if (!waiting_[vc].empty() && credits_[vc] > 0) able |= Word{1} << vc;
    }
    if (able == 0 || !may_send || !dice.sends()) {
      auto noise = dice.any<hw::FlitTag>();
      noise.packet = noise.first = false;
      return {noise, dice.word()};
    }
    const int vc = next_in(able, dice.below(waiting_.size()));
    const PacketFlit flit = waiting_[vc].front();
    waiting_[vc].pop_front();
    --credits_[vc];
    return flit;
  }

  void credit(Word vc) { ++credits_.at(vc); }

 private:
  std::vector<std::deque<PacketFlit>> waiting_;
  std::vector<int> credits_;
};

/// The receiving end of a link: it may free a slot of each VC in one cycle.
class PacketBuffers {
 public:
  explicit PacketBuffers(int vcs) : held_(vcs) {}

  void fill(unsigned vc) { ++held_.at(vc); }
  [[nodiscard]] int held(unsigned vc) const { return held_.at(vc); }

  /// The credit wires for this cycle.
  Word drain(Dice& dice) {
    if (!dice.takes()) return 0;
    Word freed = 0;
    for (int vc = 0; int& held : held_) {
      const bool frees = held > 0 && (dice.never_stalls() || dice.coin());
      held -= int{frees};
      freed |= Word{frees} << vc++;
    }
    return freed;
  }

 private:
  std::vector<int> held_;
};

/// The sending end of a valid/ready stream.
class StreamSender {
 public:
  StreamSender(Pin valid, Pin ready, Pin data) : valid_{valid}, ready_{ready}, data_{data} {}

  void add(Word word) { waiting_.push_back(word); }
  [[nodiscard]] bool empty() const { return waiting_.empty(); }
  [[nodiscard]] bool offering() const { return offering_; }

  void drive(Dice& dice) {
    offering_ = offering_ || (!waiting_.empty() && dice.sends());
    valid_.set(offering_);
    data_.set(offering_ ? waiting_.front() : dice.word());
  }

  /// Once the outputs have settled: the word that this edge will take.
  std::optional<Word> taken() {
    if (!offering_ || ready_.get() == 0) return std::nullopt;
    const Word word = waiting_.front();
    waiting_.pop_front();
    offering_ = false;
    return word;
  }

 private:
  Pin valid_, ready_, data_;
  std::deque<Word> waiting_;
  bool offering_ = false;
};

}  // namespace wormfold::rtl
