// `wormfold compare`, `model` and `embed`, and --placement.
#include "command_fixture.hpp"
#include "support/catch.hpp"

namespace wormfold::testing {
namespace {

double real(const Printed& printed, const std::string& pointer) {
  return std::stod(printed.json(pointer));
}

TEST_CASE("compare prints what collective measures and the speed-up that follows") {
  const std::string where = " --topology mesh:3x2 --json";
  const auto compared =
      run_command("compare allreduce --sizes 8,512 --algorithms offload,Ring,binomial" + where);
  REQUIRE(compared.status == 0);
  const auto alone = run_command("collective allreduce --bytes 512 --algorithm ring" + where);
  CHECK(compared.json("/sizes/1/algorithms/1/algorithm") == "ring");
  CHECK(compared.number("/sizes/1/algorithms/1/cycles") == alone.number("/cycles"));
  CHECK(compared.number("/sizes/1/algorithms/1/link_flits") == alone.number("/link_flits"));
  CHECK(compared.number("/sizes/1/lower_bound_cycles") == alone.number("/lower_bound_cycles"));
  CHECK(compared.json("/sizes/0/best_software") == "reduce-broadcast");
  CHECK(real(compared, "/sizes/0/speed_up") == real(compared, "/sizes/0/algorithms/2/cycles") /
                                                   real(compared, "/sizes/0/algorithms/0/cycles"));
}

TEST_CASE("compare says why an algorithm was not run") {
  const auto printed = run_command("compare alltoall --topology mesh:3x2 --sizes 8 --prune 1.1");
  CHECK(printed.status == 0);
  CHECK_THAT(printed.out, ContainsSubstring("the routers have no alltoall"));
  CHECK_THAT(printed.out, ContainsSubstring("it needs a power of two of ranks, not 6"));
  CHECK_THAT(printed.out, ContainsSubstring("its estimate is over 1.1 times the lowest"));
}

TEST_CASE("compare keeps the sizes that it finished before a failure") {
  const std::string command = "compare allreduce --topology mesh:2x2 --json --sizes 8";
  const auto printed = run_command(command + ",64KiB --max-cycles 3000");
  CHECK(printed.status == 3);
  CHECK(printed.json("/verified") == "false");
  CHECK(printed.json("/sizes") == run_command(command).json("/sizes"));
}

TEST_CASE("model recovers the costs that it was given") {
  const auto printed = run_command(
      "model --topology mesh:3x2 --collectives barrier --host-startup 37 --host-combine 3 "
      "--link-cycles-per-flit 2 --json");
  REQUIRE(printed.status == 0);
  CHECK(real(printed, "/parameters/t_s") == 37);
  CHECK(std::abs(real(printed, "/parameters/t_h") - 2) < 0.1);
  CHECK(std::abs(real(printed, "/parameters/t_w") - 2.0 * 65 / 64) < 0.02);
  CHECK(std::abs(real(printed, "/parameters/t_c") - 3) < 0.02);
  CHECK(printed.json("/formulas/1/algorithm") == "dissemination");
}

TEST_CASE("with equal wires the torus wins on long messages past 16 nodes") {
  const auto printed = run_command("model --equal-wires --sizes 8,1KiB --json");
  REQUIRE(printed.status == 0);
  const auto ratio = [&](int row) {
    const std::string at = "/equal_wires/" + std::to_string(row);
    return real(printed, at + "/hypercube/cycles") / real(printed, at + "/torus/cycles");
  };
  CHECK(std::abs(ratio(1) - 1) < 0.02);
  CHECK(ratio(3) > 1.2);
  CHECK(ratio(5) > ratio(3));
}

TEST_CASE("a Gray-code ring on a hypercube has dilation 1 and shifts faster than the identity") {
  const auto dilation = [](const std::string& more) {
    return run_command("embed ring:64 --topology hypercube:6 --json " + more).number("/dilation");
  };
  CHECK(dilation("") == 1);
  CHECK(dilation("--mapping Identity") == 6);
  const auto shift = [](const std::string& placement) {
    return run_command("collective shift --topology hypercube:6 --json --placement " + placement);
  };
  CHECK(shift("gray").number("/cycles") + 5 == shift("identity").number("/cycles"));
}

TEST_CASE("embed rounds the expansion in its text alone") {
  const std::string command = "embed tree:2 --topology mesh:2x2 --mapping 0,0,3,0,1,2,3";
  CHECK_THAT(run_command(command).out, ContainsSubstring("expansion       0.5714 (host"));
  CHECK(real(run_command(command + " --json"), "/expansion") == 4.0 / 7);
}

TEST_CASE("compare and model and embed refuse bad input") {
  const auto [arguments, message] = GENERATE(table<std::string, std::string>({
      {"compare allreduce --sizes 8,12", "--sizes: 12 is not a whole number"},
      {"compare allgather --sizes 8,1GiB", "limit"},
      {"compare barrier --sizes 8", "no effect"},
      {"compare scan --algorithms ring", "unknown scan algorithm"},
      {"compare scan --placement spiral", "--placement: unknown placement"},
      {"compare scan --placement ring --nodes 1,2", "--nodes"},
      {"model --topology mesh:1", "at least 2 nodes"},
      {"model --equal-wires --topology mesh:2x2", "no effect"},
      {"embed ring:17", "needs 17 nodes"},
      {"embed line:3 --mapping 0,1", "--mapping: the mapping has 2 entries"},
      {"embed line:2 --mapping 0,16", "names node 16"},
  }));
  CAPTURE(arguments);
  const auto printed = run_command(arguments);
  CHECK(printed.status == 2);
  CHECK_THAT(printed.err, ContainsSubstring(message));
}

TEST_CASE("compare and model warn of a setting that has no effect") {
  const auto printed =
      run_command(GENERATE("model --topology mesh:2x2 --collectives barrier --sizes 8",
                           "compare scan --topology mesh:2x2 --algorithms offload --prune 2"));
  CHECK(printed.status == 0);
  CHECK_THAT(printed.err, ContainsSubstring("warning") && ContainsSubstring("has no effect"));
}

TEST_CASE("the examples of compare and model and embed run as written") {
  for (const auto& command : cli::all_commands()) {
    const auto about = command->about();
    if (about.name != "compare" && about.name != "model" && about.name != "embed") continue;
    for (const auto& example : about.examples) {
      CAPTURE(example);
      CHECK(run_command(example.substr(example.find(' '))).status == 0);
    }
  }
}

}  // namespace
}  // namespace wormfold::testing
