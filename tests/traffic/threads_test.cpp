#include <fmt/core.h>

#include "support/catch.hpp"
#include "testbench/command_fixture.hpp"

namespace wormfold::testing {

TEST_CASE("threads change no result") {
  const auto* arguments =
      GENERATE("traffic --topology mesh:12x11 --load 0.2 --warmup 100 --cycles 300 --counters",
               "traffic --topology torus:9x14 --load 1 --warmup 0 --cycles 200 --link-latency 2",
               "traffic --topology mesh:2x1 --cycles 200",
               "collective allreduce --topology mesh:11x12 --count 300 --background 0.05",
               "collective allreduce --topology mesh:12x12 --count 100 --link-error-rate 0.01",
               "collective allgather --topology hypercube:6 --count 20 --algorithm bruck");
  const int threads = GENERATE(2, 3, 7);
  CAPTURE(arguments, threads);
  const auto run = [arguments](int count) {
    auto printed = run_command(fmt::format("{} --json --threads {}", arguments, count));
    REQUIRE(printed.status == 0);
    const auto setting = fmt::format("\"threads\": {}", count);
    return printed.out.erase(printed.out.find(setting), setting.size());
  };
  CHECK(run(threads) == run(1));
}

TEST_CASE("a count of threads out of range is bad input") {
  for (const auto* count : {"0", "33"}) {
    const auto printed = run_command(fmt::format("traffic --threads {}", count));
    CHECK(printed.status == 2);
    CHECK_THAT(printed.err, ContainsSubstring("1 to 32"));
  }
}

}  // namespace wormfold::testing
