// Faults that other collective libraries and networks have had. The driver's checker is on, so a
// run that ends has matched the reference at every rank.
#include <bit>
#include <cmath>
#include <limits>
#include <set>

#include "offload/rig.hpp"
#include "wormfold/random_data.hpp"

using namespace wormfold;
using enum Collective;

namespace {

void run_on_random_data(Communicator& group, const Call& call, std::uint64_t seed = 1) {
  std::vector<std::byte> output(call.output_bytes(group.rank(), group.size()));
  const auto input = random_input(call, group.rank(), group.size(), seed);
  REQUIRE(group.run(call, input, output).offloaded);
}

void run_every_collective(Rank& rank, DataType type, std::size_t count) {
  for (const Collective collective : kOffloadedCollectives) {
    run_on_random_data(rank.world(), {.collective = collective,
                                      .type = type,
                                      .count = count,
                                      .root = static_cast<int>(count) % rank.size()});
  }
}

}  // namespace

TEST_CASE("offload takes counts around the group's size and a flit and a queue") {
  Simulation{network_of("mesh:3x2"), offload_only()}.run([](Rank& rank) {
    for (const std::size_t count : {0, 1, 5, 6, 7, 8, 9, 127, 128, 129, 511, 512, 513}) {
      run_every_collective(rank, DataType::i8, count);
    }
  });
}

TEST_CASE("offload is right at 1 to 17 and 28 ranks") {
  RunOptions options;
  const int ranks = GENERATE(range(1, 18), 28);
  for (int rank = 0; rank < ranks; ++rank) options.nodes.push_back(node_at(rank * 7 % 30));
  Simulation{network_of("mesh:6x5"), offload_only(), options}.run(
      [](Rank& rank) { run_every_collective(rank, DataType::f32, 3); });
}

TEST_CASE("offload is right on sides of 1 and 2 and 3 nodes with stalling hosts") {
  const auto topology =
      GENERATE("mesh:1x1", "mesh:1x3", "torus:2x1", "torus:2x2", "torus:3x2", "hypercube:1");
  Simulation{network_of(topology), offload_only(), {.stall_rate = 0.5}}.run(
      [](Rank& rank) { run_every_collective(rank, DataType::f64, 70); });
}

TEST_CASE("offload is right for every type and operator") {
  Simulation{network_of("mesh:3x2"), offload_only()}.run([](Rank& rank) {
    for (const Collective collective : {allreduce, exscan}) {
      for (Call call : every_reduction(collective)) {
        call.count = 21;
        run_on_random_data(rank.world(), call);
      }
    }
  });
}

TEST_CASE("any offloaded collective may follow any other and leaves every credit behind") {
  NetworkConfig network = network_of("mesh:2x2");
  network.link_latency = network.channel_depth;
  Simulation simulation{network, offload_only()};
  simulation.run([&](Rank& rank) {
    // On links this long the credits set the rate, so a lost one would slow the streams down.
    const auto time_streams = [&] {
      simulation.align();
      const Cycles start = rank.now();
      run_every_collective(rank, DataType::f64, 100);
      return rank.now() - start;
    };
    time_streams();
    const Cycles before = time_streams();
    std::uint64_t calls = 0;
    while (calls <= 1U << hw::kKeyBits) {
      for (const Collective first : kOffloadedCollectives) {
        for (const Collective second : kOffloadedCollectives) {
          run_on_random_data(rank.world(), {first, DataType::f32, Op::sum, {}, 3}, ++calls);
          run_on_random_data(rank.world(), {second, DataType::i16, Op::max, {}, 5}, ++calls);
        }
      }
    }
    CHECK(time_streams() == before);
  });
}

TEST_CASE("an offloaded broadcast from any root ignores what the queues held before") {
  Simulation{network_of(GENERATE("torus:3x3", "hypercube:6")), offload_only()}.run([](Rank& rank) {
    run_on_random_data(rank.world(), {allreduce, DataType::u64, Op::bxor, {}, 20});
    for (int root = 0; root < rank.size(); ++root) {
      run_on_random_data(rank.world(), {.collective = broadcast, .count = 20, .root = root});
    }
  });
}

TEST_CASE("an offloaded count of 0 needs no buffers and the next call still matches") {
  Simulation{network_of("mesh:2x2"), offload_only()}.run([](Rank& rank) {
    for (const Collective collective : kOffloadedCollectives) {
      rank.world().run({collective}, {}, {});
      std::vector<int> data{rank.id()};
      rank.world().allreduce(data, Op::sum);
      CHECK(data[0] == 6);
    }
  });
}

TEMPLATE_TEST_CASE("offloaded sums wrap in every lane and no carry crosses lanes", "", std::uint8_t,
                   std::uint16_t, std::uint32_t, std::uint64_t) {
  Simulation{network_of("mesh:2x2"), offload_only()}.run([](Rank& rank) {
    std::vector<TestType> data(16, rank.id() == 0 ? 3 : std::numeric_limits<TestType>::max());
    rank.world().allreduce(data, Op::sum);
    CHECK(data == std::vector<TestType>(16, 0));
  });
}

TEST_CASE("offloaded floating point gives the same bits on every rank under any timing") {
  auto experiment = offloaded("mesh:4x3", {allreduce, DataType::f32, Op::sum, {}, 100});
  for (int rank = 0; rank < 12; ++rank)
    experiment.inputs.push_back(random_input(experiment.call, rank, 12, 1));
  std::set<std::vector<std::byte>> results;
  for (const Cycles skew : {0, 50, 2000}) {
    experiment.skew = skew;
    ++experiment.network.seed;
    const auto outputs = measure(experiment).outputs;
    results.insert(outputs.begin(), outputs.end());
    experiment.run.stall_rate += 0.3;
  }
  CHECK(results.size() == 1);
}

TEST_CASE("in offloaded min and max a NaN wins from any rank and -0 is below +0") {
  Simulation{network_of("mesh:3x2"), offload_only()}.run([](Rank& rank) {
    for (int odd = 0; odd < rank.size(); ++odd) {
      auto least =
          rank.id() == odd ? std::vector{std::nan(""), -0.0, 0.0} : std::vector{1.0, 0.0, -0.0};
      auto most = least;
      rank.world().allreduce(least, Op::min);
      rank.world().allreduce(most, Op::max);
      CHECK((std::isnan(least[0]) && std::signbit(least[1]) && std::signbit(least[2])));
      CHECK((std::isnan(most[0]) && !std::signbit(most[1]) && !std::signbit(most[2])));
    }
  });
}

TEST_CASE("reproducible sums have the same bits on any network and path and placement") {
  const std::vector<double> cancelling{1e16, 1, -1e16, 0, 1e-300, -1e300, 1e300, -1e-300};
  const Call call{allreduce, DataType::f64, Op::sum, {}, 40};
  std::set<std::vector<double>> results;
  int turn = 0;
  for (const char* topology : {"mesh:4x2", "torus:2x4", "hypercube:3"}) {
    for (const char* algorithm : {"offload", "ring", "recursive-doubling"}) {
      ++turn;
      Simulation{network_of(topology), {.algorithm = algorithm, .reproducible = true}}.run(
          [&](Rank& rank) {
            const int row = (rank.id() * 3 + turn) % 8;
            std::vector<double> data(call.count);
            std::ranges::copy(random_input(call, row, 8, 1), writable_bytes_of(data).begin());
            data.front() = cancelling[row];
            rank.world().allreduce(data, Op::sum);
            results.insert(data);
          });
    }
  }
  REQUIRE(results.size() == 1);
  CHECK(results.begin()->front() == 1);
}
