#include <algorithm>

#include "offload/rig.hpp"

using namespace wormfold;
using enum Collective;

namespace {

const CallOptions kPreferOffload{"prefer-offload"};

std::vector<Communicator> fill_channels(Communicator& parent) {
  std::vector<Communicator> groups;
  for (int i = 0; i < NetworkConfig{}.channels; ++i) {
    groups.push_back(parent.dup());
    CHECK(groups.back().barrier().offloaded);
  }
  return groups;
}

}  // namespace

TEST_CASE("when channels run out all members use software until one is freed") {
  Simulation{network_of("mesh:3x3"), offload_only()}.run([](Rank& rank) {
    auto groups = fill_channels(rank.world());
    Communicator extra = rank.world().dup();
    std::vector<int> data{rank.id()};
    const Path path = extra.allreduce(data, Op::sum, kPreferOffload);
    CHECK(!path.offloaded);
    CHECK_THAT(path.reason, ContainsSubstring("all 8 channels"));
    CHECK(data[0] == 36);
    CHECK_THROWS_WITH(extra.barrier(), ContainsSubstring("all 8 channels"));

    groups[3].free();
    CHECK(extra.barrier(kPreferOffload).offloaded);
    // A scan needs a second channel, for its chain.
    CHECK(!extra.scan(data, Op::sum, kPreferOffload).offloaded);
    groups[5].free();
    CHECK(extra.scan(data, Op::sum, kPreferOffload).offloaded);
  });
}

TEST_CASE("disjoint groups each have all the channels") {
  Simulation{network_of("mesh:4x4"), offload_only()}.run([](Rank& rank) {
    Communicator column = rank.world().split(rank.id() % 4).value();
    fill_channels(column);
  });
}

TEST_CASE("groups that are made and freed never use the channels up") {
  Simulation{network_of("torus:3x3"), offload_only(), {.stall_rate = 0.2}}.run([](Rank& rank) {
    for (int round = 0; round < 30; ++round) {
      const std::vector<int> members{(round + 4) % 9, round % 9, (round + 8) % 9};
      if (std::ranges::count(members, rank.id()) == 0) continue;
      Communicator group = rank.world().create(members);
      std::vector<int> data(40, 1);
      group.scan(data, Op::sum);
      CHECK(data.back() == group.rank() + 1);
      group.free();
    }
  });
}

TEST_CASE("overlapping groups may be called in a different order on each node") {
  Simulation{network_of("mesh:3x3"), offload_only()}.run([](Rank& rank) {
    auto groups = fill_channels(rank.world());
    // Each is longer than the queues on its way, and each group has three under way.
    std::vector data(3 * groups.size(), std::vector<std::int64_t>(200));
    std::vector<Request> requests;
    for (std::size_t i = 0; i < data.size(); ++i) {
      const std::size_t group = (i / 3 + rank.id()) % groups.size();
      auto& vector = data[3 * group + i % 3];
      vector.back() = 3 * group + i % 3;
      requests.push_back(groups[group].nonblocking().allreduce(vector, Op::sum));
    }
    wait_all(requests);
    for (std::size_t i = 0; i < data.size(); ++i) CHECK(data[i].back() == 9 * std::int64_t(i));
  });
}

TEST_CASE("members that disagree all get an error from the routers and can go on") {
  const Call usual{reduce, DataType::i32, Op::sum, {}, 300};
  const auto [odd, field] = GENERATE(table<Call, std::string>({
      {{barrier}, "operation"},
      {{scan, DataType::i32, Op::sum, {}, 300}, "operation"},
      {{reduce, DataType::i32, Op::max, {}, 300}, "operation"},
      {{.collective = reduce, .type = DataType::i32, .count = 300, .root = 3}, "root"},
      {{reduce, DataType::f32, Op::sum, {}, 300}, "type"},
      {{reduce, DataType::i32, Op::sum, {}, 0}, "length"},
      {{reduce, DataType::i32, Op::sum, {}, 900}, "length"},
  }));
  const int odd_rank = GENERATE(0, 5);
  NetworkConfig network = network_of("hypercube:3");
  network.link_cycles_per_flit = GENERATE(1, 2);
  Simulation{network, offload_only()}.run([&, &odd = odd, &field = field](Rank& rank) {
    const Call& call = rank.id() == odd_rank ? odd : usual;
    const std::vector input(call.input_bytes(rank.id(), 8), std::byte{1});
    const std::vector untouched(call.output_bytes(rank.id(), 8), std::byte{9});
    auto output = untouched;
    CHECK_THROWS_WITH(rank.world().run(call, input, output),
                      ContainsSubstring("flagged: " + field));
    CHECK(output == untouched);

    std::vector<int> data(300, rank.id());
    rank.world().allreduce(data, Op::sum);
    CHECK(data == std::vector(300, 28));
  });
}
