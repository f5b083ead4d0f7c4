// Members that disagree in software get an error, and leave nobody waiting and no message behind.
#include "run.hpp"
#include "support/algorithm_cases.hpp"

using namespace wormfold;
using namespace wormfold::test;

namespace {

/// Whether the call ended in a Disagreement.
bool disagrees(Rank& rank, const Call& call) {
  const std::vector<std::byte> input(call.input_bytes(rank.id(), rank.size()));
  std::vector<std::byte> output(call.output_bytes(rank.id(), rank.size()));
  try {
    rank.world().run(call, input, output);
  } catch (const Disagreement&) {
    return true;
  }
  return false;
}

/// Each rank's call of a random collective, often with counts of its own.
std::vector<Call> agreeing_calls(int ranks, std::mt19937& random) {
  using enum Collective;
  const auto& all = hw::names<Collective>;
  const Collective collective = random() % 2 == 0
                                    ? all.at(random() % all.size()).first
                                    : std::array{scatter, gather, alltoall}.at(random() % 3);
  const Call call{.collective = collective,
                  .count = std::array<std::size_t, 3>{1, 2, 200}.at(random() % 3),
                  .root = static_cast<int>(random() % ranks)};
  return random() % 4 == 0 ? std::vector(ranks, call)
                           : testing::with_random_counts(call, ranks, random);
}

/// Changes one rank's call so that it no longer fits.
void spoil(Call& call, int rank, int ranks, std::mt19937& random) {
  const auto change = [&](std::size_t& count) {
    count = count > 0 && random() % 2 == 0 ? 0 : count + 1 + random() % 200;
  };
  const auto way = random() % 4;
  if (way == 0 || call.collective == Collective::barrier) {
    call = {call.collective == Collective::barrier ? Collective::allreduce : Collective::barrier};
  } else if (way == 1 && call.has_root()) {
    call.root = (call.root + 1) % ranks;
  } else if (call.counts.empty()) {
    change(call.count);
  } else if (call.has_root()) {
    change(call.counts[rank == call.root ? (rank + 1) % ranks : rank]);
  } else {
    const bool receiving = !call.receive_counts.empty() && way == 2;
    change((receiving ? call.receive_counts : call.counts)[random() % ranks]);
  }
}

}  // namespace

TEST_CASE("any disagreement in software is an error and the next call works") {
  constexpr int kRanks = 5;
  constexpr int kCalls = 300;
  std::mt19937 random{5};
  std::vector<std::vector<Call>> calls;
  for (int i = 0; i < kCalls; ++i) {
    const int odd = static_cast<int>(random() % kRanks);
    spoil(calls.emplace_back(agreeing_calls(kRanks, random))[odd], odd, kRanks, random);
  }
  const auto program = [&](Rank& rank) {
    for (int i = 0; i < kCalls; ++i) {
      rank.compute(random() % 2000);
      Numbers errors{disagrees(rank, calls[i][rank.id()]) ? 1 : 0};
      rank.world().allreduce(errors, Op::sum);
      if (rank.id() != 0) continue;
      CAPTURE(i);
      CHECK(errors.front() > 0);
    }
  };
  run("mesh:5", program,
      {.algorithm = "software", .bytes_to_push = 64, .check = GENERATE(true, false)});
}

TEST_CASE("a block whose ends count differently is named") {
  const std::size_t sent = GENERATE(0, 1, 3000);
  const auto program = [&](Rank& rank) {
    const Counts counts{{1, rank.id() == 0 ? 2 : sent}};
    Numbers own(counts.of_rank[rank.id()]);
    Numbers all(3);
    rank.compute(rank.id());
    rank.world().gather(own, all, 0, counts);
  };
  CHECK_THAT(failure_of<Disagreement>("mesh:2", program),
             ContainsSubstring("the length of a block in gather") &&
                 ContainsSubstring("rank 0 counts 2, but rank 1 counts " + std::to_string(sent)));
}
