#include "wormfold/simulation.hpp"

#include <numeric>
#include <stdexcept>
#include <thread>

#include "support/catch.hpp"

using namespace wormfold;

namespace {

void sum_ranks(Rank& rank) {
  std::vector<double> values(100, rank.id());
  rank.world().allreduce(std::span{values}, Op::sum);
  REQUIRE(values.back() == rank.size() * (rank.size() - 1) / 2.0);
}

}  // namespace

TEST_CASE("one program runs many simulations with the same result each time") {
  const auto topology = Topology::parse(GENERATE("mesh:3x5", "torus:4x4", "hypercube:3", "mesh:1"));
  Simulation first{{.topology = topology}};
  Simulation second{{.topology = topology}};
  const Report report = first.run(sum_ranks);
  for (int i = 0; i < 5; ++i) {
    CHECK(second.run(sum_ranks).cycles == report.cycles);
    CHECK(first.run(sum_ranks).link_flits == report.link_flits);
  }
}

TEST_CASE("idle time is skipped") {
  constexpr Cycles kAges = 1'000'000'000'000;
  Simulation simulation{{}};
  CHECK(simulation.run([](Rank& rank) { rank.compute(kAges); }).cycles == kAges);
}

TEST_CASE("a deadlock says which ranks wait in which call") {
  Simulation simulation{{}};
  const auto all_but_five = [](Rank& rank) {
    if (rank.id() != 5) rank.world().barrier();
  };
  CHECK_THROWS_AS(simulation.run(all_but_five), Deadlock);
  CHECK_THROWS_WITH(
      simulation.run(all_but_five),
      ContainsSubstring("ranks 0-4, 6-15: in barrier") && ContainsSubstring("rank 5: returned"));
}

TEST_CASE("the cycle limit ends a run in that cycle") {
  Simulation simulation{{}, {}, {.max_cycles = 500}};
  CHECK(simulation.run([](Rank& rank) { rank.compute(500); }).cycles == 500);
  CHECK_THROWS_AS(simulation.run([](Rank& rank) { rank.compute(501); }), CycleLimit);
  CHECK(simulation.so_far().cycles == 500);
}

TEST_CASE("a rank's exception ends the run and unwinds the other ranks") {
  const auto shared = std::make_shared<int>();
  Simulation simulation{{}};
  CHECK_THROWS_AS(simulation.run([&](Rank& rank) {
    const std::vector copies(3, shared);
    rank.compute(10);
    if (rank.id() == 7) throw std::out_of_range{"mine"};
    rank.world().barrier();
  }),
                  std::out_of_range);
  CHECK(shared.use_count() == 1);
}

TEST_CASE("ranks may block inside exception handlers") {
  Simulation{{}}.run([](Rank& rank) {
    try {
      throw std::runtime_error{std::to_string(rank.id())};
    } catch (const std::exception&) {
      rank.compute(1 + rank.id());
      CHECK_THROWS_WITH(std::rethrow_exception(std::current_exception()),
                        std::to_string(rank.id()));
    }
  });
}

TEST_CASE("aligned ranks leave in the cycle of the last one") {
  Simulation simulation{{}};
  simulation.run([&](Rank& rank) {
    rank.compute(10 * rank.id());
    simulation.align();
    CHECK(rank.now() == 150);
  });
  CHECK_THROWS_AS(simulation.align(), BadInput);
}

namespace {

/// Every node sends to the opposite one in every cycle. Logs each call, and its thread.
class LoggedTraffic final : public TrafficSource {
 public:
  explicit LoggedTraffic(std::size_t nodes) : nodes_{nodes} {}

  Cycles create(Cycles now, std::vector<NodeId>& sources) override {
    for (std::size_t n = 0; n < nodes_; ++n) sources.push_back(node_at(n));
    return now < 100 ? now + 1 : kNever;
  }
  std::optional<Packet> take(NodeId source, Cycles now) override {
    log.emplace_back(now, index(source), std::nullopt, std::this_thread::get_id());
    if (now >= 100) return std::nullopt;
    return Packet{node_at(nodes_ - 1 - index(source)), 0, payload_};
  }
  void receive(NodeId node, const hw::Placement& placement, std::span<const std::byte> /*flit*/,
               Cycles now) override {
    log.emplace_back(now, index(node), placement.pack(), std::this_thread::get_id());
  }

  std::vector<std::tuple<Cycles, std::size_t, std::optional<std::uint64_t>, std::thread::id>> log;

 private:
  std::size_t nodes_;
  std::array<std::byte, 16> payload_{};
};

}  // namespace

TEST_CASE("a traffic source gets the same calls, on the caller's thread, with any threads") {
  const auto calls_with = [](int threads) {
    const NetworkConfig config{.topology = Topology::mesh({12, 12}), .threads = threads};
    LoggedTraffic traffic{config.topology.size()};
    REQUIRE(run_traffic(config, traffic).ending == TrafficReport::Ending::drained);
    return traffic.log;
  };
  const auto alone = calls_with(1);
  REQUIRE(alone.size() > 1000);
  CHECK((calls_with(GENERATE(2, 3)) == alone));
}
