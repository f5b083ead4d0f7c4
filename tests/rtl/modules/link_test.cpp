#include <deque>

#include "bench.hpp"

namespace wormfold::rtl {
namespace {

TEST_CASE("A link delays flits and credits alike", "[wf_link]") {
  on_each("wf_link", [](Dut& dut, Dice& dice) {
    const int delay = dut.parameter("Delay");
    std::deque<std::array<Word, 4>> wires(delay);
    dut.reset();
    for (int cycle = 0; cycle < 50; ++cycle) {
      for (const auto* pin : {"tag_i", "credit_i", "data_i", "frame_i"}) dut[pin].set(dice.word());
      wires.push_back(
          {dut["tag_i"].get(), dut["credit_i"].get(), dut["data_i"].get(), dut["frame_i"].get()});
      dut.settle();
      REQUIRE(dut["tag_o"].get() == wires.front()[0]);
      REQUIRE(dut["credit_o"].get() == wires.front()[1]);
      if (cycle >= delay) REQUIRE(dut["data_o"].get() == wires.front()[2]);
      REQUIRE(dut["frame_o"].get() == wires.front()[3]);
      wires.pop_front();
      dut.tick();
    }
  });
}

void share_links(Dut& dut, Dice& dice, int cycles_per_flit) {
  struct Link {
    int free_from = 0;
    bool router_lost = false;
  };
  std::vector<Link> links(dut.parameter("Links"));
  dut["cycles_per_flit_i"].set(cycles_per_flit);
  dut.reset();
  for (int cycle = 0; cycle < 200; ++cycle) {
    bool changes = false;
    for (int p = 0; Link & link : links) {
      const bool paused = cycle < link.free_from;
      REQUIRE(dut["paused_o"].bit(p) == paused);
      REQUIRE(dut["collective_may_o"].bit(p) == (!paused && !link.router_lost));
      const bool packet = !paused && dice.sends();
      const bool collective = !paused && !link.router_lost && dice.takes();
      dut["router_wants_i"].field(p, 1).set(packet);
      dut["collective_sends_i"].field(p++, 1).set(collective);
      changes |= paused || link.router_lost || (packet && collective) ||
                 (cycles_per_flit > 1 && (packet || collective));
      if (packet || collective) link.free_from = cycle + cycles_per_flit;
      if (!paused) link.router_lost = packet && collective;
    }
    dut.settle();
    REQUIRE(dut["busy_o"].bit(0) == changes);
    dut.tick();
  }
}

TEST_CASE("Packets and collective flits take turns on paced links", "[wf_link_share]") {
  on_each("wf_link_share", [](Dut& dut, Dice& dice) {
    for (const int cycles_per_flit : {1, 2, 3, 64}) share_links(dut, dice, cycles_per_flit);
  });
}

TEST_CASE("A head takes the lowest empty VC, or else the lowest that it may", "[wf_vc_select]") {
  on_each("wf_vc_select", [](Dut& dut, Dice& dice) {
    for (Word usable = 1; usable < bit_at(dut.parameter("Vcs")); ++usable) {
      const Word empty = dice.word() & (dice.takes() ? ~Word{0} : ~usable);
      dut["usable_i"].set(usable);
      dut["empty_i"].set(empty);
      dut.settle();
      REQUIRE(dut["vc_o"].get() == Word(next_in((usable & empty) != 0 ? usable & empty : usable)));
    }
  });
}

TEST_CASE("A far VC is free once its tail is sent and it has room", "[wf_vc_tracker]") {
  on_each("wf_vc_tracker", [](Dut& dut, Dice& dice) {
    struct Vc {
      int room;
      bool owned = false;
    };
    const int depth = dut.parameter("Depth");
    const int needed = dut.parameter("Switching") == 0 ? 1 : 2 + dice.below(depth - 1);
    std::vector<Vc> vcs(dut.parameter("Vcs"), {depth});
    dut["packet_flits_i"].set(needed == 1 ? 1024 : needed);
    dut.reset();
    for (int cycle = 0; cycle < kCycles; ++cycle) {
      for (int v = 0; Vc & vc : vcs) {
        REQUIRE(dut["can_start_o"].bit(v) == (!vc.owned && vc.room >= needed));
        REQUIRE(dut["can_send_o"].bit(v) == (vc.room > 0));
        REQUIRE(dut["empty_o"].bit(v) == (vc.room == depth));
        const bool send = vc.room > 0 && dice.sends();
        const bool last = send && dice.coin();
        const bool credit = vc.room < depth && dice.takes();
        dut["send_i"].field(v, 1).set(send);
        dut["last_i"].field(v, 1).set(last);
        dut["credit_i"].field(v++, 1).set(credit);
        vc.room += int{credit} - int{send};
        if (send) vc.owned = !last;
      }
      dut.tick();
    }
  });
}

}  // namespace
}  // namespace wormfold::rtl
