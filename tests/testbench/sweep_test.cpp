#include "wormfold/cli/sweep.hpp"

#include <fmt/core.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmath>
#include <csignal>
#include <fstream>
#include <set>
#include <sstream>

#include "command_fixture.hpp"
#include "support/catch.hpp"
#include "wormfold/errors.hpp"

namespace wormfold::testing {
namespace {

/// Simulates nothing. It gives x * seed, ends as `--end` says, and notes that it ran.
class Sample : public cli::Command {
 public:
  explicit Sample(std::string folder) : folder_{std::move(folder)} {}

  [[nodiscard]] About about() const override { return {"sample", "Multiply", {}}; }

  void declare(cli::Options& options) override {
    options.add("x", x_, "a factor");
    options.add("seed", seed_, "the other");
    options.add("end", end_, "how to end");
    options.add("label", label_, "any text");
    options.add("input", input_, "a file");
  }

  void run(cli::Options& /*options*/, cli::Result& result) override {
    if (end_ == "gate" && !std::filesystem::exists(folder_ + "open")) {
      const std::ofstream sign{folder_ + "waiting"};
      pause();
    }
    std::ofstream{folder_ + "tally", std::ios::app} << x_ << "*" << seed_ << end_ << "\n";
    if (end_ == "edit") std::ofstream{folder_ + "data"} << "edited";
    if (end_ == "crash") raise(SIGKILL);
    if (end_ == "refuse") throw BadInput{"x is odd"};
    if (end_ == "mismatch" && seed_ == 2) throw Mismatch{"rank 1 is wrong:\nin element 0"};
    if (end_ == "deadlock") throw Deadlock{"rank 1 is stuck"};
    result.saturated = end_ == "saturated" && seed_ == 1;
    result.fields = {{"cycles", x_ * seed_}, {"load", cli::Fields{{"mean", 0.1}}}, {"label", "a"}};
  }

 private:
  std::string folder_;
  double x_ = 1;
  int seed_ = 1;
  std::string end_;
  std::string label_;
  std::optional<std::filesystem::path> input_;
};

using Cells = std::vector<std::string>;

Cells split_at(char separator, const std::string& text) {
  Cells parts;
  std::istringstream stream{text};
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

struct SweepRig : ScratchFolder {
  [[nodiscard]] cli::Commands commands() const {
    cli::Commands all = cli::all_commands();
    all.insert(all.begin(), cli::make_sweep_command([this] { return commands(); }));
    all.push_back(std::make_unique<Sample>(path("")));
    return all;
  }

  void plan(const std::string& text) const { write("s.toml", "command = 'sample'\n" + text); }

  Printed sweep(const std::string& options = "") const {
    return run_command("sweep " + path("s.toml") + " --out " + path("s.csv") + " " + options,
                       commands());
  }

  /// For cells without commas.
  [[nodiscard]] Cells column(const std::string& name) const {
    Cells lines = split_at('\n', read("s.csv"));
    const Cells names = split_at(',', lines.at(0));
    const std::size_t position = std::ranges::find(names, name) - names.begin();
    Cells cells;
    for (std::size_t line = 1; line < lines.size(); ++line) {
      cells.push_back(split_at(',', lines[line] + ",").at(position));
    }
    return cells;
  }

  [[nodiscard]] std::multiset<std::string> tally() const {
    const Cells lines = split_at('\n', read("tally"));
    return {lines.begin(), lines.end()};
  }

  [[nodiscard]] std::string a_record() const {
    return "s.runs/" + std::filesystem::directory_iterator {
      path("s.runs")
      } -> path().filename().string();
  }
};

TEST_CASE_METHOD(SweepRig, "a sweep gives the cycles and latencies of the runs on their own") {
  write("s.toml",
        "command = 'collective'\ncollective = 'allreduce'\ntopology = 'mesh:2x2'\n"
        "[grid]\nbytes = [8, '1KiB']\nalgorithm = ['offload', 'ring']\n");
  REQUIRE(sweep().status == 0);
  Cells alone;
  for (const std::string bytes : {"8", "1KiB"}) {
    for (const std::string algorithm : {"offload", "ring"}) {
      const auto command =
          fmt::format("collective allreduce --topology mesh:2x2 --json --bytes {} --algorithm {}",
                      bytes, algorithm);
      alone.push_back(run_command(command).json("/cycles"));
    }
  }
  CHECK(column("cycles") == alone);
  CHECK(column("bytes") == Cells{"8", "8", "1024", "1024"});
  CHECK(column("result_algorithm") == column("algorithm"));

  write("s.toml", "command = 'traffic'\ntopology = 'mesh:2x2'\ncycles = 500\nseeds = [4, 9]\n");
  REQUIRE(sweep("--each-run").status == 0);
  CHECK(column("seed") == Cells{"4", "9"});
  CHECK(column("latency_mean")[1] ==
        run_command("traffic --topology mesh:2x2 --cycles 500 --seed 9 --json")
            .json("/latency/mean"));
}

TEST_CASE_METHOD(SweepRig, "intervals follow Student's t") {
  const auto [seeds, t] = GENERATE(table<int, double>({{2, 12.70620},
                                                       {3, 4.302653},
                                                       {4, 3.182446},
                                                       {5, 2.776445},
                                                       {10, 2.262157},
                                                       {31, 2.042272}}));
  plan("x = 2\nseeds = " + std::to_string(seeds));
  REQUIRE(sweep().status == 0);
  // The numbers 1 to n have the sample variance n (n + 1) / 12.
  const double half_width = t * 2 * std::sqrt((seeds + 1) / 12.0);
  CHECK(std::stod(column("cycles")[0]) == seeds + 1);
  CHECK(std::abs(std::stod(column("cycles_ci95")[0]) / half_width - 1) < 1e-6);
  CHECK(column("load_mean") == Cells{"0.1"});
  CHECK(column("load_mean_ci95") == Cells{"0"});
}

TEST_CASE_METHOD(SweepRig, "ranges include their ends and cases cross with the grid") {
  plan("[grid]\nx = {from = 0.1, to = 0.3, step = 0.1}");
  sweep();
  CHECK(column("x") == Cells{"0.1", "0.2", "0.3"});
  plan("[grid]\nx = {from = 8, to = '4KiB', times = 8}");
  sweep();
  CHECK(column("x") == Cells{"8", "64", "512", "4096"});
  plan("x = 7\n[grid]\nseed = [1, 2]\n[[case]]\nlabel = 'p'\n[[case]]\ngrid.x = [3, 5]");
  sweep();
  CHECK(column("cycles") == Cells{"7", "14", "3", "5", "6", "10"});
  CHECK(column("label") == Cells{"p", "p", "", "", "", ""});
}

TEST_CASE_METHOD(SweepRig, "a failed run stops no other and a verdict is not repeated") {
  plan("seeds = 3\n[grid]\nend = ['crash', 'refuse', 'mismatch', 'deadlock', 'saturated', 'ok']");
  const Printed printed = sweep();
  CHECK(printed.status == 1);
  CHECK_THAT(printed.err,
             ContainsSubstring("wormfold sample --end crash --seed 1\n    crashed: signal 9"));
  CHECK(column("status") == Cells{"crashed", "refused", "mismatch", "deadlock", "saturated", "ok"});
  CHECK(column("failed_seeds") == Cells{"3", "3", "1", "3", "0", "0"});
  CHECK(column("saturated_seeds") == Cells{"0", "0", "0", "0", "1", "0"});
  CHECK(column("cycles") == Cells{"", "", "2", "", "2", "2"});
  CHECK(column("error")[2] == "rank 1 is wrong");
  CHECK(sweep("--json").number("/ran") == 6);

  plan("[grid]\nend = ['refuse', 'ok']");
  CHECK(sweep().status == 2);
  plan("[grid]\nend = ['refuse', 'deadlock']");
  CHECK(sweep().status == 3);
}

TEST_CASE_METHOD(SweepRig, "after a kill no finished run is lost or repeated") {
  plan("seeds = 3\n[grid]\nend = ['a', 'gate', 'b']");
  const int signal = GENERATE(SIGKILL, SIGTERM);
  int alive[2];
  REQUIRE(pipe(alive) == 0);
  const pid_t child = fork();
  if (child == 0) {
    std::signal(SIGTERM, SIG_DFL);
    _exit(sweep("--jobs 1").status);
  }
  close(alive[1]);
  while (!std::filesystem::exists(path("waiting")) && waitpid(child, nullptr, WNOHANG) == 0) {
    usleep(1000);
  }
  kill(child, signal);
  waitpid(child, nullptr, 0);
  // The pipe ends only once the waiting run has died too.
  char nothing = 0;
  CHECK(::read(alive[0], &nothing, 1) == 0);
  close(alive[0]);

  write("open", "");
  const Printed resumed = sweep("--json");
  CHECK(resumed.number("/kept") == 3);
  CHECK(resumed.number("/ran") == 6);
  const auto ran = tally();
  CHECK(ran.size() == 9);
  CHECK(std::set(ran.begin(), ran.end()).size() == 9);
}

TEST_CASE_METHOD(SweepRig, "two sweeps in one folder repeat no run") {
  plan("seeds = 20");
  const pid_t twin = fork();
  const int status = sweep().status;
  if (twin == 0) _exit(status);
  waitpid(twin, nullptr, 0);
  CHECK(status == 0);
  CHECK(tally().size() == 20);
}

TEST_CASE_METHOD(SweepRig, "a grown or reordered sweep runs only what is new") {
  plan("seeds = 2\nlabel = 'p'\n[grid]\nx = [1, 2]");
  sweep();
  plan("seeds = 3\n[grid]\nx = [3, 2.0, 1]\nlabel = 'p'");
  CHECK(sweep("--json").number("/ran") == 5);
  CHECK(column("cycles") == Cells{"6", "4", "2"});
}

TEST_CASE_METHOD(SweepRig, "parts merge into the CSV of a whole sweep") {
  plan("seeds = 2\n[grid]\nx = [1, 2, 3, 4]");
  CHECK(sweep("--merge").status == 2);
  CHECK(sweep("--part 1/3").status == 0);
  CHECK(sweep("--part 3/3").status == 0);
  CHECK(!std::filesystem::exists(path("s.csv")));
  CHECK(sweep("--merge").status == 1);
  CHECK(column("status") == Cells{"missing", "ok", "missing", "missing"});

  CHECK(sweep("--part 2/3 --runs-folder " + path("elsewhere")).status == 0);
  std::filesystem::copy(path("elsewhere"), path("s.runs"));
  CHECK(sweep("--merge").status == 0);
  CHECK(tally().size() == 8);
  const std::string merged = read("s.csv");
  sweep("--jobs 3 --runs-folder " + path("whole"));
  CHECK(read("s.csv") == merged);
}

TEST_CASE_METHOD(SweepRig, "runs of another input are never mixed in unasked") {
  plan("input = 'data'");
  write("data", "1");
  CHECK(sweep().status == 0);
  write("data", "2");
  CHECK_THAT(sweep().err, ContainsSubstring("has changed since; give --stale rerun"));
  CHECK(sweep("--stale keep --json").number("/ran") == 0);
  CHECK(sweep("--stale rerun --json").number("/ran") == 1);
  CHECK(sweep("--json").number("/kept") == 1);
}

TEST_CASE_METHOD(SweepRig, "an input that changes during a sweep stops it and loses no run") {
  plan("input = 'data'\n[grid]\nend = ['a', 'edit', 'b']");
  write("data", "1");
  const Printed stopped = sweep("--jobs 1");
  CHECK(stopped.status == 2);
  CHECK_THAT(stopped.err, ContainsSubstring("has changed during it"));
  CHECK(tally().size() == 2);
  CHECK(!std::filesystem::exists(path("s.csv")));

  const Printed kept = sweep("--stale keep --json");
  CHECK(kept.number("/kept") == 2);
  CHECK(kept.err.empty());
  CHECK_THAT(sweep("--merge").err, ContainsSubstring("warning: the runs come from different"));
  CHECK(sweep("--stale rerun --json").number("/ran") == 2);
  CHECK(sweep("--merge").err.empty());
}

TEST_CASE_METHOD(SweepRig, "a run's warning reaches the terminal and the CSV") {
  write("in.csv", "1,5\n2,25\n");
  write("s.toml", "command = 'collective'\ncollective = 'scan'\nnodes = [0, 1]\ninput = 'in.csv'");
  CHECK_THAT(sweep().err, ContainsSubstring("in.csv:1: '1,5' is read as two values"));
  CHECK_THAT(read("s.csv"), ContainsSubstring("is read as two values"));
}

TEST_CASE_METHOD(SweepRig, "a sweep writes over none of its own files") {
  plan("");
  const std::string config = write("jobs.toml", "jobs = 1");
  for (const auto& options : {fmt::format("--report {0} --config {0}", config),
                              "--report " + path("s.toml"), "--report " + path("s.csv")}) {
    CHECK_THAT(sweep(options).err, ContainsSubstring("--report: it would overwrite"));
  }
  CHECK(entries() == 2);
  write("s.toml", "command = 'collective'\ncollective = 'scan'\noutput = 'out.csv'");
  CHECK_THAT(sweep().err, ContainsSubstring("s.toml:3: output: every run would write the same"));
  write("s.toml", "command = 'mpirun'\nprofile = 'p.json'");
  CHECK_THAT(sweep().err, ContainsSubstring("s.toml:2: profile: every run would write the same"));
}

TEST_CASE_METHOD(SweepRig, "a damaged run is named and the CSV stays") {
  plan("");
  sweep();
  const std::string before = read("s.csv");
  const auto [from, to, message] = GENERATE(table<std::string, std::string, std::string>({
      {"}", "", "parse error"},
      {"\"schema\": 1", "\"schema\": 2", "its schema is '2'"},
      {"sample", "traffic", "its arguments are those of another run"},
      {"\"ok\"", "\"OK\"", "its status 'OK' is unknown"},
      {"_cycles\": 0", "_cycles\": \"0\"", "its simulated_cycles is not"},
  }));
  std::string text = read(a_record());
  const std::string damaged = write(a_record(), text.replace(text.find(from), from.size(), to));
  CHECK_THAT(sweep().err, ContainsSubstring(damaged + ": " + message));
  CHECK(read("s.csv") == before);
}

TEST_CASE_METHOD(SweepRig, "text stays text in a spreadsheet and in a shell") {
  plan(R"([grid]
label = ['=1+A1', '@x', '-y', '007', '1/2', 'a b', "it's"])");
  sweep();
  CHECK(column("label") == Cells{"'=1+A1", "'@x", "'-y", "'007", "'1/2", "a b", "it's"});
  plan(R"(label = 'a;=B1,"c"')");
  sweep();
  CHECK_THAT(read("s.csv"), ContainsSubstring("\n\"a;=B1,\"\"c\"\"\",ok,"));
  plan(R"(label = "it's $x")");
  CHECK(run_command("sweep --list " + path("s.toml"), commands()).out ==
        "wormfold sample --label 'it'\\''s $x'\n");
}

TEST_CASE_METHOD(SweepRig, "a bad sweep is refused before anything runs") {
  const auto [text, message] = GENERATE(table<std::string, std::string>({
      {"lable = 'a'", "s.toml:2: unknown option 'lable'; did you mean 'label'?"},
      {"[grid]\nx = [1,\n'two']", "s.toml:4: x: 'two' is not a number"},
      {"[grid]\nx = []", "s.toml:3: x: the list is empty"},
      {"[grid]\nx = [1, 1.0]", "comes twice"},
      {"x = [1, 2]", "belongs under [grid]"},
      {"x = 1\n[grid]\nx = [2]", "s.toml:4: x is set twice"},
      {"seeds = 2\nseed = 1", "s.toml:3: seed is set twice"},
      {"seeds = 0", "s.toml:2: seeds: '0' is not a whole number"},
      {"[grid]\nseeds = 2", "above the file's first section"},
      {"[options]\nx = 1", "the sections are [grid] and [[case]]"},
      {"[case]\nx = 1", "start each case with [[case]]"},
      {"[[case]]\nx = 1\n[[case]]\nx = 1", "two cases give the same point"},
      {"[grid]\nx = {from = 1, to = 2}", "one of 'step' and 'times'"},
      {"[grid]\nx = {from = 1, to = 2, step = 0}", "does not rise"},
      {"[grid]\nx = {from = 1, to = 2, setp = 1}", "did you mean 'step'?"},
      {"[grid]\nx = {from = 1, to = 2, step = 1e-9}", "at most 100000 runs"},
      {"seeds = 400\n[grid]\nx = {from = 1, to = 400, step = 1}", "at most 100000 runs"},
      {"wave = 'a.fst'", "s.toml:2: wave: it is for watching one run"},
      {"wave_nodes = 1", "it is for watching one run"},
      {"report = 'a.html'", "s.toml:2: report: give --report to 'wormfold sweep'"},
      {"runs_folder = 'a'", "give --runs-folder to 'wormfold sweep'"},
      {"json = true", "stored anyway"},
      {"config = 'a.toml'", "copy that file's options"},
      {"schema = 2", "for a later release"},
      {"input = 'absent'", "cannot read"},
      {"input = 's.csv'", "--out: it would overwrite"},
  }));
  plan(text);
  write("s.csv", "precious");
  const Printed printed = sweep();
  CHECK(printed.status == 2);
  CHECK_THAT(printed.err, ContainsSubstring(message));
  CHECK(read("s.csv") == "precious");
  CHECK(entries() == 2);
}

}  // namespace
}  // namespace wormfold::testing
