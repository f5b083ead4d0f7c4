// The software algorithms on the RTL network. The driver's checker verifies every run.
#include <algorithm>
#include <deque>

#include "support/algorithm_cases.hpp"
#include "support/catch.hpp"
#include "wormfold/names.hpp"
#include "wormfold/random_data.hpp"
#include "wormfold/replay.hpp"
#include "wormfold/simulation.hpp"

namespace wormfold::testing {
namespace {

using enum Collective;

/// Runs each rank's call in place, and compares the outputs with a replay in memory.
void run_in_place(Rank& rank, const Algorithm& algorithm, const Group& group,
                  const std::vector<Call>& calls) {
  const auto input_of = [&](int id) { return random_input(calls[id], id, group.size(), 7); };
  const Call& call = calls[rank.id()];
  std::vector<std::byte> buffer = input_of(rank.id());
  const std::size_t input_bytes = buffer.size();
  const std::size_t output_bytes = call.output_bytes(rank.id(), group.size());
  buffer.resize(std::max(input_bytes, output_bytes));
  rank.world().run(call, std::span{buffer}.first(input_bytes),
                   std::span{buffer}.first(output_bytes), {algorithm.name});
  if (rank.id() != call.root) return;

  RankData inputs;
  for (int id = 0; id < group.size(); ++id) inputs.push_back(input_of(id));
  const std::vector<std::span<const std::byte>> views(inputs.begin(), inputs.end());
  buffer.resize(output_bytes);
  INFO(name_of(call.collective) << " by " << algorithm.name << ", " << group.size() << " ranks on "
                                << group.topology().name());
  CHECK(buffer == replay(algorithm, group, calls, views)[call.root]);
}

using Jobs = std::vector<std::pair<const Algorithm*, std::vector<Call>>>;

/// Starts them all, each with buffers of its own, before it waits for any.
void run_together(Rank& rank, const Jobs& jobs) {
  std::deque<std::vector<std::byte>> buffers;
  std::vector<Request> requests;
  for (const auto& [algorithm, calls] : jobs) {
    const Call& call = calls[rank.id()];
    const auto& input = buffers.emplace_back(random_input(call, rank.id(), rank.size(), 8));
    auto& output = buffers.emplace_back(call.output_bytes(rank.id(), rank.size()));
    requests.push_back(rank.world().start(call, input, output, {algorithm->name}));
  }
  wait_all(requests);
}

void expect_refusal(Rank& rank, const Algorithm& algorithm, const Group& group, const Call& call) {
  const std::vector<std::byte> input(call.input_bytes(rank.id(), rank.size()));
  std::vector<std::byte> output(call.output_bytes(rank.id(), rank.size()));
  std::string message;
  try {
    rank.world().run(call, input, output, {algorithm.name});
  } catch (const BadInput& refusal) {
    message = refusal.what();
  }
  CHECK_THAT(message, ContainsSubstring(algorithm.why_not(group, call)));
}

/// Every algorithm, with no reset between: with a built-in operator and equal blocks, and with an
/// operator that does not commute and a count for each rank.
void run_all(const Group& group, std::optional<std::size_t> count = {}) {
  std::mt19937 random(group.size());
  Jobs jobs;
  Jobs refused;
  for (const Algorithm* algorithm : built_in_algorithms()) {
    const int root = static_cast<int>(random() % group.size());
    const Call plain{.collective = algorithm->collective,
                     .type = DataType::f32,
                     .count = count.value_or(telling_count(algorithm->collective, group.size())),
                     .root = root,
                     .shift = root};
    Call own = plain;
    if (own.reduces()) own.user_op = composition();
    for (auto& calls :
         {std::vector(group.size(), plain), with_random_counts(own, group.size(), random)}) {
      (algorithm->why_not(group, calls[0]).empty() ? jobs : refused).emplace_back(algorithm, calls);
    }
  }
  Simulation simulation{group.machine().network, {}, {.nodes = group.nodes()}};
  simulation.run([&](Rank& rank) {
    for (const auto& [algorithm, calls] : jobs) run_in_place(rank, *algorithm, group, calls);
    for (const auto& [algorithm, calls] : refused) {
      expect_refusal(rank, *algorithm, group, calls[rank.id()]);
    }
    run_together(rank, jobs);
  });
}

TEST_CASE("every software algorithm verifies on the RTL with short and long messages") {
  for (const int ranks : {1, 4, 7}) {
    for (const Group& group : groups_of(ranks)) run_all(group);
  }
  run_all(groups_of(4).back(), 1500);
  run_all(groups_of(3).front(), 1500);
}

TEST_CASE("every software algorithm verifies on the RTL at 1 to 17 and 28 and 64 ranks",
          "[.long]") {
  for (const int ranks : rank_counts()) {
    for (const Group& group : groups_of(ranks)) run_all(group);
  }
}

TEST_CASE("an algorithm that a user registers runs by name and joins the choice if it has a cost") {
  // It stays registered, so it serves only a call that no other test makes.
  constexpr int kRoot = 22;
  register_algorithm({.name = "relay",
                      .collective = broadcast,
                      .build =
                          [](ScheduleBuilder& s) {
                            const int root = s.call().root;
                            const int next = (s.rank() + 1) % s.ranks();
                            if (s.rank() == root) {
                              s.copy(s.input(), s.output());
                            } else {
                              s.receive((s.rank() + s.ranks() - 1) % s.ranks(), s.output());
                            }
                            if (next != root) s.send(next, s.output());
                          },
                      .obstacle = [](const Group& group, const Call& call) -> std::string {
                        return group.size() == kRoot + 1 && call.root == kRoot
                                   ? ""
                                   : "it is only a test";
                      },
                      .cost = [](const CostModel&, const Call&) { return Estimate{1}; }});
  Simulation{{.topology = Topology::mesh({kRoot + 1})}}.run([&](Rank& rank) {
    for (const char* name : {"relay", "auto"}) {
      std::vector data{rank.id()};
      CHECK(rank.world().broadcast(data, kRoot, {name}).algorithm == "relay");
      CHECK(data == std::vector{kRoot});
    }
  });
}

}  // namespace
}  // namespace wormfold::testing
