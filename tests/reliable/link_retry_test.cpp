#include "host-driver/run.hpp"
#include "offload/rig.hpp"

using namespace wormfold;

namespace {

constexpr double kOneInAThousand = 0.001;

CollectiveExperiment allreduce(std::string_view topology, std::size_t bytes) {
  return offloaded(
      topology, {.collective = Collective::allreduce, .type = DataType::f64, .count = bytes / 8});
}

/// The driver checks every message and every sum.
void messages_and_allreduces(Rank& rank, int rounds) {
  Communicator& world = rank.world();
  for (int round = 1; round <= rounds; ++round) {
    const int step = 1 + round % (rank.size() - 1);
    const auto out = test::numbers(600 + round, rank.id() * round);
    test::Numbers in(out.size());
    std::vector<double> reals(700, 1.0 / (rank.id() + round));
    std::vector<Request> requests;
    requests.push_back(world.ireceive(in, (rank.id() + rank.size() - step) % rank.size()));
    requests.push_back(world.isend(out, (rank.id() + step) % rank.size()));
    requests.push_back(world.nonblocking().allreduce(std::span{reals}, Op::sum));
    wait_all(requests);
  }
}

Report run_mixed(const NetworkConfig& network, int rounds) {
  return Simulation{network, offload_only()}.run(
      [rounds](Rank& rank) { messages_and_allreduces(rank, rounds); });
}

}  // namespace

TEST_CASE("a million flits of messages and allreduces survive one error in a thousand") {
  const Report report =
      run_mixed({.topology = Topology::mesh({4, 4}), .link_error_rate = kOneInAThousand}, 22);
  CHECK(report.link_flits > 1'000'000);
  CHECK(report.link_errors.damaged > report.link_flits / 1000);
  CHECK(report.link_errors.repeated > report.link_errors.damaged);
}

TEST_CASE("links survive errors in a third of their cycles, however slow they are") {
  const auto [latency, cycles_per_flit] = GENERATE(table<int, int>({{0, 1}, {9, 1}, {2, 4}}));
  const Report report = run_mixed({.topology = Topology::torus({3, 2}),
                                   .link_latency = latency,
                                   .link_cycles_per_flit = cycles_per_flit,
                                   .link_error_rate = 0.33},
                                  1);
  CHECK(report.link_errors.damaged > report.link_flits / 2);
}

TEST_CASE("one error in a thousand slows a 64 KiB allreduce by less than half") {
  auto experiment = allreduce("mesh:8x8", 64 << 10);
  const auto clean = measure(experiment);
  experiment.network.link_error_rate = kOneInAThousand;
  const auto noisy = measure(experiment);
  CHECK(noisy.link_errors.damaged > 1000);
  CHECK(2 * noisy.cycles <= 3 * clean.cycles);
  CHECK(noisy.outputs == clean.outputs);
  CHECK(noisy.link_flits == clean.link_flits);
}

TEST_CASE("without retry, the reference check catches the same errors") {
  auto experiment = allreduce("mesh:4x4", 16 << 10);
  experiment.run.make_fabric = [](NetworkConfig network) {
    network.link_error_rate = kOneInAThousand;
    network.link_retry = false;
    return load_fabric(network);
  };
  CHECK_THAT(test::failure_of<Mismatch>([&] { measure(experiment); }),
             ContainsSubstring("element"));
}

TEST_CASE("on clean wires, retry repeats nothing and is as fast as a cycle more of latency") {
  const auto [latency, cycles_per_flit] = GENERATE(table<int, int>({{0, 1}, {12, 1}, {1, 4}}));
  NetworkConfig network{.topology = Topology::mesh({3, 2}),
                        .link_latency = latency + 1,
                        .link_cycles_per_flit = cycles_per_flit};
  const Report slower = run_mixed(network, 2);
  network.link_latency = latency;
  network.link_retry = true;
  const Report guarded = run_mixed(network, 2);
  CHECK(guarded.link_errors.repeated == 0);
  CHECK(guarded.cycles == slower.cycles);
}

TEST_CASE("a link that stays dead is named") {
  NetworkConfig network{.topology = Topology::mesh({4, 4}),
                        .dead_link = {{node_at(6), node_at(5)}}};
  const auto send = [&](int from, int to) {
    Simulation{network}.run([=](Rank& rank) {
      test::Numbers data(10);
      if (rank.id() == from) rank.world().send(data, to);
      if (rank.id() == to) rank.world().receive(data, from);
    });
  };
  CHECK_NOTHROW(send(0, 15));
  CHECK_THAT(test::failure_of<Deadlock>([&] { send(4, 7); }),
             ContainsSubstring("the link from node 5 to node 6 is dead"));

  network = {.topology = Topology::mesh({2}), .link_error_rate = 1};
  CHECK_THAT(test::failure_of<Deadlock>([&] { send(1, 0); }),
             ContainsSubstring("the link from node 1 to node 0 is dead"));
}
