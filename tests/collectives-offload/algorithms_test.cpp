#include "wormfold/algorithms.hpp"

#include <algorithm>
#include <set>

#include "support/algorithm_cases.hpp"
#include "support/catch.hpp"
#include "wormfold/arithmetic.hpp"
#include "wormfold/embedding.hpp"
#include "wormfold/errors.hpp"
#include "wormfold/names.hpp"
#include "wormfold/reference.hpp"
#include "wormfold/replay.hpp"

using namespace wormfold;
using namespace wormfold::testing;
using enum Collective;

namespace {

using Data = std::vector<std::vector<std::byte>>;

std::mt19937& generator() {
  static std::mt19937 random{5};
  return random;
}

Data random_inputs(const std::vector<Call>& calls) {
  const int ranks = static_cast<int>(calls.size());
  Data inputs;
  for (int rank = 0; rank < ranks; ++rank) {
    auto& input = inputs.emplace_back(calls[rank].input_bytes(rank, ranks));
    for (std::size_t at = 0; at < input.size(); at += 4) {
      const auto word = static_cast<std::uint32_t>(generator()());
      std::memcpy(input.data() + at, &word, std::min(sizeof word, input.size() - at));
    }
  }
  return inputs;
}

std::vector<std::span<const std::byte>> spans(const Data& data) {
  return {data.begin(), data.end()};
}

std::string describe(const Algorithm& algorithm, const Group& group, const Call& call) {
  return std::string{name_of(call.collective)} + " by " + algorithm.name + ", " +
         std::to_string(group.size()) + " ranks on " + group.topology().name() + ", count " +
         std::to_string(call.count) + ", root " + std::to_string(call.root);
}

/// Against the collective's definition. False if the algorithm does not apply.
bool verify(const Algorithm& algorithm, const Group& group, const std::vector<Call>& calls) {
  INFO(describe(algorithm, group, calls[0]));
  const std::string reason = algorithm.why_not(group, calls[0]);
  REQUIRE(std::ranges::all_of(
      calls, [&](const Call& call) { return algorithm.why_not(group, call) == reason; }));
  if (!reason.empty()) {
    REQUIRE_THROWS_AS(algorithm.schedule(group, 0, calls[0]), BadInput);
    return false;
  }
  const Data inputs = random_inputs(calls);
  const Data outputs = replay(algorithm, group, calls, spans(inputs));
  const Reference reference{calls, spans(inputs), InRankOrder{}};
  for (int rank = 0; rank < group.size(); ++rank) reference.check(rank, outputs[rank]);
  return true;
}

Call call_for(const Algorithm& algorithm, std::size_t count, int root) {
  return {.collective = algorithm.collective,
          .type = DataType::u32,
          .count = count,
          .root = root,
          .shift = 2 * root - 3};
}

struct Sent {
  std::size_t messages = 0;
  std::size_t bytes = 0;
  std::size_t link_bytes = 0;
};

Sent totals_of(const Algorithm& algorithm, const Group& group, const Call& call) {
  Sent totals;
  for (int rank = 0; rank < group.size(); ++rank) {
    const Schedule schedule = algorithm.schedule(group, rank, call);
    for (const Step& step : schedule.steps) {
      if (step.kind != Step::Kind::send) continue;
      ++totals.messages;
      totals.bytes += step.source.bytes;
      totals.link_bytes += step.source.bytes * group.distance(rank, step.peer);
    }
  }
  return totals;
}

}  // namespace

TEST_CASE("Every algorithm is right at 1 to 17 and 28 and 64 ranks or says why it does not apply") {
  const std::set<std::string> choosy{"disjoint-trees", "dimension-exchange", "torus"};
  for (const int ranks : rank_counts()) {
    for (const Group& group : groups_of(ranks)) {
      for (const Algorithm* algorithm : built_in_algorithms()) {
        const int root = static_cast<int>(generator()() % ranks);
        const Call call = call_for(*algorithm, telling_count(algorithm->collective, ranks), root);
        if (verify(*algorithm, group, std::vector(ranks, call))) continue;
        CHECK(choosy.contains(algorithm->name));
        CHECK(ranks != 64);
      }
    }
  }
}

TEST_CASE("Every algorithm is right for every root and shift") {
  for (const auto* shape : {"mesh:3x2", "torus:7", "hypercube:3"}) {
    const Group group = whole(shape);
    for (const Algorithm* algorithm : built_in_algorithms()) {
      for (int root = 0; root < group.size(); ++root) {
        Call call = call_for(*algorithm, 9, root);
        call.shift = root;
        verify(*algorithm, group, std::vector(group.size(), call));
      }
    }
  }
}

TEST_CASE("Every algorithm is right at edge counts and when it cuts segments") {
  // With no start-up cost, even short vectors are worth many segments.
  for (const Group& group : {whole("mesh:3x2"), whole("hypercube:3"), whole("mesh:5", {0, 3}),
                             whole("hypercube:3", {0, 3})}) {
    const std::size_t ranks = group.size();
    for (const Algorithm* algorithm : built_in_algorithms()) {
      for (const std::size_t count :
           std::vector<std::size_t>{0, 1, 2, 3, ranks - 1, ranks, ranks + 1, 127, 129, 1001}) {
        verify(*algorithm, group, std::vector(ranks, call_for(*algorithm, count, 3)));
      }
    }
  }
}

TEST_CASE("Every algorithm is right on scattered nodes in any order") {
  for (const auto* shape : {"mesh:5x3x2", "torus:6x5", "hypercube:5"}) {
    for (const int ranks : {4, 11, 16, 30}) {
      const Topology topology = Topology::parse(shape);
      auto nodes = place_ranks("identity", topology);
      std::ranges::shuffle(nodes, generator());
      nodes.resize(ranks);
      const Group group{{.network = {.topology = topology}}, nodes};
      for (const Algorithm* algorithm : built_in_algorithms()) {
        verify(*algorithm, group, std::vector(ranks, call_for(*algorithm, 31, ranks / 2)));
      }
    }
  }
}

TEST_CASE("Per-rank counts work and every collective has an algorithm for them") {
  for (const int ranks : {1, 2, 5, 8, 12}) {
    const Group group = groups_of(ranks).front();
    for (const Collective collective : {scatter, gather, allgather, alltoall, reduce_scatter}) {
      int applied = 0;
      for (const Algorithm* algorithm : algorithms_for(collective)) {
        for (const std::size_t most : {1, 40}) {
          const Call call = call_for(*algorithm, most, ranks - 1);
          applied +=
              verify(*algorithm, group, with_random_counts(call, ranks, generator())) ? 1 : 0;
        }
      }
      CHECK(applied >= 2);
    }
  }
}

TEST_CASE("An operator that does not commute is applied in rank order") {
  const std::set<std::string> out_of_order{"ring", "pipeline", "neighbor-tree"};
  for (const int ranks : {2, 3, 6, 8, 13, 28}) {
    const Group group = groups_of(ranks).back();
    for (const Algorithm* algorithm : built_in_algorithms()) {
      Call call = call_for(*algorithm, 31, static_cast<int>(generator()() % ranks));
      call.user_op = composition();
      if (!call.reduces()) continue;
      INFO(describe(*algorithm, group, call));
      REQUIRE(algorithm->why_not(group, call).empty() != out_of_order.contains(algorithm->name));
      if (out_of_order.contains(algorithm->name)) continue;

      const std::vector calls(ranks, call);
      Data prefixes = random_inputs(calls);
      const Data outputs = replay(*algorithm, group, calls, spans(prefixes));
      for (int rank = 1; rank < ranks; ++rank) combine(call, prefixes[rank - 1], prefixes[rank]);
      for (int rank = 0; rank < ranks; ++rank) {
        if (outputs[rank].empty()) continue;
        const int last = call.collective == scan     ? rank
                         : call.collective == exscan ? rank - 1
                                                     : ranks - 1;
        const std::size_t start = call.collective == reduce_scatter ? call.block_offset(rank) : 0;
        REQUIRE(std::ranges::equal(outputs[rank],
                                   std::span{prefixes[last]}.subspan(start, call.block_bytes(0))));
      }
    }
  }
}

TEST_CASE("A floating-point allreduce gives every rank the same bits") {
  const Call call{.collective = allreduce, .type = DataType::f32, .count = 50};
  for (const int ranks : {3, 8, 13}) {
    const std::vector calls(ranks, call);
    Data inputs = random_inputs(calls);
    std::normal_distribution<double> value;
    for (auto& input : inputs) {
      for (std::size_t i = 0; i < call.count; ++i) {
        store_float(call.type, input, i, value(generator()));
      }
    }
    std::set<std::vector<std::byte>> results;
    for (const Algorithm* algorithm : algorithms_for(allreduce)) {
      const Data outputs = replay(*algorithm, groups_of(ranks).front(), calls, spans(inputs));
      CHECK(std::ranges::count(outputs, outputs[0]) == ranks);
      results.insert(outputs[0]);
    }
    CHECK(results.size() > 1);  // The data is such that the order shows.
  }
}

TEST_CASE("No rank leaves a barrier before the last has entered") {
  for (const Algorithm* algorithm : algorithms_for(barrier)) {
    for (const int ranks : {2, 5, 8, 13}) {
      const Group group = groups_of(ranks).front();
      std::vector<Schedule> schedules(ranks);
      for (int rank = 0; rank < ranks; ++rank)
        schedules[rank] = algorithm->schedule(group, rank, {});
      // Whose entry a step has heard of, through the steps and messages that it waited for.
      const std::function<std::uint64_t(int, std::size_t)> heard = [&](int rank, std::size_t at) {
        const Step& step = schedules[rank].steps[at];
        std::uint64_t ranks_heard = std::uint64_t{1} << rank;
        for (const auto earlier : step.after) ranks_heard |= heard(rank, earlier);
        if (step.kind != Step::Kind::receive) return ranks_heard;
        const auto& theirs = schedules[step.peer].steps;
        const auto send = std::ranges::find_if(theirs, [&](const Step& other) {
          return other.kind == Step::Kind::send && other.peer == rank && other.tag == step.tag;
        });
        return ranks_heard | heard(step.peer, send - theirs.begin());
      };
      for (int rank = 0; rank < ranks; ++rank) {
        CHECK(std::popcount(heard(rank, schedules[rank].steps.size() - 1)) == ranks);
      }
    }
  }
}

TEST_CASE("Messages and bytes match their closed forms") {
  constexpr std::size_t p = 16;
  constexpr std::size_t d = 4;
  constexpr std::size_t m = 64;
  struct Form {
    Collective collective;
    const char* name;
    std::size_t messages;
    std::size_t bytes;
    bool neighbors_only;
  };
  const std::vector<Form> forms{
      {barrier, "dissemination", p * d, 0, true},
      {barrier, "tree", 2 * (p - 1), 0, true},
      {broadcast, "sequential", p - 1, (p - 1) * m, false},
      {broadcast, "binomial", p - 1, (p - 1) * m, true},
      {broadcast, "neighbor-tree", p - 1, (p - 1) * m, true},
      {broadcast, "pipeline", p - 1, (p - 1) * m, true},
      {broadcast, "disjoint-trees", p - 1, (p - 1) * m, true},
      {broadcast, "scatter-allgather", p - 1 + p * d, d * m / 2 + (p - 1) * m, true},
      {reduce, "serial", p - 1, (p - 1) * m, false},
      {reduce, "binomial", p - 1, (p - 1) * m, true},
      {reduce, "neighbor-tree", p - 1, (p - 1) * m, true},
      {reduce, "pipeline", p - 1, (p - 1) * m, true},
      {reduce, "rabenseifner", p * d + p - 1, (p - 1) * m + d * m / 2, true},
      {allreduce, "reduce-broadcast", 2 * (p - 1), 2 * (p - 1) * m, true},
      {allreduce, "recursive-doubling", p * d, p * d * m, true},
      {allreduce, "ring", 2 * p * (p - 1), 2 * (p - 1) * m, true},
      {allreduce, "rabenseifner", 2 * p * d, 2 * (p - 1) * m, true},
      {allgather, "ring", p * (p - 1), p * (p - 1) * m, true},
      {allgather, "torus", p * d, p * (p - 1) * m, true},
      {allgather, "recursive-doubling", p * d, p * (p - 1) * m, true},
      {allgather, "recursive-doubling-reversed", p * d, p * (p - 1) * m, true},
      {allgather, "bruck", p * d, p * (p - 1) * m, false},
      {reduce_scatter, "ring", p * (p - 1), p * (p - 1) * m, true},
      {reduce_scatter, "recursive-halving", p * d, p * (p - 1) * m, true},
      {scatter, "sequential", p - 1, (p - 1) * m, false},
      {scatter, "binomial", p - 1, d * p * m / 2, true},
      {gather, "sequential", p - 1, (p - 1) * m, false},
      {gather, "binomial", p - 1, d * p * m / 2, true},
      {alltoall, "pairwise", p * (p - 1), p * (p - 1) * m, false},
      {alltoall, "dimension-exchange", p * d, p * d * p * m / 2, true},
      {alltoall, "ring", p * (p - 1), p * (p - 1) * p * m / 2, true},
      {alltoall, "bruck", p * d, p * d * p * m / 2, false},
      {scan, "chain", p - 1, (p - 1) * m, false},
      {scan, "recursive-doubling", p * d - (p - 1), (p * d - (p - 1)) * m, false},
      {shift, "direct", p, p * m, false},
  };
  // A start-up so dear that nothing is cut into segments.
  const Group group = whole("hypercube:4", {.startup = 10000});
  for (const Form& form : forms) {
    const Call call{.collective = form.collective, .count = m, .root = 5};
    const Algorithm& algorithm = find_algorithm(form.collective, form.name);
    INFO(describe(algorithm, group, call));
    const Sent totals = totals_of(algorithm, group, call);
    CHECK(totals.messages == form.messages);
    CHECK(totals.bytes == form.bytes);
    CHECK((totals.link_bytes == totals.bytes) == form.neighbors_only);
  }

  const Sent by_rows = totals_of(find_algorithm(allgather, "torus"), whole("torus:5x5"),
                                 {.collective = allgather, .count = m});
  CHECK(by_rows.messages == 25 * 2 * (5 - 1));
  CHECK(by_rows.link_bytes == 25 * 24 * m);
}

TEST_CASE("Disjoint trees put no two trees on one link") {
  const Group group = whole("hypercube:4");
  const Call call{.collective = broadcast, .count = 1 << 16, .root = 9};
  for (int rank = 0; rank < group.size(); ++rank) {
    std::map<int, std::size_t> bytes_to;
    const auto schedule = find_algorithm(broadcast, "disjoint-trees").schedule(group, rank, call);
    for (const Step& step : schedule.steps) {
      if (step.kind == Step::Kind::send) bytes_to[step.peer] += step.source.bytes;
    }
    for (const auto& entry : bytes_to) CHECK(entry.second < call.count / 4 * 9 / 8);
  }
}

TEST_CASE("Schedules stay small at 4096 ranks and 1 GiB") {
  const Group group = whole("hypercube:12");
  for (const Algorithm* algorithm : built_in_algorithms()) {
    Call call{.collective = algorithm->collective, .count = 1, .root = 1234};
    const std::size_t blocks = std::max(call.input_bytes(call.root, group.size()),
                                        call.output_bytes(call.root, group.size()));
    call.count = kMaxCallBytes / std::max<std::size_t>(1, blocks);
    INFO(describe(*algorithm, group, call));
    const Schedule schedule = algorithm->schedule(group, call.root, call);
    CHECK(schedule.steps.size() <= std::size_t{16} * group.size());
    CHECK(schedule.scratch_bytes <= 3 * kMaxCallBytes);
  }
}
