#include <fmt/format.h>

#include <deque>

#include "bench.hpp"

namespace wormfold::rtl {
namespace {

TEST_CASE("The CRC is the remainder of a long division", "[wf_link_crc]") {
  on_each("wf_link_crc", [](Dut& dut, Dice& dice) {
    const int bits = dut.parameter("DataBits");
    for (int trial = 0; trial < 100; ++trial) {
      const Word data = dice.bits(bits);
      Word remainder = 0;
      for (int b = bits - 1; b >= 0; --b) {
        const bool subtracts = ((remainder >> 15 ^ data >> b) & 1) != 0;
        remainder = (remainder << 1 ^ (subtracts ? 0x1021 : 0)) & 0xffff;
      }
      dut["valid_i"].set(dice.sends());
      dut["data_i"].set(data);
      dut.settle();
      REQUIRE(dut["crc_o"].get() == (dut["valid_i"].bit(0) ? remainder : 0));
    }
  });
}

TEST_CASE("The replay buffer goes back after a complaint or a silence, and gives up in the end",
          "[wf_link_replay]") {
  on_each("wf_link_replay", [](Dut& dut, Dice& dice) {
    const int window = dut.parameter("Window");
    const int limit = window * dut.parameter("Patience");
    std::vector<Word> words;
    int acked = 0, next = 0, fresh = 0, silence = 0;
    dut.reset();
    for (int cycle = 0; cycle < kCycles + 2 * limit + 50; ++cycle) {
      const int written = int(words.size());
      const bool dead = silence == limit;
      const bool waiting = next < written && !dead;
      REQUIRE(dut["dead_o"].bit(0) == dead);
      REQUIRE(dut["full_o"].bit(0) == (written - acked == window));
      REQUIRE(dut["busy_o"].bit(0) == (acked < written && !dead));
      REQUIRE(dut["valid_o"].bit(0) == waiting);
      if (waiting) {
        REQUIRE(dut["number_o"].get() == Word(next % (2 * window)));
        REQUIRE(dut["data_o"].get() == words[next]);
        REQUIRE(dut["repeated_o"].bit(0) == (next < fresh));
      }
      const bool sent = waiting && dice.percent(80);
      const bool answer = cycle < kCycles && dice.takes();
      const int expected = answer ? acked + dice.below(fresh - acked + 1) : acked;
      dut["sent_i"].set(sent);
      dut["answer_i"].set(answer);
      dut["expected_i"].set(answer ? expected : dice.word());
      dut["complaint_i"].set(dice.percent(20));
      dut["push_i"].set(written - acked < window && dice.sends());
      dut["data_i"].set(dice.word());
      if (dut["push_i"].bit(0)) words.push_back(dut["data_i"].get());
      if (acked < written && !dead) {
        silence = expected == acked ? silence + 1 : 0;
        acked = expected;
        fresh = std::max(fresh, next += int{sent});
        const bool timed_out = silence > 0 && silence % window == 0;
        if (next < acked || timed_out || (answer && dut["complaint_i"].bit(0))) next = acked;
      }
      dut.tick();
    }
    CHECK(dut["dead_o"].bit(0));
  });
}

/// One direction of a link, a cycle long. Its first pin is the frame.
class FaultyWires {
 public:
  FaultyWires(const Dut& from, const Dut& to, std::initializer_list<std::string> names) {
    for (const auto& name : names) {
      ends_.push_back({from[fmt::format("wire_{}_o", name)], to[fmt::format("wire_{}_i", name)]});
    }
  }

  enum class Fault { none, loss, damage };

  /// Returns whether a frame arrives.
  bool carry(Fault fault, Dice& dice) {
    const bool idle = ends_.front().word == 0;
    const int damaged = fault == Fault::damage && !idle ? dice.below(ends_.size()) : -1;
    for (int i = 0; End & end : ends_) {
      const Word flip = i++ == damaged ? bit_at(dice.below(8)) : 0;
      end.to.set(fault == Fault::loss ? 0 : end.word ^ flip);
      end.word = end.from.get();
    }
    return ends_.front().to.get() != 0;
  }

  /// Frames are safe only when the testbench never stalls.
  bool carry(Dice& dice) {
    const bool fails = !dice.never_stalls() && dice.percent(10);
    return carry(!fails ? Fault::none : dice.coin() ? Fault::loss : Fault::damage, dice);
  }

 private:
  struct End {
    Pin from, to;
    Word word = 0;
  };
  std::vector<End> ends_;
};

using Fault = FaultyWires::Fault;

/// Two modules back to back.
struct Pair {
  Pair(Dut& near, std::initializer_list<std::string> names)
      : far{near.variant(), 9}, ends{&near, &far}, wires{{{far, near, names}, {near, far, names}}} {
    for (Dut* end : ends) end->reset();
  }

  Dut far;
  std::array<Dut*, 2> ends;
  std::array<FaultyWires, 2> wires;  // into each end
};

TEST_CASE("Link retry delivers once and in order over faulty wires", "[wf_link_retry]") {
  on_each("wf_link_retry", [](Dut& dut, Dice& dice) {
    Pair pair{dut, {"frame", "data"}};
    std::array<std::deque<Word>, 2> under_way;
    const auto working = [&] { return dut["busy_o"].bit(0) || pair.far["busy_o"].bit(0); };
    for (int cycle = 0; cycle < kCycles || working(); ++cycle) {
      REQUIRE(cycle < kMostCycles);
      for (int e = 0; Dut * end : pair.ends) {
        (*end)["push_i"].set(cycle < kCycles && !(*end)["full_o"].bit(0) && dice.sends());
        (*end)["data_i"].set(dice.word());
        (*end)["hold_i"].set(!dice.never_stalls() && dice.percent(20));
        end->settle();
        if ((*end)["push_i"].bit(0)) under_way[1 - e].push_back((*end)["data_i"].get());
        if (dice.never_stalls() && dut.parameter("Window") >= 8) {
          REQUIRE_FALSE(((*end)["full_o"].bit(0) || (*end)["repeats_o"].bit(0)));
        }
        ++e;
      }
      const std::array arrives{pair.wires[0].carry(dice), pair.wires[1].carry(dice)};
      for (int e = 0; Dut * end : pair.ends) {
        end->settle();
        if ((*end)["valid_o"].bit(0)) {
          REQUIRE_FALSE(under_way[e].empty());
          REQUIRE((*end)["data_o"].get() == under_way[e].front());
          under_way[e].pop_front();
        }
        if (arrives[e++] || (*end)["push_i"].bit(0) || (*end)["busy_o"].bit(0)) end->tick();
      }
    }
    CHECK((under_way[0].empty() && under_way[1].empty()));
  });
}

TEST_CASE("A damaged word is repeated after one round trip, and a lost one after a window",
          "[wf_link_retry]") {
  const auto arrival = [](Fault fault) {
    Dut dut{variants_of("wf_link_retry").front(), 1};
    Dice dice{1, {100, 100}};
    Pair pair{dut, {"frame", "data"}};
    int arrived = 0, repeats = 0;
    for (int cycle = 0; cycle < 40; ++cycle) {
      dut["push_i"].set(cycle == 0);
      pair.wires[0].carry(Fault::none, dice);
      pair.wires[1].carry(cycle == 2 ? fault : Fault::none, dice);
      for (Dut* end : pair.ends) end->settle();
      if (pair.far["valid_o"].bit(0)) arrived = cycle;
      repeats += int{dut["repeats_o"].bit(0)};
      for (Dut* end : pair.ends) end->tick();
    }
    CHECK(repeats == int{fault != Fault::none});
    CHECK((dut["wire_frame_o"].get() | dut["wire_data_o"].get()) == 0);
    return arrived;
  };
  CHECK(arrival(Fault::none) == 2);
  CHECK(arrival(Fault::damage) == 2 + 4);
  CHECK(arrival(Fault::loss) == 2 + variants_of("wf_link_retry").front().parameters.at("Window"));
}

/// What one wf_link_guard has taken and the other has not yet given out.
struct GuardedTraffic {
  void offer(const Dut& dut, Dice& dice, bool more) {
    hw::FlitTag tag;
    if (more && !dut["full_o"].bit(0) && dice.sends()) {
      tag = dice.any<hw::FlitTag>();
      tag.collective = !tag.packet;
    }
    hw::Credit credit;
    if (more && std::ssize(credits) < dut.parameter("Slots") && dice.takes()) {
      credit.vcs = dice.coin() ? dice.bits(hw::kMaxVcs) : 0;
      credit.from_fan = {dice.any<hw::Outlet>(), dice.coin()};
      credit.from_fold = {dice.any<hw::Outlet>(), dice.coin()};
    }
    if (is_valid(credit)) credits.push_back(credit);
    dut["tag_i"].put(tag);
    dut["data_i"].set(dice.word());
    dut["credit_i"].put(credit);
    if (tag.packet || tag.collective) flits.emplace_back(tag.pack(), dut["data_i"].get());
  }

  void collect(const Dut& dut) {
    const auto status = dut["status_o"].as<hw::LinkStatus>();
    const auto credit = dut["credit_o"].as<hw::Credit>();
    REQUIRE(status.delivers == (dut["tag_o"].get() != 0 || is_valid(credit)));
    REQUIRE(status.freed_vcs == dut["credit_i"].as<hw::Credit>().vcs);
    if (dut["tag_o"].get() != 0) {
      REQUIRE_FALSE(flits.empty());
      REQUIRE(std::pair{dut["tag_o"].get(), dut["data_o"].get()} == flits.front());
      flits.pop_front();
    }
    if (is_valid(credit)) {
      REQUIRE_FALSE(credits.empty());
      REQUIRE(credit.pack() == credits.front().pack());
      credits.pop_front();
    }
  }

  static bool is_valid(const hw::Credit& credit) {
    return credit.vcs != 0 || credit.from_fan.valid || credit.from_fold.valid;
  }

  std::deque<std::pair<Word, Word>> flits;
  std::deque<hw::Credit> credits;
};

TEST_CASE("A guarded link loses no flit or credit, and keeps its pace", "[wf_link_guard]") {
  on_each("wf_link_guard", [](Dut& dut, Dice& dice) {
    Pair pair{dut, {"frame", "tag", "data", "credit"}};
    const int cycles_per_flit = dice.never_stalls() ? 3 : 1 + dice.below(2);
    for (Dut* end : pair.ends) (*end)["cycles_per_flit_i"].set(cycles_per_flit);
    std::array<GuardedTraffic, 2> from;
    std::array<int, 2> free_from{};
    const auto working = [&] { return dut["busy_o"].bit(0) || pair.far["busy_o"].bit(0); };
    for (int cycle = 0; cycle < kCycles || working(); ++cycle) {
      REQUIRE(cycle < kMostCycles);
      const std::array arrives{pair.wires[0].carry(dice), pair.wires[1].carry(dice)};
      for (int e = 0; e < 2; ++e) {
        Dut& end = *pair.ends[e];
        from[e].offer(end, dice, cycle < kCycles);
        end.settle();
        from[1 - e].collect(end);
        const bool flit_on_wires = end["wire_tag_o"].get() != 0;
        if (flit_on_wires) REQUIRE(cycle >= std::exchange(free_from[e], cycle + cycles_per_flit));
        if (!flit_on_wires) REQUIRE(end["wire_data_o"].get() == 0);
        if (arrives[e] || end["busy_o"].bit(0)) end.tick();
      }
      // Flat out, every chance to send a flit is taken.
      if (dice.never_stalls() && cycle > 0 && cycle < kCycles) REQUIRE(free_from[0] > cycle - 2);
    }
    for (const auto& traffic : from) CHECK((traffic.flits.empty() && traffic.credits.empty()));
  });
}

}  // namespace
}  // namespace wormfold::rtl
