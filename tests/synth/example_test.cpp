#include "Vexample.h"
#include "support/catch.hpp"

TEST_CASE("the example top adds up its four numbers") {
  VerilatedContext context;
  context.randReset(2);  // registers power up at random
  context.randSeed(GENERATE(1, 2, 3));
  Vexample example{&context};
  const auto tick = [&] {
    for (const int level : {0, 1}) {
      example.clk_i = level;
      example.eval();
    }
  };

  example.rst_i = 1;
  tick();
  example.rst_i = 0;
  for (int cycle = 0; cycle < 100 && example.done_o == 0; ++cycle) tick();

  REQUIRE(example.done_o == 1);
  for (int word = 0; word < 8; word += 2) {
    CHECK(example.sum_o[word] == 10);
    CHECK(example.sum_o[word + 1] == 0);
  }
}
