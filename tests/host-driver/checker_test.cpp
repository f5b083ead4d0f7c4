// The checker's verdicts, whatever programs do with their buffers and operators once they may.
#include <algorithm>
#include <memory>

#include "run.hpp"
#include "wormfold/algorithms.hpp"

using namespace wormfold;
using namespace wormfold::test;

TEST_CASE("a rank that ends early may reuse its input at once") {
  const auto program = [](Rank& rank) {
    Numbers own{rank.id() + 1};
    Numbers sum(1);
    rank.compute(rank.id() == 0 ? 5000 : 0);
    rank.world().reduce(own, sum, Op::sum, 0, {"binomial"});
    own[0] = -1;
    if (rank.id() == 0) CHECK(sum == Numbers{10});
    rank.world().barrier();
  };
  run("mesh:4", program);
}

TEST_CASE("the checker catches an input that changes during a nonblocking collective") {
  const auto program = [](Rank& rank) {
    Numbers own(500, 1);
    Numbers sum(500);
    Request request = rank.world().nonblocking().allreduce(own, sum, Op::sum, {"offload"});
    own.back() = 7;
    request.wait();
  };
  CHECK_THAT(failure_of<Mismatch>("mesh:2", program), ContainsSubstring("element 499"));
}

TEST_CASE("the checker catches an input that is overwritten during a blocking collective") {
  std::vector<Numbers> inputs(2, Numbers(500, 1));
  const auto program = [&](Rank& rank) {
    if (rank.id() == 1) {
      rank.compute(5000);
      inputs[0].back() = 7;
    }
    Numbers sum(500);
    rank.world().allreduce(inputs[rank.id()], sum, Op::sum, {"offload"});
  };
  CHECK_THAT(failure_of<Mismatch>("mesh:2", program),
             ContainsSubstring("element 499: expected 2, actual 8"));
}

TEST_CASE("a user's operator is not called after its own call has ended") {
  int late_calls = 0;
  const auto program = [&](Rank& rank) {
    const auto ended = std::make_shared<bool>();
    const auto add = user_operator<std::int64_t>([&late_calls, ended](auto a, auto b) {
      late_calls += *ended ? 1 : 0;
      return a + b;
    });
    Numbers data{rank.id() + 1};
    rank.compute(rank.id() == 0 ? 5000 : 0);
    rank.world().reduce(data, add, 0, {"binomial"});
    *ended = true;
    if (rank.id() == 0) CHECK(data == Numbers{10});
  };
  run("mesh:4", program);
  CHECK(late_calls == 0);
}

TEST_CASE("the checker catches a barrier that lets a rank through early") {
  static const Algorithm& leaky = register_algorithm(
      {.name = "pairwise-only", .collective = Collective::barrier, .build = [](ScheduleBuilder& s) {
         s.signal(s.rank() ^ 1);
         s.await(s.rank() ^ 1);
       }});
  const auto program = [](Rank& rank) {
    rank.compute(rank.id() == 3 ? 1000 : 0);
    rank.world().barrier({leaky.name});
  };
  CHECK_THAT(failure_of<Mismatch>("mesh:4", program),
             ContainsSubstring("left it while 1 of the 4 ranks had not called it"));
}
