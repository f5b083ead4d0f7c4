#include "support/algorithm_cases.hpp"
#include "support/catch.hpp"
#include "wormfold/errors.hpp"
#include "wormfold/replay.hpp"

using namespace wormfold;
using namespace wormfold::testing;
using enum Collective;

namespace {

using After = std::vector<std::uint32_t>;
using Build = std::function<void(ScheduleBuilder&)>;

const Call& eight_bytes() {
  static const Call call{.collective = allreduce, .count = 8};
  return call;
}

Schedule built(const Build& build) {
  return Algorithm{"test", allreduce, build}.schedule(whole("mesh:3"), 0, eight_bytes());
}

/// Two ranks, whose inputs are all 1 and all 2.
std::vector<std::vector<std::byte>> replayed(const Algorithm& algorithm) {
  const std::vector one(8, std::byte{1});
  const std::vector two(8, std::byte{2});
  const std::vector<std::span<const std::byte>> inputs{one, two};
  return replay(algorithm, whole("mesh:2"), std::span{&eight_bytes(), 1}, inputs);
}

template <typename Failure>
std::string failure_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Failure& failure) {
    return failure.what();
  }
  return "nothing was thrown";
}

}  // namespace

TEST_CASE("A step waits for exactly the steps whose bytes it touches") {
  const Schedule schedule = built([](ScheduleBuilder& s) {
    const Region low = s.output().slice(0, 4);
    const Region high = s.output().from(4);
    s.receive(1, low);
    s.receive(1, high);
    s.send(2, s.input());
    s.send(2, high);
    s.send(1, s.output().slice(2, 4));
    s.combine(s.input().slice(0, 4), low, low);
    s.send(2, {});
    s.fence();
    s.send(1, s.input());
  });
  const std::vector<After> expected{{}, {}, {}, {1}, {0, 1}, {0, 4}, {0, 1, 2, 3, 4, 5}, {6}};
  REQUIRE(schedule.steps.size() == expected.size());
  for (std::size_t i = 0; i < expected.size(); ++i) CHECK(schedule.steps[i].after == expected[i]);
  CHECK(schedule.steps[1].tag == 1);
  CHECK(schedule.steps[3].tag == 1);
  CHECK(schedule.steps[4].tag == 0);
}

TEST_CASE("The builder refuses a step that could not run and says why") {
  const std::vector<std::pair<Build, std::string>> faults{
      {[](auto& s) { s.send(3, s.input()); }, "names the peer 3"},
      {[](auto& s) { s.send(0, s.input()); }, "names the peer 0"},
      {[](auto& s) { s.receive(1, s.input()); }, "writes the input"},
      {[](auto& s) { s.send(1, s.output().slice(4, 5)); }, "5 bytes from byte 4 of the output"},
      {[](auto& s) { s.copy(s.input(), s.scratch(7)); }, "copies 8 bytes into 7"},
      {[](auto& s) { s.copy(s.output().slice(0, 4), s.output().slice(2, 4)); }, "overlap"},
      {[](auto& s) { s.combine(s.output(), s.output(), s.output()); }, "overlap"},
  };
  for (const auto& fault : faults) {
    const auto message = failure_of<BadInput>([&] { built(fault.first); });
    INFO(message);
    CHECK(message.find(fault.second) != std::string::npos);
  }
}

TEST_CASE("Replay names a deadlock and a message with no partner or of the wrong length") {
  const auto run = [](const Build& build) {
    return [build] { replayed({"test", allreduce, build}); };
  };
  // Each receive waits for a send from the same place, which is fine only while sends are short.
  CHECK(failure_of<Deadlock>(run([](ScheduleBuilder& s) {
          s.send(1 - s.rank(), s.output());
          s.receive(1 - s.rank(), s.output());
        })) ==
        "the schedules deadlock with 2 steps waiting: rank 0 sends message 0 to rank 1; rank 1 "
        "sends message 0 to rank 0");
  CHECK(failure_of<Mismatch>(run([](ScheduleBuilder& s) {
          if (s.rank() == 1) s.await(0);
        })) == "rank 1 receives message 0 from rank 0, whose schedule has no step to match it");
  CHECK(failure_of<Mismatch>(run([](ScheduleBuilder& s) {
          s.rank() == 0 ? s.send(1, s.input()) : s.receive(0, s.output().from(1));
        })) == "message 0 from rank 0 has 8 bytes, but rank 1 expects 7");
}

TEST_CASE("A user registers an algorithm and finds it by name") {
  const auto relay = [](ScheduleBuilder& s) {
    const bool is_last = s.rank() + 1 == s.ranks();
    if (s.rank() == 0) {
      s.copy(s.input(), s.output());
    } else {
      s.receive(s.rank() - 1, s.output());
      s.combine(s.output(), s.input(), s.output());
    }
    if (!is_last) s.send(s.rank() + 1, s.output());
    if (!is_last) s.receive(s.rank() + 1, s.output());
    if (s.rank() > 0) s.send(s.rank() - 1, s.output());
  };
  const Algorithm there_and_back{"there-and-back", allreduce, relay};
  register_algorithm(there_and_back);
  CHECK(replayed(find_algorithm(allreduce, "there-and-back"))[1] == std::vector(8, std::byte{3}));
  CHECK_THROWS_AS(register_algorithm(there_and_back), BadInput);
  for (const char* name : {"", "auto", "binomial", "Ring"}) {
    CHECK_THROWS_AS(register_algorithm({name, allreduce, there_and_back.build}), BadInput);
  }
  CHECK_THROWS_AS(find_algorithm(scan, "there-and-back"), BadInput);
  CHECK(find_algorithm(allreduce, "binomial").name == "reduce-broadcast");
  CHECK(find_algorithm(barrier, "binomial").name == "tree");
}

TEST_CASE("A group refuses nodes that are repeated or missing") {
  CHECK_THROWS_AS(Group(Machine{}, {}), BadInput);
  CHECK_THROWS_AS(Group(Machine{}, {node_at(16)}), BadInput);
  CHECK_THROWS_AS(Group(Machine{}, {node_at(3), node_at(3)}), BadInput);
}
