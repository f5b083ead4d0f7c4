#include <deque>

#include "bench.hpp"

namespace wormfold::rtl {
namespace {

void serve_in_turn(Dut& dut, Dice& dice, bool has_classes) {
  const int count = dut.parameter("Count");
  dut.reset();
  for (int cycle = 0, start = 0; cycle < kCycles; ++cycle) {
    const Word requests = dice.sends() ? dice.bits(count) : bit_at(dice.below(count));
    const bool used = requests != 0 && dice.takes();
    dut["request_i"].set(requests);
    dut["used_i"].set(used);
    const Word favored = has_classes ? dice.bits(count) & dice.word() : 0;
    if (has_classes) dut["favored_i"].set(favored);
    dut.settle();
    const int winner = next_in((requests & favored) != 0 ? requests & favored : requests, start);
    if (requests != 0) REQUIRE(dut["winner_o"].get() == Word(winner));
    if (used) start = winner + 1;
    dut.tick();
  }
}

TEST_CASE("The arbiter serves its requesters in turn", "[wf_arbiter]") {
  on_each("wf_arbiter", [](Dut& dut, Dice& dice) { serve_in_turn(dut, dice, false); });
}

TEST_CASE("Favored requesters go first, each class in turn", "[wf_round_robin]") {
  on_each("wf_round_robin", [](Dut& dut, Dice& dice) { serve_in_turn(dut, dice, true); });
}

TEST_CASE("The credit counters know the room in each far queue", "[wf_credits]") {
  on_each("wf_credits", [](Dut& dut, Dice& dice) {
    const int depth = dut.parameter("Depth");
    const int batch = 1 + dice.below(depth);
    std::vector<int> room(dut.parameter("Count"), depth);
    dut["batch_i"].set(batch);
    dut.reset();
    for (int cycle = 0; cycle < kCycles; ++cycle) {
      for (int i = 0; int& free : room) {
        REQUIRE(dut["any_o"].bit(i) == (free > 0));
        REQUIRE(dut["batch_o"].bit(i) == (free >= batch));
        REQUIRE(dut["all_o"].bit(i) == (free == depth));
        const bool take = free > 0 && dice.sends();
        const bool give = free < depth && dice.takes();
        dut["take_i"].field(i, 1).set(take);
        dut["give_i"].field(i++, 1).set(give);
        free += int{give} - int{take};
      }
      dut.tick();
    }
  });
}

TEST_CASE("The queues keep order and data apart from each other", "[wf_queues]") {
  on_each("wf_queues", [](Dut& dut, Dice& dice) {
    std::vector<std::deque<std::pair<Word, Word>>> queues(dut.parameter("Count"));
    dut.reset();
    for (int cycle = 0; cycle < kCycles; ++cycle) {
      const int to = dice.below(queues.size());
      const int from = dice.below(queues.size());
      const bool push = std::ssize(queues[to]) < dut.parameter("Depth") && dice.sends();
      const bool pop = !queues[from].empty() && dice.takes();
      dut["push_i"].set(push);
      dut["push_queue_i"].set(to);
      dut["data_i"].set(dice.word());
      dut["mark_i"].set(dice.word());
      dut["read_queue_i"].set(from);
      dut["pop_i"].set(pop);
      dut.settle();
      for (int i = 0; auto& queue : queues) REQUIRE(dut["occupied_o"].bit(i++) == !queue.empty());
      if (!queues[from].empty()) {
        REQUIRE(dut["data_o"].get() == queues[from].front().first);
        REQUIRE(dut["mark_o"].get() == queues[from].front().second);
      }
      if (pop) queues[from].pop_front();
      if (push) queues[to].emplace_back(dut["data_i"].get(), dut["mark_i"].get());
      dut.tick();
    }
  });
}

TEST_CASE("The stream buffer is a queue of two", "[wf_stream_buffer]") {
  on_each("wf_stream_buffer", [](Dut& dut, Dice& dice) {
    std::deque<std::pair<Word, Word>> held;
    dut.reset();
    for (int cycle = 0; cycle < kCycles; ++cycle) {
      REQUIRE(dut["valid_o"].bit(0) == !held.empty());
      REQUIRE(dut["full_o"].bit(0) == (held.size() == 2));
      dut["push_i"].set(held.size() < 2 && dice.sends());
      dut["data_i"].set(dice.word());
      dut["user_i"].set(dice.word());
      dut["ready_i"].set(dice.takes());
      if (!held.empty()) {
        REQUIRE(dut["data_o"].get() == held.front().first);
        REQUIRE(dut["user_o"].get() == held.front().second);
        if (dut["ready_i"].bit(0)) held.pop_front();
      }
      if (dut["push_i"].bit(0)) held.emplace_back(dut["data_i"].get(), dut["user_i"].get());
      dut.tick();
    }
  });
}

TEST_CASE("The assertions stop a testbench that breaks an interface's rules", "[assertions]") {
  Dut dut{variants_of("wf_queues").front(), 1};
  dut.reset();
  dut["push_i"].set(1);
  for (int word = 0; word < dut.parameter("Depth"); ++word) dut.tick();
  REQUIRE_THROWS_WITH(dut.tick(), ContainsSubstring("an assertion failed"));
}

}  // namespace
}  // namespace wormfold::rtl
