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
