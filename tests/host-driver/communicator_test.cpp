#include "run.hpp"
#include "wormfold/cluster.hpp"

using namespace wormfold;
using namespace wormfold::test;

TEST_CASE("split orders each color by key and then by rank") {
  run("mesh:3x2", [](Rank& rank) {
    const int id = rank.id();
    auto part = rank.world().split(id == 5 ? -1 : id % 2, id == 0 ? 9 : 0);
    CHECK(part.has_value() == (id != 5));
    if (!part) return;
    CHECK(part->members() == (id % 2 == 0 ? std::vector{2, 4, 0} : std::vector{1, 3}));
    CHECK(part->members()[part->rank()] == id);
    Numbers own{id};
    Numbers all(part->size());
    part->allgather(own, all);
    CHECK(all == Numbers(part->members().begin(), part->members().end()));
  });
}

TEST_CASE("a scattered group in any order offloads through routers outside it") {
  Simulation simulation{{.topology = Topology::mesh({4, 4})},
                        {.algorithm = "offload"},
                        {.nodes = {node_at(15), node_at(0), node_at(6), node_at(12)}}};
  simulation.run([](Rank& rank) {
    if (rank.id() == 2) return;
    auto group = rank.world().create({3, 0, 1});
    CHECK(group.nodes() == std::vector{node_at(12), node_at(15), node_at(0)});
    Numbers data{rank.id() + 1};
    group.scan(data, Op::sum);
    CHECK(data[0] == Numbers{4, 5, 7}[group.rank()]);
    group.free();
  });
}

TEST_CASE("communicators keep their messages apart and name ranks their own way") {
  run("mesh:2", [](Rank& rank) {
    auto reversed = rank.world().create({1, 0});
    Numbers first{1};
    Numbers second{2};
    if (rank.id() == 0) {
      rank.world().send(first, 1);
      reversed.send(second, 0);
      return;
    }
    CHECK(reversed.receive(first, kAnySource, kAnyTag).source == 1);
    CHECK(rank.world().receive(second, kAnySource, kAnyTag).source == 0);
    CHECK(first == Numbers{2});
    CHECK(second == Numbers{1});
  });
}

TEST_CASE("channels are back for every member as soon as free returns") {
  Simulation simulation{{.topology = Topology::mesh({3, 2})}, {.algorithm = "offload"}};
  simulation.run([](Rank& rank) {
    for (int round = 0; round < 12; ++round) {
      auto group = rank.world().dup();
      Numbers data{round};
      group.scan(data, Op::sum);
      CHECK(data == Numbers{round * (rank.id() + 1)});
      group.free();
    }
  });
}

TEST_CASE("a communicator of one rank does every reduction") {
  const auto program = [](Rank& rank) {
    auto self = rank.world().create({rank.id()});
    Numbers data{7};
    self.barrier();
    self.allreduce(data, Op::sum);
    self.scan(data, Op::sum);
    self.exscan(data, Op::sum);
    self.reduce(data, Op::sum, 0);
    CHECK(data == Numbers{7});
    self.free();
  };
  run("mesh:2", program, {.algorithm = GENERATE("auto", "offload")});
}

TEST_CASE("impossible communicators and freed ones are refused") {
  run("mesh:2", [](Rank& rank) {
    auto& world = rank.world();
    const auto creating = [&](const std::vector<int>& ranks) {
      return failure_of<BadInput>([&] { std::ignore = world.create(ranks); });
    };
    CHECK_THAT(creating({0, 1, 2}), ContainsSubstring("rank 2 is outside"));
    CHECK_THAT(creating({0, 1, 1}), ContainsSubstring("rank 1 is listed twice"));
    CHECK_THAT(creating({1 - rank.id()}), ContainsSubstring("only the members"));
    CHECK_THROWS_AS(world.free(), BadInput);
    auto group = world.dup();
    group.free();
    CHECK_THAT(failure_of<BadInput>([&] { group.barrier(); }), ContainsSubstring("freed"));
  });
}

TEST_CASE("a cluster refuses bad nodes and options before anything runs") {
  const NetworkConfig network{.topology = Topology::mesh({2, 2})};
  CHECK_NOTHROW(Cluster::validate(network, {}, {node_at(3), node_at(0)}));
  CHECK_THROWS_AS(Cluster::validate(network, {}, {node_at(1), node_at(1)}), BadInput);
  CHECK_THROWS_AS(Cluster::validate(network, {}, {node_at(4)}), BadInput);
  CHECK_THROWS_AS(Cluster::validate(network, {.bytes_to_push = 1U << 30}, {}), BadInput);
  CHECK_THAT(failure_of<BadInput>([&] { Cluster::validate(network, {.algorithm = "x"}, {}); }),
             ContainsSubstring("unknown algorithm 'x'; choose one of: auto, offload"));
}

TEST_CASE("a communicator still works after a free that the others did not call") {
  const std::string algorithm = GENERATE("offload", "push-pull");
  const int late = GENERATE(0, 1);
  const auto program = [&](Rank& rank) {
    auto copy = rank.world().dup();
    Numbers data{rank.id() + 5};
    copy.broadcast(data, 1, {algorithm});
    rank.compute(rank.id() == late ? 1000 : 0);
    CHECK_THROWS_AS(rank.id() == 0 ? copy.free() : void(copy.barrier()), Disagreement);
    copy.allreduce(data, Op::sum);
    CHECK(data == Numbers{12});
    copy.free();
  };
  run("mesh:2", program);
}
