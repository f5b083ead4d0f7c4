#include <unistd.h>

#include "command_fixture.hpp"
#include "support/catch.hpp"
#include "wormfold/cli/common_options.hpp"
#include "wormfold/cli/table.hpp"

namespace wormfold::testing {
namespace {

using namespace cli;

/// Takes the shared options, and ends as `--end` says without simulating anything.
class Probe : public Command {
 public:
  explicit Probe(bool takes_program) : takes_program_{takes_program} {}

  [[nodiscard]] About about() const override {
    return {takes_program_ ? "launch" : "probe", "Show options", {"wormfold probe --vcs 2"}};
  }

  void declare(Options& options) override {
    options.add("end", end_, "how to end").letter = 'e';
    options.add("size", size_, "a size");
    options.add("file", file_, "a path");
    options.exclusive({"size", "file"});
    declare_network(options, network_);
    declare_hosts(options, driver_);
    declare_limits(options, run_);
    if (!takes_program_) return;
    options.add({.name = "program",
                 .help = "what to run",
                 .form = Option::Form::trailing,
                 .parse = [this](std::string_view word) { program_.emplace_back(word); },
                 .show = [this] { return program_; }});
  }

  void run(Options& /*options*/, Result& result) override {
    network_.validate();
    result.totals = {.simulated_cycles = 12, .link_flits = 34};
    result.saturated = end_ == "saturated";
    if (end_ == "mismatch") throw Mismatch{"rank 1 is wrong"};
    if (end_ == "deadlock") throw Deadlock{"rank 1 is stuck"};
    if (end_ == "cycle-limit") throw CycleLimit{"rank 1 is late"};
    result.figure("cycles", "time", 7, "cycles");
  }

 private:
  bool takes_program_;
  std::string end_ = "ok";
  Bytes size_;
  std::optional<std::filesystem::path> file_;
  std::vector<std::string> program_;
  NetworkConfig network_;
  DriverConfig driver_;
  RunOptions run_;
};

Printed probe(const std::string& arguments) {
  Commands commands;
  commands.push_back(std::make_unique<Probe>(false));
  commands.push_back(std::make_unique<Probe>(true));
  return run_command(arguments, commands);
}

using Case = std::pair<std::string, std::string>;

TEST_CASE("a command prints a table or one JSON object") {
  CHECK(probe("probe").out == "time            7 cycles\n");
  const auto printed = probe("probe --json");
  CHECK(printed.status == 0);
  CHECK(printed.err.empty());
  CHECK(printed.json("/schema") == "1");
  CHECK(printed.json("/status") == "ok");
  CHECK(printed.json("/cycles") == "7");
}

TEST_CASE("each ending has its status and exit status and still prints JSON") {
  const auto [end, exit_status] = GENERATE(table<std::string, int>(
      {{"saturated", 0}, {"mismatch", 1}, {"deadlock", 3}, {"cycle-limit", 3}}));
  const auto printed = probe("probe --json --end " + end);
  CHECK(printed.status == exit_status);
  CHECK(printed.json("/status") == end);
  CHECK(printed.json("/simulated_cycles") == "12");
  CHECK(printed.json("/link_flits") == "34");
  CHECK(printed.json("/config/end") == end);
  if (exit_status != 0) {
    CHECK(printed.err == "wormfold: " + end + ": " + printed.json("/error") + "\n");
  }
}

TEST_CASE("the JSON config has the documented defaults") {
  const auto printed = probe("probe --json");
  for (const auto& [key, value] : std::vector<Case>{{"topology", "mesh:4x4"},
                                                    {"vcs", "4"},
                                                    {"vc_depth", "4"},
                                                    {"flit_bits", "64"},
                                                    {"routing", "dor"},
                                                    {"dimension_order", "[0,1]"},
                                                    {"switching", "wormhole"},
                                                    {"packet_flits", "65"},
                                                    {"link_latency", "0"},
                                                    {"link_cycles_per_flit", "1"},
                                                    {"host_startup", "100"},
                                                    {"host_combine", "1"},
                                                    {"seed", "1"},
                                                    {"max_cycles", "null"}}) {
    CHECK(printed.json("/config/" + key) == value);
  }
}

TEST_CASE("options take each of their spellings") {
  const auto [arguments, key, value] = GENERATE(table<std::string, std::string, std::string>({
      {"--routing xy", "routing", "dor"},
      {"--routing ECUBE", "routing", "dor"},
      {"--routing=valiant", "routing", "valiant"},
      {"--dimension-order 1,0", "dimension_order", "[1,0]"},
      {"--no-multipliers", "multipliers", "false"},
      {"--multipliers=false", "multipliers", "false"},
      {"--seed 18446744073709551615", "seed", "18446744073709551615"},
      {"--stall-rate 0.25", "stall_rate", "0.25"},
      {"--size 64KiB", "size", "65536"},
      {"--size 3mib", "size", "3145728"},
      {"--size 8B", "size", "8"},
      {"-e fine", "end", "fine"},
  }));
  CHECK(probe("probe --json " + arguments).json("/config/" + key) == value);
}

TEST_CASE("a bad command line gets status 2 and one line") {
  const auto [arguments, message] = GENERATE(table<std::string, std::string>({
      {"prob", "unknown command 'prob'; choose one of: probe, launch"},
      {"probe --wibble 3", "unknown option '--wibble'"},
      {"probe extra", "unexpected argument 'extra'"},
      {"probe --vcs", "--vcs"},
      {"probe --file --seed", "--file needs a value before --seed"},
      {"probe --file -", "--file: write /dev/stdin or /dev/stdout"},
      {"probe --vcs 2 --vcs 3", "--vcs"},
      {"probe --multipliers --no-multipliers", "--multipliers is given more than once"},
      {"probe --seed -1", "--seed: '-1' is not a whole number of 0 or more"},
      {"probe --link-latency -1", "--link-latency: '-1' is not a whole number of 0 or more"},
      {"probe --seed 18446744073709551616", "from 0 to 18446744073709551615"},
      {"probe --vcs 4294967300", "--vcs: '4294967300' is not a whole number from 0 to 2147483647"},
      {"probe --vcs 2.5", "--vcs: '2.5' is not a whole number"},
      {"probe --vcs 9", "vcs is 9; it must be 1 to 8"},
      {"probe --stall-rate nan", "'nan' is not a number from 0 to 0.99"},
      {"probe --size 64KB", "give a whole number of B, KiB, MiB or GiB"},
      {"probe --size 17179869184GiB", "from 0 to 17179869183"},
      {"probe --size 1 --file a", "--file: it conflicts with --size"},
      {"probe --switching fast", "choose one of: wormhole, cut-through, store-and-forward"},
      {"probe --topology mesh:0x4", "--topology: mesh:0x4 has a side of less than 1 node"},
      {"launch --vcs 2", "'wormfold launch' needs the program"},
      {"launch --wibble ./app", "unknown option '--wibble'"},
  }));
  CAPTURE(arguments);
  const auto printed = probe(arguments);
  CHECK(printed.status == 2);
  CHECK(printed.out.empty());
  CHECK_THAT(printed.err, ContainsSubstring(message));
  CHECK(printed.err.find('\n') == printed.err.size() - 1);
}

TEST_CASE("trailing arguments pass through untouched") {
  const auto printed = probe("launch --json --vcs 2 ./app --vcs [1,2] --help");
  CHECK(printed.json("/config/vcs") == "2");
  CHECK(printed.json("/config/program") == R"(["./app","--vcs","[1,2]","--help"])");
}

TEST_CASE("help shows defaults and examples") {
  const auto printed = probe("probe --help");
  CHECK(printed.status == 0);
  CHECK_THAT(printed.out, ContainsSubstring("[mesh:4x4]"));
  CHECK_THAT(printed.out, ContainsSubstring("wormfold probe --vcs 2"));
  CHECK_THAT(probe("--help").out, ContainsSubstring("launch"));
}

TEST_CASE("a config file gives the same bytes as the command line") {
  const ScratchFolder folder;
  const auto file = folder.write("run.toml",
                                 "\xEF\xBB\xBF# A study\r\n"
                                 "schema = 1\r\n"
                                 "topology = 'torus:4x4'\r\n"
                                 "vc-depth = 8\r\n"
                                 "link_latency = 2\r\n"
                                 "dimension-order = [1, 0]\r\n"
                                 "multipliers = false\r\n"
                                 "stall-rate = 0.5\r\n"
                                 "size = '1 KiB'\r\n");
  const auto printed = probe("probe --json --config " + file);
  CHECK(printed.status == 0);
  CHECK(printed.out == probe("probe --json --topology torus:4x4 --vc-depth 8 --link-latency 2 "
                             "--dimension-order 1,0 --no-multipliers --stall-rate 0.5 --size 1024")
                           .out);
}

TEST_CASE("the command line wins over a config file whose paths are relative to it") {
  const ScratchFolder folder;
  const auto config = " --config " + folder.write("run.toml", "vcs = 2\nfile = 'data.csv'\n");
  CHECK(probe("probe --json" + config).json("/config/file") == folder.path("data.csv"));
  const auto printed = probe("probe --json --vcs 3 --size 8" + config);
  CHECK(printed.json("/config/vcs") == "3");
  CHECK(printed.json("/config/size") == "8");
  CHECK(printed.json("/config/file") == "null");
}

TEST_CASE("paths in a config from a pipe are relative to the working folder") {
  int ends[2];
  REQUIRE(pipe(ends) == 0);
  constexpr std::string_view kText = "file = 'data.csv'";
  REQUIRE(write(ends[1], kText.data(), kText.size()) == std::ssize(kText));
  close(ends[1]);
  CHECK(probe("probe --json --config /dev/fd/" + std::to_string(ends[0])).json("/config/file") ==
        "data.csv");
  close(ends[0]);
}

TEST_CASE("a bad config file gives file and line and reason") {
  const auto [text, message] = GENERATE(table<std::string, std::string>({
      {"topology = mesh:8x8", "run.toml:2: Error while parsing"},
      {"wibble = 1", "run.toml:2: unknown option 'wibble'"},
      {"schema = 2", "run.toml:2: schema: this file is for a later release"},
      {"command = 'probe'", "give this file to 'wormfold sweep'"},
      {"vcs = -1", "run.toml:2: vcs: '-1' is not a whole number"},
      {"vcs = 9", "run.toml:2: vcs is 9; it must be 1 to 8"},
      {"vcs = 1979-05-27", "run.toml:2: vcs: give a number"},
      {"dimension-order = []", "run.toml:2: dimension-order: the value is empty"},
      {"[network]\nvcs = 2", "run.toml:2: [network] is a section"},
      {"vc-depth = 2\nvc_depth = 8", "run.toml:3: vc_depth is set twice"},
      {"size = 1\nfile = 'a'", "run.toml:3: file: it conflicts with"},
  }));
  const ScratchFolder folder;
  const auto printed = probe("probe --config " + folder.write("run.toml", "seed = 2\n" + text));
  CHECK(printed.status == 2);
  CHECK_THAT(printed.err, ContainsSubstring(message));
}

TEST_CASE("a table aligns numbers right and words left") {
  Table table{{"size", "algorithm", "time (cycles)"}};
  table.add_row({format_bytes(8), "offload", "95"});
  table.add_row({format_bytes(65536), "ring", "-"});
  CHECK(table.text() ==
        "  size  algorithm  time (cycles)\n"
        "   8 B  offload               95\n"
        "64 KiB  ring                   -\n");
}

}  // namespace
}  // namespace wormfold::testing
