#include "run.hpp"

using namespace wormfold;
using namespace wormfold::test;

TEST_CASE("wait-any gives requests in the order that they end") {
  run("mesh:4", [](Rank& rank) {
    Numbers data(3);
    if (rank.id() != 0) {
      rank.compute(rank.id() == 1 ? 3000 : 500 * rank.id());
      rank.world().send(std::span{data}.first(1), 0);
      return;
    }
    std::vector<Request> requests;
    requests.reserve(3);
    for (int i = 0; i < 3; ++i) {
      requests.push_back(rank.world().ireceive(std::span{data}.subspan(i, 1), i + 1));
    }
    std::vector<std::size_t> order;
    while (const auto next = wait_any(requests)) order.push_back(*next);
    CHECK(order == std::vector<std::size_t>{1, 2, 0});
  });
}

TEST_CASE("a loop of tests advances a collective on either path") {
  const std::string algorithm = GENERATE("offload", "ring");
  run("mesh:2x2", [&](Rank& rank) {
    Numbers data(16, rank.id());
    Request request = rank.world().nonblocking().allreduce(data, Op::sum, {algorithm});
    while (!request.test()) {
    }
    CHECK_FALSE(request.active());
    CHECK(request.path().algorithm == algorithm);
    CHECK(data == Numbers(16, 6));
  });
}

TEST_CASE("an offloaded collective goes on while the host computes") {
  run("mesh:2x2", [](Rank& rank) {
    Numbers data(1024, 1);
    Request request = rank.world().nonblocking().allreduce(data, Op::sum, {"offload"});
    rank.compute(2000);
    const Cycles computed = rank.now();
    request.wait();
    CHECK(rank.now() == computed);
    CHECK(data == Numbers(1024, 4));
  });
}

TEST_CASE("a forgotten request is reported") {
  Numbers data(1);
  Request kept;
  const bool keep = GENERATE(false, true);
  const auto report = failure_of<BadInput>("mesh:2", [&](Rank& rank) {
    if (rank.id() == 1) return;
    kept = rank.world().ireceive(data, 1, 4);
    if (keep) return;
    kept = {};
    rank.compute(1);
    FAIL_CHECK("time passed with a dropped request");
  });
  CHECK_THAT(report, ContainsSubstring("receive of up to 8 bytes from rank 1 with tag 4"));
  CHECK_THAT(report, ContainsSubstring("forgotten"));
  if (keep) CHECK_THROWS_AS(kept.wait(), BadInput);
}

TEST_CASE("calls of every kind may be outstanding together on one communicator") {
  const auto program = [](Rank& rank) {
    auto calls = rank.world().nonblocking();
    const int id = rank.id();
    Numbers scanned{id + 1};
    std::vector<double> exact{id == 0 ? 1e16 : id == 5 ? -1e16 : 1};
    Numbers summed(300, id);
    Numbers shifted{id};
    Numbers told{id};
    std::vector<Request> requests;
    // Ranks get to later calls at different stages of the earlier ones.
    const auto add = [&](Request request) {
      requests.push_back(std::move(request));
      rank.compute(id * id * 20);
    };
    add(calls.scan(scanned, Op::sum));
    add(calls.allreduce(exact, Op::sum, {.reproducible = true}));
    add(calls.allreduce(summed, Op::sum));
    add(calls.shift(shifted, 1));
    add(calls.broadcast(told, 4));
    while (!requests.empty()) {
      requests.back().wait();
      requests.pop_back();
    }
    CHECK(scanned == Numbers{(id + 1) * (id + 2) / 2});
    CHECK(exact[0] == 4);
    CHECK(summed == Numbers(300, 15));
    CHECK(shifted == Numbers{(id + 5) % 6});
    CHECK(told == Numbers{4});
  };
  run("mesh:3x2", program, {.algorithm = GENERATE("prefer-offload", "software")});
}

TEST_CASE("communicators may be first used in different orders on different nodes") {
  const auto program = [](Rank& rank) {
    std::vector groups{rank.world().dup(), rank.world().dup(), rank.world().dup()};
    std::vector<Numbers> data{Numbers(400, 1), Numbers(400, 2), Numbers(400, 3)};
    std::vector<Request> requests;
    for (int i = 0; i < 3; ++i) {
      const int which = (i + rank.id()) % 3;
      auto calls = groups[which].nonblocking();
      requests.push_back(which == 0 ? calls.scan(data[0], Op::sum)
                                    : calls.allreduce(data[which], Op::sum));
    }
    wait_all(requests);
    CHECK(data == std::vector{Numbers(400, rank.id() + 1), Numbers(400, 12), Numbers(400, 18)});
  };
  run("mesh:3x2", program, {.algorithm = GENERATE("offload", "software")});
}
