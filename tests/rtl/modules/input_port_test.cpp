#include <algorithm>

#include "links.hpp"

namespace wormfold::rtl {
namespace {

/// Drives wf_input_port from both sides, and holds it to the allocation rules of docs/router.md.
class InputPortBench {
 public:
  InputPortBench(Dut& dut, Dice& dice) : dut_{dut}, dice_{dice} {
    for (int packet = 0; packet < 150; ++packet) {
      std::vector<Word> words(dice.coin() ? 1 : 1 + dice.below(stores_ ? depth_ : 2 * depth_));
      for (Word& word : words) word = dice.word();
      link_.add(dice.below(vc_count_), words, dice.bits(hw::kAddressBits));
      flits_left_ += static_cast<int>(words.size());
    }
  }

  void run() {
    dut_.reset();
    for (int cycle = 0; flits_left_ > 0; ++cycle) {
      REQUIRE(cycle < kMostCycles);
      const Stored arrival{link_.next(dice_), any_route()};
      dut_["tag_i"].put(arrival.tag);
      dut_["data_i"].set(arrival.data);
      dut_["route_i"].put(arrival.route);
      for (const auto* pin : {"can_start_i", "can_send_i", "empty_i", "held_i"}) {
        dut_[pin].set(dice_.word());
      }
      dut_.settle();
      const int bidder = expected_bidder();
      REQUIRE((dut_["request_o"].get() != 0) == (bidder >= 0));
      const bool granted = bidder >= 0 && dice_.takes();
      dut_["grant_i"].set(granted);
      if (bidder >= 0) check_bid(bidder, granted);
      if (arrival.tag.packet) vcs_[arrival.tag.lane.channel].flits.push_back(arrival);
      dut_.tick();
    }
  }

 private:
  struct Stored : PacketFlit {
    hw::Route route;
  };
  struct Way {
    int port = 0;
    Word vcs = 0;
  };
  struct Vc {
    std::deque<Stored> flits;
    std::optional<Way> owned;
  };

  hw::Route any_route() {
    hw::Route route{.vcs = 1U + dice_.below(low_bits(vc_count_)),
                    .port = unsigned(dice_.below(outputs_))};
    if (routing_ == hw::Routing::adaptive && int(route.port) != outputs_ - 1) {
      route.adaptive_ports = dice_.bits(outputs_ - 1) | bit_at(int(route.port));
      route.adaptive_vcs = low_bits(vc_count_) - 1;
      route.vcs = 1;
    }
    return route;
  }

  Word behind(const char* pin, int port) const { return dut_[pin].field(port, vc_count_).get(); }

  static Way routed(const Vc& vc) {
    const hw::Route& route = vc.flits.front().route;
    return vc.owned.value_or(Way{int(route.port), route.vcs});
  }

  [[nodiscard]] Way open_way(const Vc& vc) const {
    Way best;
    for (int port = 0; port < outputs_ && !vc.owned; ++port) {
      const hw::Route& route = vc.flits.front().route;
      const Word free = behind("can_start_i", port) & behind("empty_i", port) & route.adaptive_vcs;
      const bool offered = (route.adaptive_ports & bit_at(port)) != 0;
      if (offered && std::popcount(free) > std::popcount(best.vcs)) best = {port, free};
    }
    if (best.vcs != 0) return best;
    best = routed(vc);
    best.vcs &= behind(vc.owned ? "can_send_i" : "can_start_i", best.port);
    return best;
  }

  int expected_bidder() {
    constexpr int kPatience = 16;
    const auto probe = dut_["probe_o"].as<hw::Probe>();
    const int overdue = packets_ / kPatience % int(std::bit_ceil(std::max(2U, 0U + vc_count_)));
    Word occupied = 0, ready = 0, favored = 0;
    for (int v = 0; v < vc_count_; ++v) {
      const Vc& vc = vcs_[v];
      if (vc.flits.empty()) continue;
      occupied |= bit_at(v);
      const bool whole = std::ranges::any_of(vc.flits, [](auto& flit) { return flit.tag.last; });
      if (open_way(vc).vcs != 0 && (whole || !stores_)) ready |= bit_at(v);
      const Way way = routed(vc);
      const bool first = packets_ % kPatience == 0 ? v == overdue : !dut_["held_i"].bit(way.port);
      if (first || vc.owned) favored |= bit_at(v);
      REQUIRE((probe.wanted_ports >> v * hw::kPortBits & low_bits(hw::kPortBits)) ==
              Word(way.port));
      REQUIRE(dut_["wanted_vcs_o"].field(v, hw::kMaxVcs).get() == way.vcs);
    }
    REQUIRE(probe.occupied == occupied);
    REQUIRE(probe.ready == ready);
    return next_in((ready & favored) != 0 ? ready & favored : ready, turn_);
  }

  void check_bid(int bidder, bool granted) {
    Vc& vc = vcs_[bidder];
    const Way way = open_way(vc);
    const Word empty = way.vcs & behind("empty_i", way.port);
    hw::FlitTag tag = vc.flits.front().tag;
    tag.lane.channel = next_in(empty != 0 ? empty : way.vcs);
    if (routing_ != hw::Routing::valiant) tag.via = 0;
    REQUIRE(dut_["vc_o"].get() == Word(bidder));
    REQUIRE(dut_["request_o"].get() == bit_at(way.port));
    REQUIRE(dut_["tag_o"].get() == tag.pack());
    REQUIRE(dut_["data_o"].get() == vc.flits.front().data);
    if (!granted) return;
    vc.flits.pop_front();
    vc.owned = Way{way.port, bit_at(int(tag.lane.channel))};
    if (tag.last) vc.owned.reset();
    packets_ += int{tag.last};
    turn_ = bidder + int{tag.last};
    link_.credit(bidder);
    --flits_left_;
  }

  Dut& dut_;
  Dice& dice_;
  int outputs_ = dut_.parameter("Outputs");
  int vc_count_ = dut_.parameter("Vcs");
  int depth_ = dut_.parameter("Depth");
  hw::Routing routing_ = hw::Routing(dut_.parameter("Routing"));
  bool stores_ = hw::Switching(dut_.parameter("Switching")) == hw::Switching::store_and_forward;
  PacketSender link_{vc_count_, depth_};
  std::vector<Vc> vcs_ = std::vector<Vc>(vc_count_);
  int flits_left_ = 0;
  int packets_ = 0;
  int turn_ = 0;
};

TEST_CASE("An input port bids by the allocation rules in every cycle", "[wf_input_port]") {
  on_each("wf_input_port", [](Dut& dut, Dice& dice) { InputPortBench{dut, dice}.run(); });
}

}  // namespace
}  // namespace wormfold::rtl
