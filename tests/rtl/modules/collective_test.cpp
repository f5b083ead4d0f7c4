#include <fmt/format.h>

#include "streams.hpp"

namespace wormfold::rtl {
namespace {

TEST_CASE("Each flit's credit goes back to the outlet that sent it", "[wf_rule_queues]") {
  on_each("wf_rule_queues", [](Dut& dut, Dice& dice) {
    using Queue = std::deque<std::pair<hw::FlitTag, Word>>;
    const int channels = dut.parameter("Channels");
    std::vector inputs(dut.parameter("Inputs"), std::vector<Queue>(channels));
    dut.reset();
    for (int cycle = 0; cycle < kCycles; ++cycle) {
      const int read = dice.below(channels);
      dut["channel_i"].set(read);
      for (int i = 0; auto& queues : inputs) {
        auto tag = dice.any<hw::FlitTag>();
        tag.lane.channel = dice.below(channels);
        Queue& written = queues[tag.lane.channel];
        tag.collective = std::ssize(written) < dut.parameter("Depth") && dice.sends();
        const Word data = dice.word();
        const bool pop = !queues[read].empty() && dice.takes();
        dut["tag_i"].put(tag, i);
        dut["data_i"].field(i, 64).set(data);
        dut["pop_i"].field(i, 1).set(pop);
        dut.settle();
        REQUIRE(dut["occupied_o"].bit(i * channels + read) == !queues[read].empty());
        const auto credit = dut["credit_o"].as<hw::RuleCredit>(i);
        REQUIRE(credit.valid == pop);
        if (pop) {
          REQUIRE(credit.outlet == queues[read].front().first.sender);
          REQUIRE(dut["last_o"].bit(i) == queues[read].front().first.last);
          REQUIRE(dut["data_o"].element(i).get() == queues[read].front().second);
          queues[read].pop_front();
        }
        const bool ours = tag.collective && int(tag.lane.engine) == dut.parameter("Engine");
        if (ours) written.emplace_back(tag, data);
        ++i;
      }
      dut.tick();
    }
  });
}

/// One engine as wf_dispatch sees it.
class Offerer {
 public:
  Offerer(Dut& dut, hw::Engine engine, const std::string& name)
      : engine_{engine},
        links_{dut.parameter("Links")},
        valid_{dut[name + "_valid_i"]},
        offer_{dut[name + "_i"]},
        done_{dut[name + "_done_o"]},
        exits_{dut[name + "_exits_o"]} {}

  /// Returns the exits that it still wants.
  Word drive(Dice& dice) {
    if (!offering_) make_offer(dice);
    Word wanted = 0;
    for (const auto& [exit, tag] : tags_) wanted |= bit_at(exit);
    return wanted;
  }

  Word collect(const Pin& tags) {
    for (int exit = 0; exit < links_ + 2; ++exit) {
      if (!exits_.bit(exit)) continue;
      auto tag = tags.as<hw::FlitTag>(exit);
      if (exit > links_) tag.lane = {};  // the host has no lanes
      REQUIRE(tag.pack() == tags_.at(exit).pack());
      tags_.erase(exit);
    }
    REQUIRE(done_.bit(0) == (offering_ && tags_.empty()));
    offering_ = !tags_.empty();
    return exits_.get();
  }

 private:
  void make_offer(Dice& dice) {
    const bool fan = engine_ == hw::Engine::fan;
    auto offer = dice.any<hw::Offer>();
    const int exit = dice.below(fan ? links_ : links_ + 1);
    offer.target0.port = exit == links_ ? hw::kPortSelf : exit;
    offer.target1.port = fan ? (exit + 1) % links_ : dice.below(links_);
    if (!fan) offer.wanted &= 0b101;
    offering_ = dice.sends();
    valid_.set(offering_);
    offer_.put(offer);
    const std::array exits{exit, int(offer.target1.port), links_ + 1};
    const std::array lanes{offer.target0.rule, offer.target1.rule, hw::RuleId{}};
    for (int way = 0; way < 3 && offering_; ++way) {
      if ((offer.wanted & bit_at(way)) == 0) continue;
      tags_[exits[way]] = {.sender = {way == 1, {engine_, offer.channel}},
                           .lane = lanes[way],
                           .last = (offer.last & bit_at(way)) != 0,
                           .collective = true};
    }
  }

  hw::Engine engine_;
  int links_;
  Pin valid_, offer_, done_, exits_;
  bool offering_ = false;
  std::map<int, hw::FlitTag> tags_;
};

TEST_CASE("Each way out is served once, as soon as it is open", "[wf_dispatch]") {
  on_each("wf_dispatch", [](Dut& dut, Dice& dice) {
    std::array engines{Offerer{dut, hw::Engine::fold, "fold"},
                       Offerer{dut, hw::Engine::fan, "fan"}};
    dut.reset();
    for (int cycle = 0; cycle < kCycles; ++cycle) {
      Word wanted = 0, served = 0;
      for (Offerer& engine : engines) wanted |= engine.drive(dice);
      dut["open_i"].set(dice.takes() ? ~Word{0} : dice.word());
      dut.settle();
      for (Offerer& engine : engines) served |= engine.collect(dut["tag_o"]);
      REQUIRE(served == (wanted & dut["open_i"].get()));
      for (int exit = 0; exit < dut.parameter("Links") + 2; ++exit) {
        if ((served & bit_at(exit)) == 0) REQUIRE(dut["tag_o"].as<hw::FlitTag>(exit).pack() == 0);
      }
      dut.tick();
    }
  });
}

/// Returns whether it drove any.
bool drive_flits(Dut& dut, Streams& streams, int inputs) {
  bool any = false;
  for (int input = 0; input < inputs; ++input) {
    const auto [tag, data] = streams.next_flit(input);
    dut["tag_i"].put(tag, input);
    dut["data_i"].field(input, 64).set(data);
    any |= tag.collective;
  }
  return any;
}

/// The clock runs only while the engine asks for it or is offered something.
void run_engine(
    Dut& dut, Dice& dice, Streams& streams, hw::Engine engine,
    const std::function<void()>& at_each_edge = [] {}) {
  const bool fold = engine == hw::Engine::fold;
  const auto ends = fold ? std::vector{""} : std::vector{"0", "1"};
  const int inputs = dut.parameter("Links") + 1;
  std::array<std::map<unsigned, int>, 2> paid;
  dut.reset();
  for (int cycle = 0, idle = 0; idle < 20; ++cycle) {
    REQUIRE(cycle < kMostCycles);
    idle += int{streams.finished()};
    streams.write_rules();
    const bool offered = drive_flits(dut, streams, inputs) || dut["rule_valid_i"].bit(0);
    for (const char* end : ends) {
      dut[fmt::format("has_credit{}_i", end)].set(idle > 0 || dice.percent(70) ? ~Word{0}
                                                                               : dice.word());
    }
    dut["done_i"].set(dut["valid_o"].bit(0) && (idle > 0 || dice.takes()));
    dut.settle();
    for (int i = 0; i < inputs; ++i) streams.credit(i, dut["credit_o"].as<hw::RuleCredit>(i));

    const auto offer = dut["offer_o"].as<hw::Offer>();
    const hw::RuleId rule{engine, offer.channel};
    for (int way = 0; way < 3 && dut["done_i"].bit(0); ++way) {
      if ((offer.wanted & bit_at(way)) == 0) continue;
      const Word data = dut[fold && way == 2 ? "host_data_o" : "data_o"].get();
      streams.expect(rule, way, data, (offer.last & bit_at(way)) != 0);
      if (way == 2) continue;
      REQUIRE((way == 0 ? offer.target0 : offer.target1) == streams.target(rule, way));
      REQUIRE(--paid[way][offer.channel] >= 0);
    }
    for (int way = 0; const char* end : ends) {
      if (const Word takes = dut[fmt::format("take_credit{}_o", end)].get())
        ++paid[way][next_in(takes)];
      ++way;
    }
    if (!offered && !dut["busy_o"].bit(0)) continue;
    at_each_edge();
    dut.tick();
  }
  CHECK_FALSE(dut["busy_o"].bit(0));
  for (const auto& way : paid) {
    for (const auto& [channel, credits] : way) CHECK(credits == 0);
  }
}

TEST_CASE("The fold engine joins headers and operands, even those that disagree", "[wf_fold]") {
  on_each("wf_fold", [](Dut& dut, Dice& dice) {
    Streams streams{dut, dice};
    for (int channel = 0; channel < dut.parameter("Channels"); ++channel) streams.add_fold(channel);
    run_engine(dut, dice, streams, hw::Engine::fold);
  });
}

TEST_CASE("The fan engine gives every way the header, and the right ways the data", "[wf_fan]") {
  on_each("wf_fan", [](Dut& dut, Dice& dice) {
    Streams streams{dut, dice};
    for (int channel = 0; channel < dut.parameter("Channels"); ++channel) {
      streams.add_fan(channel, dice.below(dut.parameter("Links") + 1));
    }
    run_engine(dut, dice, streams, hw::Engine::fan);
  });
}

TEST_CASE("The fold engine passes datagrams whole, from whichever input has one", "[wf_fold]") {
  on_each("wf_fold", [](Dut& dut, Dice& dice) {
    Streams streams{dut, dice};
    for (int channel = 0; channel < dut.parameter("Channels"); ++channel) {
      if (channel == 1) streams.add_fold(channel);
      if (channel != 1) streams.add_merge(channel);
    }
    run_engine(dut, dice, streams, hw::Engine::fold);
  });
}

TEST_CASE("A fold rule takes no flit if it is closed, disabled or without inputs", "[wf_fold]") {
  const auto passes_flit = [](bool enabled, bool from_host, Word close) {
    Dut dut{variants_of("wf_fold").front(), 1};
    dut.reset();
    dut["rule_i"].put(hw::RuleWrite{.rule = {.enabled = enabled,
                                             .from_host = from_host,
                                             .source0 = hw::kPortNone,
                                             .source1 = hw::kPortNone,
                                             .target0 = {hw::kPortNone}}});
    for (int cycle = 0; cycle < 10; ++cycle) {
      dut["rule_valid_i"].set(cycle == 0);
      dut["close_i"].set(cycle == 1 ? close : 0);
      dut["tag_i"].put(hw::FlitTag{.collective = cycle == 2}, dut.parameter("Links"));
      dut.tick();
    }
    return dut["valid_o"].bit(0);
  };
  CHECK(passes_flit(true, true, 0b110));
  CHECK_FALSE(passes_flit(true, true, 0b001));
  CHECK_FALSE(passes_flit(false, true, 0));
  CHECK_FALSE(passes_flit(true, false, 0));
}

TEST_CASE("The fan engine gives datagrams only to a host with a buffer", "[wf_fan]") {
  on_each("wf_fan", [](Dut& dut, Dice& dice) {
    for (const bool has_buffer : {true, false}) {
      dut["has_buffer_i"].set(has_buffer);
      Streams streams{dut, dice};
      std::vector<int> closings(dut.parameter("Channels")), expected_closings;
      for (unsigned channel = 0; channel < closings.size(); ++channel) {
        streams.add_fan(channel, dice.below(dut.parameter("Links") + 1), channel != 1);
        expected_closings.push_back(int{channel != 1});
      }
      int datagrams = 0;
      run_engine(dut, dice, streams, hw::Engine::fan, [&] {
        datagrams += int{dut["datagram_o"].bit(0)};
        for (int c = 0; int& count : closings) count += int{dut["close_fold_o"].bit(c++)};
      });
      CHECK(datagrams == streams.datagrams_for_host());
      CHECK(closings == expected_closings);
    }
  });
}

/// The queues at the far end of a link. Returns whether a credit goes back in this cycle.
bool receive_from_link(Dut& dut, Dice& dice, Streams& streams, int link,
                       std::vector<hw::Outlet>& held) {
  hw::Credit credit;
  for (auto* wire : {&credit.from_fold, &credit.from_fan}) {
    *wire = {dice.any<hw::Outlet>(), false};
    if (held.empty() || !dice.takes() ||
        (wire == &credit.from_fan && credit.from_fold.valid &&
         credit.from_fold.outlet == held.back())) {
      continue;
    }
    *wire = {held.back(), true};
    held.pop_back();
  }
  dut["credit_i"].element(link).put(credit);
  if (const auto tag = dut["tag_o"].as<hw::FlitTag>(link); tag.collective) {
    const int way = int{tag.sender.second};
    REQUIRE(streams.target(tag.sender.rule, way) == hw::Target{0U + link, tag.lane});
    streams.expect(tag.sender.rule, way, dut["data_o"].field(link, 64).get(), tag.last);
    held.insert(held.begin() + dice.below(held.size() + 1), tag.sender);
  }
  return credit.from_fold.valid || credit.from_fan.valid;
}

TEST_CASE("The collective unit runs several groups side by side", "[wf_collective]") {
  on_each("wf_collective", [](Dut& dut, Dice& dice) {
    const int links = dut.parameter("Links");
    Streams streams{dut, dice};
    for (int channel = 0; channel < dut.parameter("Channels"); ++channel) {
      const bool top_of_tree = channel == 1 || dice.percent(25);
      streams.add_fold(channel, top_of_tree);
      if (!top_of_tree) streams.add_fan(channel, dice.below(links));
    }
    std::vector<std::vector<hw::Outlet>> held(links);
    dut.reset();
    for (int cycle = 0, idle = 0; idle < 60; ++cycle) {
      REQUIRE(cycle < kMostCycles);
      idle += int{streams.finished()};
      streams.write_rules();
      bool offered = drive_flits(dut, streams, links);
      const auto [operand, data] = streams.next_flit(links, dut["operand_room_o"].get());
      dut["operand_push_i"].set(operand.collective);
      dut["operand_channel_i"].set(operand.lane.channel);
      dut["operand_i"].set(data);
      dut["operand_last_i"].set(operand.last);
      dut["open_i"].set(dice.takes() ? ~Word{0} : dice.word());
      dut["result_ready_i"].set(dut["result_valid_o"].bit(0) && dice.takes());
      dut.settle();
      for (int link = 0; link < links; ++link) {
        offered |= receive_from_link(dut, dice, streams, link, held[link]);
        streams.credit(link, dut["fold_credit_o"].as<hw::RuleCredit>(link));
        streams.credit(link, dut["fan_credit_o"].as<hw::RuleCredit>(link));
      }
      if (dut["result_ready_i"].bit(0)) {
        streams.expect(dut["result_rule_o"].as<hw::RuleId>(), 2, dut["result_o"].get(),
                       dut["result_last_o"].bit(0));
      }
      offered |= operand.collective || dut["result_ready_i"].bit(0);
      if (offered || dut["busy_o"].bit(0)) dut.tick();
    }
    CHECK(dut["operand_room_o"].get() == low_bits(dut.parameter("Channels")));
  });
}

}  // namespace
}  // namespace wormfold::rtl
