// --wave, --trace and --report on the command line.
#include <fmt/core.h>

#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "support/catch.hpp"
#include "testbench/command_fixture.hpp"
#include "wormfold/cli/common_options.hpp"
#include "wormfold/errors.hpp"

namespace wormfold::testing {
namespace {

namespace fs = std::filesystem;

nlohmann::json figures_of(const Printed& printed) {
  REQUIRE(printed.status == 0);
  auto object = nlohmann::json::parse(printed.out);
  object.erase("config");
  return object;
}

nlohmann::json data_in(const std::string& page) {
  const std::string opening = R"(type="application/json">)";
  const auto begin = page.find(opening) + opening.size();
  return nlohmann::json::parse(page.substr(begin, page.find("</script>", begin) - begin));
}

void require_same_figures(const std::string& topology, bool with_wave) {
  const ScratchFolder folder;
  auto watching = fmt::format(" --trace {} --report {}", folder.path("t"), folder.path("r"));
  if (with_wave) watching += " --wave-nodes 0,3 --wave " + folder.path("w.fst");
  for (const char* experiment :
       {"collective allreduce --count 40 --algorithm offload --skew 50 --background 0.1",
        "collective scan --count 9 --algorithm offload --stall-rate 0.3",
        "collective alltoall --count 9 --link-latency 2 --link-cycles-per-flit 2",
        "collective broadcast --bytes 2KiB --algorithm push-pull --drop-rate 0.1",
        "traffic --load 0.5 --warmup 50 --cycles 300 --counters",
        "compare broadcast --sizes 64 --algorithms offload,binomial"}) {
    const auto command = fmt::format("{} --json --topology {}", experiment, topology);
    INFO(command);
    CHECK(figures_of(run_command(command + watching)) == figures_of(run_command(command)));
  }
  CHECK(folder.entries() == (with_wave ? 4 : 2));
}

/// Rank 1 waits for a message that never comes, after one that does, or finds wrong data.
class FailingCommand : public cli::Command {
 public:
  [[nodiscard]] About about() const override { return {"fail", "", {}}; }
  [[nodiscard]] bool observable() const override { return true; }

  void declare(cli::Options& options) override {
    options.add("mismatch", mismatch_, "");
    options.add("note", note_, "");
    cli::declare_nodes(options, run_);
    cli::declare_network(options, network_);
  }

  void run(cli::Options& /*options*/, cli::Result& result) override {
    run_.observer = result.observer;
    Simulation{network_, {}, run_}.run([this](Rank& rank) {
      std::vector<int> data(4);
      rank.compute(50'000);
      if (rank.id() == 0) rank.world().send(data, 1);
      if (rank.id() != 1) return;
      rank.world().receive(data, 0);
      if (mismatch_) throw Mismatch{"rank 1 has wrong data"};
      rank.world().receive(data, 0);
    });
  }

 private:
  NetworkConfig network_;
  RunOptions run_;
  bool mismatch_ = false;
  std::string note_;
};

Printed run_failing(const std::string& arguments) {
  cli::Commands commands;
  commands.push_back(std::make_unique<FailingCommand>());
  return run_command(arguments, commands);
}

}  // namespace

TEST_CASE("watching a run changes none of its figures") {
  require_same_figures("mesh:3x3", true);
  require_same_figures("torus:4x2", true);
  require_same_figures("hypercube:3", false);
}

TEST_CASE("a hypercube's waveform changes none of its figures", "[.long]") {
  require_same_figures("hypercube:3", true);
}

TEST_CASE("a report's links carry the flits of the measured cycles") {
  const ScratchFolder folder;
  const std::string command =
      GENERATE("traffic --topology torus:3x2 --load 0.3 --cycles 500",
               "collective allreduce --bytes 1KiB --algorithm offload --background 0.1",
               "collective allgather --topology hypercube:3 --bytes 1KiB --algorithm ring");
  const auto printed = run_command(command + " --json --report " + folder.path("r.html"));
  const auto runs = data_in(folder.read("r.html")).at("runs");
  REQUIRE(runs.size() == 1);
  const auto topology = Topology::parse(printed.json("/config/topology"));
  std::uint64_t flits = 0;
  for (const auto& link : runs[0].at("links")) {
    CHECK(topology.neighbor(node_at(link[0]), link[2]) == node_at(link[1]));
    flits += link[3].get<std::uint64_t>();
  }
  CHECK(flits > 0);
  CHECK(flits == printed.number("/link_flits"));
}

TEST_CASE("a report holds a user's markup as text") {
  const ScratchFolder folder;
  const std::string note = "</script><!--$data";
  run_failing(fmt::format("fail --note {} --report {}", note, folder.path("r.html")));
  const auto page = folder.read("r.html");
  CHECK(data_in(page).at("config").at("note") == note);
  CHECK(page.find("<!--") == std::string::npos);
  CHECK_THAT(page, ContainsSubstring("Redistributions in binary form must reproduce"));
}

TEST_CASE("a failure prints the command that records its last cycles") {
  const ScratchFolder folder;
  const auto [flag, status] = GENERATE(table<std::string, int>({{"", 3}, {" --mismatch", 1}}));
  const std::string command = "fail --json --topology mesh:9x9 --nodes 70,72" + flag;
  const auto failed = run_failing(command + " --window=0-5 --trace " + folder.path("t.json"));
  REQUIRE(failed.status == status);
  std::string capture = failed.json("/capture");
  CHECK_THAT(failed.err, ContainsSubstring("To see its last cycles: " + capture + "\n"));
  REQUIRE(capture.starts_with("wormfold " + command + " --wave failure.fst --window 49"));
  CHECK(capture.ends_with(status == 3 ? "--wave-nodes 70,72" : "--wave-nodes 72"));

  const std::string name = "failure.fst";
  capture.replace(capture.find(name), name.size(), folder.path(name));
  const auto again = run_failing(capture.substr(capture.find(' ')));
  CHECK(again.json("/error") == failed.json("/error"));
  CHECK_FALSE(nlohmann::json::parse(again.out).contains("capture"));
  CHECK(fs::file_size(folder.path(name)) > 0);
  CHECK_THAT(folder.read("failure.gtkw"), ContainsSubstring("-x+ (node 73)"));

  CHECK_THAT(run_failing("fail --note it's").err, ContainsSubstring(R"(--note 'it'\''s' --wave)"));
}

TEST_CASE("a waveform says which cycles it holds") {
  const ScratchFolder folder;
  const auto command = "traffic --warmup 0 --cycles 300 --load 0.4 --wave " + folder.path("w.fst");
  CHECK_THAT(run_command(command + " --window 9000-9100").err, ContainsSubstring("no waveform"));
  CHECK(folder.entries() == 0);
  CHECK_THAT(run_command(command + " --window 100-150").err,
             ContainsSubstring("has cycles 100-150, of 0-3"));
  CHECK(folder.entries() == 2);
}

TEST_CASE("a trace says that its window opens too late") {
  const ScratchFolder folder;
  const auto command = "collective barrier --trace " + folder.path("t.json") + " --window ";
  CHECK_THAT(run_command(command + "9000-9100").err, ContainsSubstring("opens after cycle"));
  CHECK_THAT(run_command(command + "10-9100").err, !ContainsSubstring("opens after cycle"));
}

TEST_CASE("bad options for watching are refused, and no file is touched") {
  const ScratchFolder folder;
  const auto input = folder.write("in.gtkw", "1\n2\n");
  const auto [options, message] = GENERATE(table<std::string, std::string>({
      {"--wave {}w.vcd", "must end in .fst"},
      {"--wave {}missing/w.fst", "cannot write"},
      {"--wave {}w.fst --wave-nodes 16", "mesh:4x4 has nodes 0 to 15"},
      {"--wave {}w.fst --wave-nodes 3,3", "node 3 twice"},
      {"--wave {}w.fst --topology mesh:9x9", "up to 64 nodes, not 81"},
      {"--wave {}w.fst --window 9-3", "ends before it begins"},
      {"--wave {}w.fst --window 9", "not a range of cycles"},
      {"--wave {0}in.fst --nodes 0,1 --input {0}in.gtkw", "overwrite the file of --input"},
      {"--report {0}./in.gtkw --nodes 0,1 --input {0}in.gtkw", "overwrite the file of --input"},
      {"--trace {0}same --report {0}same", "overwrite the file of --trace"},
      {"--trace {}t.json --follow 16:0", "mesh:4x4 has nodes 0 to 15"},
      {"--report {}r.html --window 0-9", "--window has no effect"},
      {"--trace {}t.json --wave-nodes 1", "--wave-nodes has no effect"},
      {"--wave {}w.fst --follow 1", "--follow has no effect"},
  }));
  const auto printed =
      run_command("collective allreduce " + fmt::format(fmt::runtime(options), folder.path("")));
  CHECK(printed.status == 2);
  CHECK_THAT(printed.err, ContainsSubstring(message));
  CHECK(folder.entries() == 1);
  CHECK(folder.read("in.gtkw") == "1\n2\n");
}

TEST_CASE("a list of loads gives the figures of a run at each load") {
  const auto curve = run_command("traffic --json --cycles 300 --loads 0.3,0.1");
  const auto single = run_command("traffic --json --cycles 300 --load 0.1");
  CHECK(curve.json("/curve/0/latency") == single.json("/latency"));
  CHECK(curve.json("/offered_load") == "0.3");
  CHECK(run_command("traffic --loads 0.1 --load 0.2").status == 2);
  CHECK(run_command("traffic --loads 0.1 --find-saturation").status == 2);
}

}  // namespace wormfold::testing
