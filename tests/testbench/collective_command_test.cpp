#include <fmt/core.h>

#include <algorithm>

#include "command_fixture.hpp"
#include "support/catch.hpp"

namespace wormfold::testing {
namespace {

Printed collective(const std::string& arguments) {
  return run_command("collective " + arguments);
}

/// The output file of a run on `input`.
std::string result_of(const std::string& arguments, std::string_view input) {
  const ScratchFolder folder;
  const auto printed = collective(arguments + " --input " + folder.write("in.csv", input) +
                                  " --output " + folder.path("out.csv"));
  CHECK(printed.err.empty());
  CHECK(printed.status == 0);
  return folder.read("out.csv");
}

TEST_CASE("each collective turns an input file into the right output file") {
  const auto [arguments, output] = GENERATE(table<std::string, std::string>({
      {"broadcast --root 1", "4,5,6\n4,5,6\n4,5,6\n"},
      {"reduce --root 2 --op prod", "28,80,162\n"},
      {"allreduce", "12,15,18\n12,15,18\n12,15,18\n"},
      {"scatter --root 2", "7\n8\n9\n"},
      {"gather --root 1", "1,2,3,4,5,6,7,8,9\n"},
      {"allgather", "1,2,3,4,5,6,7,8,9\n1,2,3,4,5,6,7,8,9\n1,2,3,4,5,6,7,8,9\n"},
      {"alltoall", "1,4,7\n2,5,8\n3,6,9\n"},
      {"reduce-scatter", "12\n15\n18\n"},
      {"scan", "1,2,3\n5,7,9\n12,15,18\n"},
      {"exscan", "1,2,3\n5,7,9\n"},
      {"shift", "7,8,9\n1,2,3\n4,5,6\n"},
      {"shift --shift -1", "4,5,6\n7,8,9\n1,2,3\n"},
  }));
  const std::string algorithm = GENERATE("prefer-offload", "software");
  CAPTURE(arguments, algorithm);
  CHECK(result_of(arguments + " --nodes 5,0,9 --dtype i16 --algorithm " + algorithm,
                  "1,2,3\n4,5,6\n7,8,9\n") == output);
}

TEST_CASE("minloc reads values and writes pairs of value and rank") {
  CHECK(result_of("reduce --nodes 5,0,9 --dtype f32 --op minloc --algorithm offload",
                  "3,-1.5\n2,4\n2,-1.5\n") == "2,1,-1.5,0\n");
}

TEST_CASE("special values pass through the routers and the files") {
  CHECK(result_of("reduce --nodes 0,1 --algorithm offload",
                  "\xEF\xBB\xBF-0,inf,inf,0.1\n-0,1,-inf,0.2\n") ==
        "-0,inf,nan,0.30000000000000004\n");
}

TEST_CASE("a reproducible sum from the command line survives cancellation") {
  CHECK(result_of("reduce --nodes 0,1,2 --reproducible", "1e16\n1\n-1e16\n") == "1\n");
}

TEST_CASE("the estimate for a reproducible sum covers both of its steps") {
  const std::string sum = "allreduce --topology mesh:8x8 --bytes 8 --reproducible --json";
  const auto automatic = collective(sum);
  CHECK(automatic.number("/cycles") == 298);
  CHECK_THAT(automatic.json("/reason"), ContainsSubstring("expects 298 cycles offloaded"));
  CHECK_THAT(automatic.json("/reason"), ContainsSubstring("including 149 for the first step"));

  const auto software = collective(sum + " --algorithm software");
  const std::string reason = software.json("/reason");
  CHECK(std::stod(reason.substr(reason.find_first_of("123456789"))) ==
        Approx(software.number("/cycles")).epsilon(0.15));
}

TEST_CASE("the reason tells offload that was preferred from offload that was asked for") {
  const auto reason = [](const std::string& algorithm) {
    return collective("barrier --json --algorithm " + algorithm).json("/reason");
  };
  CHECK(reason("offload") == "offload was asked for");
  CHECK(reason("prefer-offload") == "offload was preferred, and is possible");
}

TEST_CASE("an unknown algorithm gets the choices of its own collective") {
  CHECK(collective("broadcast --algorithm nonsense").err ==
        "wormfold: unknown broadcast algorithm 'nonsense'; choose one of: auto, offload, "
        "prefer-offload, software, binomial, sequential, neighbor-tree, pipeline, "
        "disjoint-trees, scatter-allgather, simple-multicast, push-pull, per-receiver\n");
  CHECK(collective("shift --algorithm bruck").err ==
        "wormfold: unknown shift algorithm 'bruck'; choose one of: auto, prefer-offload, software, "
        "direct, ring\n");
}

TEST_CASE("an offloaded allreduce verifies on each kind of network") {
  const std::string topology = GENERATE("mesh:3x5", "torus:4x4", "hypercube:6", "mesh:1");
  const auto printed =
      collective("allreduce --json --algorithm offload --bytes 256 --topology " + topology);
  REQUIRE(printed.status == 0);
  CHECK(printed.json("/status") == "ok");
  CHECK(printed.json("/verified") == "true");
  CHECK(printed.json("/offloaded") == "true");
  CHECK(printed.json("/algorithm") == "offload");
  CHECK(printed.json("/config/count") == "32");
  CHECK(printed.json("/config/root") == "null");
  CHECK(printed.number("/cycles") >= printed.number("/lower_bound_cycles"));
  CHECK(printed.number("/simulated_cycles") >=
        printed.number("/setup_cycles") + printed.number("/cycles"));
}

TEST_CASE("set-up is measured apart from the collective") {
  // A header and 10 flits cross each of the tree's 15 links, once each way.
  const auto printed = collective("allreduce --json --algorithm offload --count 10");
  CHECK(printed.number("/link_flits") == 15 * 2 * 11);
  CHECK(printed.number("/setup_cycles") > 0);

  const auto cheap = collective("allreduce --json --algorithm offload --count 10 --host-startup 0");
  CHECK(printed.number("/cycles") == cheap.number("/cycles") + 100);
}

TEST_CASE("skew delays a barrier by no more than itself and follows the seed") {
  const std::string barrier = "barrier --json --algorithm offload";
  const auto together = collective(barrier).number("/cycles");
  const auto skewed = collective(barrier + " --skew 1000");
  CHECK(skewed.number("/cycles") > together + 500);
  CHECK(skewed.number("/cycles") <= together + 1000);
  CHECK(collective(barrier + " --skew 1000").out == skewed.out);
  CHECK(collective(barrier + " --skew 1000 --seed 2").number("/cycles") !=
        skewed.number("/cycles"));
}

TEST_CASE("a collective of no elements verifies") {
  CHECK(collective("allreduce --count 0 --json").json("/verified") == "true");
}

TEST_CASE("a run that reaches its cycle limit leaves the output file alone") {
  const ScratchFolder folder;
  const auto printed = collective("allreduce --bytes 64KiB --max-cycles 2000 --json --output " +
                                  folder.write("out.csv", "old"));
  CHECK(printed.status == 3);
  CHECK(printed.json("/status") == "cycle-limit");
  CHECK(printed.json("/verified") == "false");
  CHECK(printed.number("/simulated_cycles") == 2000);
  CHECK(folder.read("out.csv") == "old");
}

TEST_CASE("a bad collective gets status 2 and touches no file") {
  const auto [arguments, message] = GENERATE(table<std::string, std::string>({
      {"", "needs the collective: barrier, broadcast"},
      {"allreduc", "unknown name 'allreduc'"},
      {"allreduce --root 0", "--root has no effect: allreduce has no root"},
      {"broadcast --op max", "--op has no effect: broadcast combines nothing"},
      {"gather --shift 2", "--shift has no effect"},
      {"barrier", "--output has no effect: a barrier carries no data"},
      {"barrier --count 1", "--count has no effect"},
      {"barrier --dtype i8", "--dtype has no effect"},
      {"allreduce --dtype i32 --reproducible", "--reproducible has no effect"},
      {"allreduce --count 1 --bytes 8", "--bytes: it conflicts with --count"},
      {"allreduce --count 1 --input a.csv", "--input: it conflicts with --count"},
      {"allreduce --bytes 12", "--bytes: 12 is not a whole number of 8-byte elements"},
      {"allreduce --op band", "--op: the operator band is not defined on f64"},
      {"reduce --root 16", "--root: root 16 is outside the group"},
      {"reduce --nodes 1,2 --root 2", "whose ranks are 0 to 1"},
      {"reduce --nodes 1,2,1", "--nodes: "},
      {"reduce --nodes 1,16", "--nodes: "},
      {"reduce --nodes 1,,2", "--nodes: '' is not a whole number"},
      {"allreduce --count 2305843009213693952", "the limit is 1073741824"},
      {"allreduce --topology mesh:64x64 --bytes 1GiB", "this machine's memory"},
      {"allreduce --skew 18446744073709551615", "the limit is 1000000000 cycles"},
      {"allreduce --algorithm quick", "algorithm 'quick'"},
      {"allreduce --algorithm bruck", "recursive-doubling"},
      {"alltoall --algorithm offload", "the routers have no alltoall operation"},
      {"allreduce --algorithm offload --no-floating-point", "built without floating point"},
      {"allreduce --input no-such.csv", "cannot read 'no-such.csv': No such file"},
  }));
  CAPTURE(arguments);
  const ScratchFolder folder;
  const auto printed = collective(arguments + " --json --output " + folder.write("out.csv", "old"));
  CHECK(printed.status == 2);
  CHECK(printed.out.empty());
  CHECK_THAT(printed.err, ContainsSubstring(message));
  CHECK(std::ranges::count(printed.err, '\n') == 1);
  CHECK(folder.read("out.csv") == "old");
  CHECK(folder.entries() == 1);
}

TEST_CASE("an output path is checked before the run") {
  const ScratchFolder folder;
  // The run itself would end with status 3.
  const auto printed = collective("allreduce --max-cycles 1 --output " + folder.path("no/out.csv"));
  CHECK(printed.status == 2);
  CHECK_THAT(printed.err, ContainsSubstring("--output: cannot write"));

  const auto file = folder.write("in.csv", "1\n2\n");
  CHECK_THAT(collective("scan --nodes 0,1 --input " + file + " --output " + file).err,
             ContainsSubstring("it would overwrite the file of --input"));
  CHECK(folder.read("in.csv") == "1\n2\n");
}

TEST_CASE("no output takes the place of a config file or a program") {
  const ScratchFolder folder;
  const auto file = folder.write("precious", "seed = 2");
  const std::string command =
      GENERATE("collective scan --output {0} --config {0}", "traffic --trace {0} --config {0}",
               "traffic --report {0} --booksim-config {0}", "mpirun --report {0} {0}",
               "mpirun --profile {0} {0}", "mpirun --trace {0} true {0}");
  CAPTURE(command);
  const auto printed = run_command(fmt::format(fmt::runtime(command), file));
  CHECK(printed.status == 2);
  CHECK_THAT(printed.err, ContainsSubstring("it would overwrite"));
  CHECK(folder.read("precious") == "seed = 2");
}

TEST_CASE("a file that cannot be written does not cost the figures") {
  const auto printed = collective("barrier --report /dev/full");
  CHECK(printed.status == 2);
  CHECK_THAT(printed.out, ContainsSubstring("verified"));
  CHECK_THAT(printed.err, ContainsSubstring("cannot write '/dev/full'"));
}

TEST_CASE("a warning goes to standard error and into the JSON") {
  const ScratchFolder folder;
  const auto printed =
      collective("scan --nodes 0,1 --json --input " + folder.write("in.csv", "1,5\n2,25\n"));
  CHECK(printed.status == 0);
  CHECK(printed.err == "wormfold: warning: " + printed.json("/warning") + "\n");
}

TEST_CASE("a config file can describe a whole collective") {
  const ScratchFolder folder;
  folder.write("in.csv", "1\n2\n");
  const auto config = folder.write(
      "run.toml", "collective = 'scan'\nnodes = [3, 2]\ninput = 'in.csv'\noutput = 'out.csv'\n");
  CHECK(collective("--config " + config).status == 0);
  CHECK(folder.read("out.csv") == "1\n3\n");
}

TEST_CASE("the examples in the collective's help run as written") {
  const auto about = cli::all_commands().front()->about();
  for (const auto& example : about.examples) {
    CAPTURE(example);
    CHECK(run_command(example.substr(example.find(' '))).status == 0);
  }
}

}  // namespace
}  // namespace wormfold::testing
