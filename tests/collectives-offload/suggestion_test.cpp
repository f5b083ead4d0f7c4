#include "wormfold/suggestion.hpp"

#include "support/catch.hpp"

namespace wormfold {

TEST_CASE("a misspelt name suggests the closest choice and a strange one suggests none") {
  const std::vector<std::string_view> choices{"reduce", "allreduce",  "reduce-scatter",
                                              "ring",   "--vc-depth", "hypercube"};
  const auto suggests = [&](std::string_view typed, const std::string& meant) {
    CHECK(did_you_mean(typed, choices) == "; did you mean '" + meant + "'?");
  };
  suggests("alreduce", "allreduce");
  suggests("All_Reduce", "allreduce");
  suggests("redcue", "reduce");
  suggests("rnig", "ring");
  suggests("-vcdepth", "--vc-depth");
  suggests("hyper", "hypercube");
  for (const auto* typed : {"", "r", "--", "wibble", "torus"}) {
    CHECK(did_you_mean(typed, choices).empty());
  }
}

}  // namespace wormfold
