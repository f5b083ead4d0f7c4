#include "run.hpp"
#include "wormfold/algorithms.hpp"

using namespace wormfold;
using namespace wormfold::test;

namespace {

Cycles allreduce_cycles(std::string_view topology, std::size_t count, const DriverConfig& driver) {
  const auto program = [&](Rank& rank) {
    Numbers data(count, rank.id());
    rank.world().allreduce(data, Op::sum);
  };
  return run(topology, program, driver).cycles;
}

}  // namespace

TEST_CASE("the typed collectives give their textbook results") {
  const auto program = [](Rank& rank) {
    auto& world = rank.world();
    const std::int64_t id = rank.id();
    const Numbers in{id, 10 * id};
    const auto blocks = numbers(3, 10 * id);
    Numbers out(2, -1);
    Numbers one(1);
    Numbers all(6);
    Numbers three(3);

    world.barrier();
    world.exscan(in, out, Op::sum);
    CHECK(out == std::vector<Numbers>{{-1, -1}, {0, 0}, {1, 10}}[id]);
    world.scan(in, out, Op::sum);
    CHECK(out == std::vector<Numbers>{{0, 0}, {1, 10}, {3, 30}}[id]);
    world.broadcast(out, 1);
    CHECK(out == Numbers{1, 10});
    world.reduce(in, out, Op::max, 2);
    CHECK(out == (id == 2 ? Numbers{2, 20} : Numbers{1, 10}));
    world.allreduce(in, out, Op::sum);
    CHECK(out == Numbers{3, 30});
    world.shift(in, out, -1);
    CHECK(out[0] == (id + 1) % 3);
    world.scatter(blocks, one, 2);
    CHECK(one == Numbers{20 + id});
    world.gather(in, all, 1);
    CHECK(all == (id == 1 ? Numbers{0, 0, 1, 10, 2, 20} : Numbers(6)));
    world.allgather(in, all);
    CHECK(all == Numbers{0, 0, 1, 10, 2, 20});
    world.reduce_scatter(blocks, one, Op::sum);
    CHECK(one == Numbers{30 + 3 * id});
    world.alltoall(blocks, three);
    CHECK(three == Numbers{id, 10 + id, 20 + id});
  };
  run("mesh:3", program, {.algorithm = GENERATE("auto", "prefer-offload", "software")});
}

TEST_CASE("blocks may differ in length and lie inside the other buffer") {
  const auto program = [](Rank& rank) {
    const Counts counts{{301, 0, 5, 90}};
    const std::size_t offset = std::vector{0, 301, 301, 306}[rank.id()];
    const std::size_t count = counts.of_rank[rank.id()];
    std::vector<std::int16_t> all(396, -1);
    const auto own = std::span{all}.subspan(offset, count);
    std::iota(own.begin(), own.end(), offset);
    rank.world().allgather(own, all, counts);
    CHECK(Numbers(all.begin(), all.end()) == numbers(396, 0));

    const auto front = std::span{all}.first(count);
    rank.world().reduce_scatter(all, front, Op::max, counts);
    CHECK(Numbers(front.begin(), front.end()) == numbers(count, offset));
  };
  // Slow links, so that the offloaded calls are striped.
  Simulation{{.topology = Topology::hypercube(2), .link_cycles_per_flit = GENERATE(1, 4)},
             {.algorithm = GENERATE("offload", "software")}}
      .run(program);
}

TEST_CASE("structures travel as bytes and a user's operator keeps rank order") {
  struct Digits {
    int value;
    int scale;
  };
  const auto append = user_operator<Digits>(
      [](Digits a, Digits b) {
        return Digits{a.value * b.scale + b.value, a.scale * b.scale};
      },
      false);
  run("mesh:5", [&](Rank& rank) {
    std::array digits{Digits{rank.id() + 1, 10}};
    const Path path = rank.world().reduce(digits, append, 3);
    CHECK_THAT(path.reason, ContainsSubstring("user's operator"));
    rank.world().broadcast(digits, 3);
    CHECK(digits[0].value == 12345);
    CHECK_THROWS_AS(rank.world().allreduce(digits, Op::sum), BadInput);

    std::array best{Located<float>{rank.id() % 2 == 1 ? 2.F : 1.F, rank.id()}};
    rank.world().allreduce(best, Op::maxloc);
    CHECK(best[0] == Located<float>{2, 1});
  });
}

TEST_CASE("every call says which path it took and why") {
  Simulation simulation{
      {.topology = Topology::mesh({2, 2}), .floating_point = false, .multipliers = false}};
  simulation.run([](Rank& rank) {
    auto& world = rank.world();
    Numbers data{1};
    std::vector<double> real{1};
    const auto expect = [](const Path& path, bool offloaded, const std::string& reason) {
      CHECK(path.offloaded == offloaded);
      CHECK((path.algorithm == "offload") == offloaded);
      CHECK_THAT(path.reason, ContainsSubstring(reason));
    };
    expect(world.allreduce(data, Op::sum), true, "cost model");
    expect(world.allreduce(data, Op::sum, {"software"}), false, "software was asked for");
    expect(world.allreduce(data, Op::sum, {"ring"}), false, "by name");
    expect(world.allreduce(real, Op::sum), false, "without floating point");
    expect(world.allreduce(real, Op::sum, {.reproducible = true}), true, "cost model");
    expect(world.shift(data, 1, {"prefer-offload"}), false, "no shift operation");
    CHECK_THAT(failure_of<BadInput>([&] { world.allreduce(real, Op::sum, {"offload"}); }),
               ContainsSubstring("cannot be offloaded: the routers were built without floating"));
    CHECK_THROWS_AS(world.allreduce(data, Op::sum, {"bruck"}), BadInput);
    expect(world.allreduce(data, Op::prod), false, "without multipliers");
  });
}

TEST_CASE("a group falls back while channels are short and offloads once one is freed") {
  run("mesh:2", [](Rank& rank) {
    std::vector<Communicator> holders;
    for (int i = 0; i < NetworkConfig{}.channels; ++i) {
      holders.push_back(rank.world().dup());
      CHECK(holders.back().barrier({"offload"}).offloaded);
    }
    const Path crowded = rank.world().barrier({"prefer-offload"});
    CHECK_FALSE(crowded.offloaded);
    CHECK_THAT(crowded.reason, ContainsSubstring("channel"));
    CHECK_THROWS_AS(rank.world().barrier({"offload"}), BadInput);
    holders[3].free();
    CHECK(rank.world().barrier({"prefer-offload"}).offloaded);
  });
}

TEST_CASE("a prepared call pays for no set-up") {
  const auto collective = GENERATE(Collective::allreduce, Collective::scan);
  Simulation simulation{{.topology = Topology::mesh({3, 3})},
                        {.algorithm = "offload"},
                        {.nodes = {node_at(0), node_at(8), node_at(2)}}};
  simulation.run([&](Rank& rank) {
    const Call call{.collective = collective, .type = DataType::i64, .count = 1};
    CHECK(rank.world().prepare(call).offloaded);
    std::array<Cycles, 2> took{};
    for (auto& cycles : took) {
      Numbers data{1};
      simulation.align();
      const Cycles start = rank.now();
      rank.world().run(call, bytes_of(data), writable_bytes_of(data));
      cycles = rank.now() - start;
    }
    CHECK(took[0] == took[1]);
  });
}

TEST_CASE("hosts pay a start-up for each message or offloaded call and pay to combine") {
  const auto extra = [](const std::string& algorithm, HostCosts costs) {
    return allreduce_cycles("mesh:2", 10, {.costs = costs, .algorithm = algorithm}) -
           allreduce_cycles("mesh:2", 10, {.costs = {100, 1}, .algorithm = algorithm});
  };
  CHECK(extra("offload", {600, 1}) == 500);
  CHECK(extra("offload", {100, 31}) == 0);
  CHECK(extra("recursive-doubling", {600, 1}) == 500);
  CHECK(extra("recursive-doubling", {100, 31}) == 300);
}

TEST_CASE("the checker catches a wrong algorithm even at a rank that ends early") {
  static const Algorithm& wrong = register_algorithm(
      {.name = "selfish", .collective = Collective::allreduce, .build = [](ScheduleBuilder& s) {
         s.copy(s.input(), s.output());
       }});
  const auto program = [](Rank& rank) {
    // Only rank 0's answer is wrong, and it returns before rank 1 calls.
    Numbers data{0, rank.id() == 0 ? 0 : 42};
    rank.compute(1000 * rank.id());
    rank.world().allreduce(data, Op::sum, {wrong.name});
  };
  const auto report = failure_of<Mismatch>("mesh:2", program);
  CHECK_THAT(report, ContainsSubstring("allreduce of 2 i64 on communicator 0 (selfish)"));
  CHECK_THAT(report, ContainsSubstring("rank 0") && ContainsSubstring("element 1") &&
                         ContainsSubstring("42"));
  CHECK_NOTHROW(run("mesh:2", program, {.check = false}));
}

TEST_CASE("members that disagree all get an error on any path and can go on") {
  const DriverConfig driver{.algorithm = GENERATE("offload", "software"), .check = false};
  const Cycles odd_one_waits = GENERATE(0, 2000);
  const auto program = [&](Rank& rank) {
    auto& world = rank.world();
    const bool odd = rank.id() == 2;
    const auto expect = [&](const std::string& field, const std::function<void()>& odd_call) {
      rank.compute(odd ? odd_one_waits : 1000);
      Numbers data(600, 1);
      const std::function<void()> usual_call = [&] { world.allreduce(data, Op::sum); };
      CHECK_THAT(failure_of<Disagreement>(odd ? odd_call : usual_call),
                 ContainsSubstring("disagree on the " + field));
      Numbers one{1};
      world.allreduce(one, Op::sum);
      CHECK(one == Numbers{4});
    };
    Numbers same(600);
    std::vector<double> real(600);
    expect("operation", [&] { world.barrier(); });
    expect("operation's operator", [&] { world.allreduce(same, Op::max); });
    expect("type", [&] { world.allreduce(real, Op::sum); });
    expect("length", [&] { world.allreduce(std::span{same}.first(1), Op::sum); });
    expect("algorithm", [&] { world.allreduce(same, Op::sum, {"ring"}); });
  };
  run("mesh:2x2", program, driver);
}

TEST_CASE("a member that never calls is named") {
  const auto root_alone = [](Rank& rank) {
    Numbers data{1};
    if (rank.id() == 0) rank.world().broadcast(data, 0);
  };
  CHECK_THAT(failure_of<Disagreement>("mesh:2", root_alone, {.algorithm = "software"}),
             ContainsSubstring("rank 1 returned without calling it"));
  CHECK_THAT(failure_of<Deadlock>("mesh:2", root_alone, {.algorithm = "offload"}),
             ContainsSubstring("broadcast of 1 i64 with root 0 on communicator 0 (offloaded)"));
}

TEST_CASE("buffers of the wrong size are refused and empty ones work") {
  const auto program = [](Rank& rank) {
    auto& world = rank.world();
    Numbers none;
    Numbers one{1};
    Numbers three(3);
    CHECK_THAT(failure_of<BadInput>([&] { world.allgather(one, three); }),
               ContainsSubstring("needs an output of 16 bytes"));
    CHECK_THROWS_AS(world.alltoall(one, one), BadInput);
    CHECK_THROWS_AS(world.broadcast(one, 2), BadInput);
    world.allreduce(none, Op::sum);
    world.scan(none, Op::sum);
    world.broadcast(none, 1);
    world.allreduce(one, Op::sum);
    CHECK(one == Numbers{2});
  };
  run("mesh:2", program, {.algorithm = GENERATE("prefer-offload", "software")});
}

TEST_CASE("a repeated call builds its schedule once and a changed one anew") {
  static int built = 0;
  static const Algorithm& counted = register_algorithm(
      {.name = "counted", .collective = Collective::reduce, .build = [](ScheduleBuilder& s) {
         ++built;
         find_algorithm(Collective::reduce, "binomial").build(s);
       }});
  const auto program = [](Rank& rank) {
    for (int call = 0; call < 24; ++call) {
      const int root = call % 2;
      std::vector<double> data(call % 3 + 1, rank.id() + call);
      rank.world().reduce(data, Op::sum, root, {counted.name});
      if (rank.id() == root) CHECK(data.back() == 6 + 4 * call);
    }
  };
  run("mesh:4", program);
  CHECK(built == 4 * 2 * 3);
}

TEST_CASE("a kept schedule's steps may still refer to its call") {
  static const Algorithm& referring = register_algorithm(
      {.name = "referring", .collective = Collective::broadcast, .build = [](ScheduleBuilder& s) {
         if (s.rank() != 0) return s.receive(0, s.output());
         s.rearrange(s.input(), s.output(), [&call = s.call()](auto from, auto to) {
           std::copy_n(from.begin(), call.count * call.element_size(), to.begin());
         });
         s.send(1, s.output());
       }});
  run("mesh:2", [](Rank& rank) {
    for (int call = 0; call < 6; ++call) {
      Numbers data(call % 2 == 0 ? 40 : 3, rank.id() + call);
      rank.world().broadcast(data, 0, {referring.name});
      CHECK(data.back() == call);
    }
  });
}

TEST_CASE("a repeated call may change the counts that its first caller does not know") {
  const auto program = [](Rank& rank) {
    for (std::size_t last = 1; last < 4; ++last) {
      const Counts counts{{1, 1, rank.id() == 1 ? 0 : last}};
      const Numbers own(counts.of_rank[rank.id()], rank.id());
      Numbers all(2 + last);
      rank.world().barrier();
      rank.compute(rank.id() == 1 ? 0 : 1000);
      rank.world().gather(own, all, 0, counts);
      if (rank.id() == 0) CHECK(all.back() == 2);
    }
  };
  run("mesh:3", program);
}

TEST_CASE("an algorithm cannot take a name that means something else") {
  const std::string name = GENERATE("auto", "prefer-offload", "push-pull");
  CHECK_THROWS_WITH(
      register_algorithm(
          {.name = name, .collective = Collective::broadcast, .build = [](ScheduleBuilder&) {}}),
      ContainsSubstring("is taken"));
}
