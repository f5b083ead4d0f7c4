// The driver compares every rank's bytes with the reference, and throws Mismatch if they differ.
#include <numeric>

#include "host-driver/run.hpp"
#include "offload/rig.hpp"

using namespace wormfold;

namespace {

constexpr std::size_t kKiB = 1024;
constexpr std::uint64_t kWindow = 16;

CollectiveExperiment broadcast(std::string_view topology, std::string algorithm,
                               std::size_t bytes) {
  return {.network = network_of(topology),
          .driver = {.algorithm = std::move(algorithm)},
          .call = {.collective = Collective::broadcast, .count = bytes}};
}

std::string any_multicast() {
  return GENERATE(as<std::string>{}, "simple-multicast", "push-pull");
}

/// Broadcasts numbers that name their root and round, and checks them without the reference.
void broadcast_numbers(Communicator& group, std::size_t count, int root, int round,
                       const CallOptions& options = {}) {
  const auto expected = test::numbers(count, 1'000'000 * round + 1'000 * root);
  auto data = group.rank() == root ? expected : test::Numbers(count);
  group.broadcast(data, root, options);
  if (data != expected) throw Mismatch{"wrong numbers"};
}

}  // namespace

TEST_CASE("both protocols deliver on 8, 64 and 256 nodes, with losses and late ranks") {
  const auto topology = GENERATE(as<std::string>{}, "hypercube:3", "torus:8x8", "mesh:16x16");
  auto experiment = broadcast(topology, any_multicast(), 2500);
  experiment.driver.datagram_bytes = 128;
  experiment.driver.bytes_to_push = 256;
  experiment.driver.drop_rate = GENERATE(0.02, 0.2);
  experiment.skew = GENERATE(0, 10'000'000);
  experiment.call.root = 5;
  CAPTURE(topology, experiment.driver.algorithm, experiment.driver.drop_rate, experiment.skew);

  const auto result = measure(experiment);
  CHECK(result.outputs == RankData(result.outputs.size(), result.outputs[5]));
  const BroadcastCounters& counted = result.protocol;
  CHECK(counted.repairs > 0);
  CHECK(counted.repairs == counted.dropped + counted.lost_datagrams + counted.duplicates);
}

TEST_CASE("a broadcast of any length is repaired, even if every datagram and report is lost") {
  const auto algorithm = any_multicast();
  const auto [bytes, packets] = GENERATE(table<std::size_t, std::uint64_t>(
      {{0, 1}, {1, 1}, {1024, 1}, {1025, 2}, {16 * kKiB, 16}, {16 * kKiB + 1, 17}}));
  auto experiment = broadcast("mesh:3x2", algorithm, bytes);
  CAPTURE(algorithm, bytes);
  const auto lossless = measure(experiment).protocol;
  CHECK(lossless.repairs + lossless.polls + lossless.dropped == 0);

  experiment.driver.drop_rate = 1;
  const auto counted = measure(experiment).protocol;
  CHECK(counted.lost_datagrams == 5 * packets);
  CHECK(counted.repairs == 5 * packets);
  CHECK((counted.lost_acknowledgements > 0) == (packets > kWindow / 2));
}

TEST_CASE("a datagram that comes after its repair is ignored") {
  BroadcastCounters counted;
  const auto program = [&](Rank& rank) {
    // Until rank 3 first calls, its router has no rules, and holds the datagram for rank 4.
    if (rank.id() == 3) rank.compute(10'000);
    for (int round = 0; round < 2; ++round) broadcast_numbers(rank.world(), 4, 0, round);
    if (rank.id() == 4) counted = rank.broadcast_counters();
  };
  test::run("mesh:5", program, {.algorithm = any_multicast()});
  CHECK(counted.duplicates == 1);
}

TEST_CASE("packet numbers wrap round, and go all the way round") {
  auto experiment = broadcast("mesh:2", "push-pull", 70'000);
  experiment.driver.datagram_bytes = 1;
  experiment.driver.costs.startup = 0;
  experiment.driver.drop_rate = 0.05;
  CHECK(measure(experiment).protocol.repairs > 3000);
}

TEST_CASE("an interface with no buffer drops and counts, and other traffic goes on") {
  constexpr int kLate = 4;  // the center of the mesh, and so the top of the tree
  constexpr Cycles kAbsence = 100'000;
  const auto [algorithm, held] =
      GENERATE(table<std::string, std::uint64_t>({{"simple-multicast", 0}, {"push-pull", 2}}));
  const Call call{.collective = Collective::broadcast, .count = 5 * kKiB};
  std::vector<BroadcastCounters> counted(9);
  std::vector<Cycles> exchanged(9);
  const auto program = [&](Rank& rank) {
    Communicator& world = rank.world();
    world.prepare(call);
    world.barrier({"software"});
    if (rank.id() == kLate) rank.compute(kAbsence);
    std::vector<std::byte> data(call.count, std::byte(rank.id()));
    Request request = world.start(call, data, data);
    if (rank.id() != kLate) {
      auto numbers = test::numbers(2000, rank.id());
      world.send_receive_replace(numbers, 8 - rank.id(), 8 - rank.id());
      if (rank.id() != 0) request.wait();
      exchanged[rank.id()] = rank.now();
    }
    request.wait();
    counted[rank.id()] = rank.broadcast_counters();
  };
  test::run("mesh:3x3", program, {.algorithm = algorithm});

  CHECK(std::ranges::max(exchanged) < kAbsence / 10);
  CHECK(counted[0].repairs == 5 - held);
  for (int rank = 0; rank < 9; ++rank) {
    CHECK(counted[rank].dropped == (rank == kLate ? 5 - held : 0));
  }
}

TEST_CASE("with late receivers and a long message, push-pull retransmits less") {
  const auto repairs = [seed = GENERATE(2, 3)](const char* algorithm) {
    auto experiment = broadcast("mesh:4x4", algorithm, 40 * kKiB);
    experiment.skew = 100'000;
    experiment.network.seed = seed;
    return measure(experiment).retransmissions();
  };
  CHECK(repairs("push-pull") < repairs("simple-multicast"));
}

TEST_CASE("without loss, both protocols beat sequential by 4 times on 64 nodes") {
  const std::size_t bytes = GENERATE(256, 40 * kKiB);
  const Cycles sequential = measure(broadcast("mesh:8x8", "sequential", bytes)).cycles;
  for (const char* algorithm : {"simple-multicast", "push-pull"}) {
    const auto result = measure(broadcast("mesh:8x8", algorithm, bytes));
    CHECK(4 * result.cycles <= sequential);
    CHECK(result.retransmissions() == 0);
  }
}

TEST_CASE("the root's buffers do not grow with the receivers, but the baseline's do") {
  constexpr std::size_t kDatagramBytes = 64;
  const auto [topology, receivers] =
      GENERATE(table<std::string, std::size_t>({{"mesh:4x2", 7}, {"mesh:16x16", 255}}));
  const auto peak = [topology = topology](const char* algorithm) {
    auto experiment = broadcast(topology, algorithm, 40 * kDatagramBytes);
    experiment.driver.datagram_bytes = kDatagramBytes;
    experiment.driver.drop_rate = 0.05;
    return measure(experiment).protocol.peak_buffer_bytes;
  };
  CHECK(peak("simple-multicast") == kWindow * kDatagramBytes);
  CHECK(peak("push-pull") == kWindow * kDatagramBytes);
  CHECK(peak("per-receiver") == receivers * kWindow * kDatagramBytes);
}

TEST_CASE("broadcasts from different roots follow each other with no barrier") {
  const auto program = [](Rank& rank) {
    for (int round = 0; round < 60; ++round) {
      if ((round + rank.id()) % 7 == 0) rank.compute(3000);
      const auto protocol = hw::names<BroadcastProtocol>[round / 4 % 3].second;
      broadcast_numbers(rank.world(), round * 37 % 200, round * 5 % rank.size(), round,
                        {std::string{protocol}});
    }
  };
  CHECK_NOTHROW(test::run("torus:4x3", program, {.datagram_bytes = 64, .drop_rate = 0.2}));
}

TEST_CASE("freeing a group gives its tree back, for datagrams or for offload") {
  const auto program = [](Rank& rank) {
    if (rank.id() % 3 != 0) return;  // so that trees pass through other routers
    for (int round = 0; round < 20; ++round) {
      Communicator group = rank.world().create({0, 3, 6, 9, 12, 15});
      if (round % 3 != 2) broadcast_numbers(group, 300, round % 6, round, {"push-pull"});
      if (round % 3 != 0) broadcast_numbers(group, 300, round % 6, round, {"offload"});
      group.free();
    }
  };
  CHECK_NOTHROW(test::run("mesh:4x4", program, {.drop_rate = 0.1}));
}

TEST_CASE("a protocol that finds no free channel is refused") {
  const auto program = [](Rank& rank) {
    for (int round = 0; round < 9; ++round) {
      Communicator group = rank.world().dup();
      broadcast_numbers(group, 1, 0, round);
    }
  };
  CHECK(test::failure_of<BadInput>("mesh:2", program, {.algorithm = "push-pull"}) ==
        "push-pull needs a tree of its own, but all 8 channels of node 0's fold engine are in use");
}

TEST_CASE("a receiver that never calls is named") {
  const auto algorithm =
      GENERATE(as<std::string>{}, "simple-multicast", "push-pull", "per-receiver");
  const int absent = GENERATE(5, 15);
  const bool prepared = GENERATE(false, true);
  const auto program = [&](Rank& rank) {
    if (prepared) rank.world().prepare({.collective = Collective::broadcast});
    if (rank.id() != absent) broadcast_numbers(rank.world(), 5000, 0, 0);
  };
  const auto report = test::failure_of<Deadlock>("mesh:4x4", program, {.algorithm = algorithm});
  CHECK_THAT(report, ContainsSubstring(algorithm + "), which its rank " + std::to_string(absent) +
                                       " has not called"));
}

TEST_CASE("after members disagree on a protocol's length, the group still works") {
  bool noticed = false;
  const auto program = [&](Rank& rank) {
    try {
      broadcast_numbers(rank.world(), rank.id() == 2 ? 10 : 400, 0, 0);
    } catch (const Disagreement&) {
      noticed |= rank.id() == 2;
    }
    broadcast_numbers(rank.world(), 400, 3, 1);
  };
  test::run("mesh:2x2", program, {.algorithm = any_multicast(), .drop_rate = 0.2});
  CHECK(noticed);
}
