#include <fmt/core.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>

#include "cli/option_files.hpp"
#include "observe/command_line.hpp"
#include "sweep/results.hpp"
#include "sweep/workers.hpp"
#include "wormfold/cli/sweep.hpp"
#include "wormfold/errors.hpp"
#include "wormfold/files.hpp"

namespace wormfold::sweep {
namespace {

/// Every `count`-th run, from run `number` on, which counts from 1.
struct Part {
  std::size_t number = 1;
  std::size_t count = 1;

  static Part parse(std::string_view text) {
    const auto slash = text.find('/');
    if (slash == std::string_view::npos) throw BadInput{"write it as K/N, such as 3/8"};
    const auto count = cli::parse_unsigned(text.substr(slash + 1), 1, 1'000'000);
    return {cli::parse_unsigned(text.substr(0, slash), 1, count), count};
  }
};

class Progress {
 public:
  Progress(std::size_t kept, std::size_t to_run, bool always)
      : kept_{kept}, to_run_{to_run}, shows_{to_run > 0 && (always || on_terminal_)} {
    show("");
  }
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() {
    if (shows_ && on_terminal_) std::fputs("\n", stderr);
  }

  void count(const Record& record) {
    ++ran_;
    failed_ += record.succeeded() ? 0 : 1;
    const auto left = (Clock::now() - start_) / ran_ * (to_run_ - ran_) / std::chrono::seconds{1};
    show(ran_ == to_run_ ? "" : fmt::format(", about {}:{:02} left", left / 60, left % 60));
  }

 private:
  using Clock = std::chrono::steady_clock;

  void show(std::string_view estimate) const {
    if (!shows_) return;
    const auto line = fmt::format("{} of {} runs done, {} failed{}", kept_ + ran_, kept_ + to_run_,
                                  failed_, estimate);
    std::fprintf(stderr, on_terminal_ ? "\r%s\033[K" : "%s\n", line.c_str());
  }

  bool on_terminal_ = isatty(STDERR_FILENO) != 0;
  std::size_t kept_;
  std::size_t to_run_;
  bool shows_;
  std::size_t ran_ = 0;
  std::size_t failed_ = 0;
  Clock::time_point start_ = Clock::now();
};

/// Names the first few, and ends with the exit status of the worst.
void report_failures(const std::vector<Failure>& failures, cli::Result& result) {
  constexpr std::size_t kMostShown = 5;
  result.figure("failed", "failed", failures.size());
  if (failures.empty()) return;
  std::string text = fmt::format("{} {} no result", failures.size(),
                                 failures.size() == 1 ? "run has" : "runs have");
  bool any_stuck = false;
  bool any_wrong = false;
  for (std::size_t i = 0; i < failures.size(); ++i) {
    const auto& [status, error, command_line] = failures[i];
    const bool is_stuck = status == "deadlock" || status == "cycle-limit";
    any_stuck |= is_stuck;
    any_wrong |= !is_stuck && status != "refused";
    if (i >= kMostShown) continue;
    text += fmt::format("\n  {}\n    {}: {}", command_line, status, error);
  }
  result.failure = text + (failures.size() > kMostShown ? "\n  ..." : "");
  result.exit_status = any_wrong ? 1 : (any_stuck ? 3 : 2);
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

class SweepCommand : public cli::Command {
 public:
  explicit SweepCommand(cli::CommandMaker make_commands)
      : make_commands_{std::move(make_commands)} {}

  [[nodiscard]] About about() const override {
    return {"sweep",
            "Run a TOML grid of options and seeds on all cores, into one CSV",
            {"wormfold sweep sweeps/latency-load.toml --out latency.csv --report latency.html",
             "wormfold sweep sweeps/latency-load.toml --list",
             "wormfold sweep sweeps/latency-load.toml --out latency.csv --part 2/8",
             "wormfold sweep sweeps/latency-load.toml --out latency.csv --merge --each-run"}};
  }

  void declare(cli::Options& options) override {
    options.heading("Sweep");
    options.add("file", file_, "the sweep, in TOML").form = cli::Option::Form::positional;
    options.add_output("out", out_, "FILE.csv", "one row for each point; the same command resumes");
    options.add_output("report", report_, "FILE.html", "the main figures as charts, in one page");
    options.add("each-run", each_run_, "one row for each seed of each point instead");
    options.add("runs-folder", folder_, "keeps each finished run; by default --out, as NAME.runs")
        .placeholder = "FOLDER";
    options.add("jobs", jobs_, "runs at a time", 1, 4096).letter = 'j';
    options.add("progress", progress_, "show progress even if standard error is not a terminal");
    options.add("stale", stale_, "keep or rerun the runs of another build, RTL or input file",
                [](std::string_view text) {
                  return choose_name("choice", text, {"keep", "rerun"}) == 0 ? "keep" : "rerun";
                });
    options.add("list", list_, "print the command of each run, and run nothing");

    options.heading("Several machines");
    options.add({.name = "part",
                 .help = "run part K of N, counted from 1, and write no CSV",
                 .placeholder = "K/N",
                 .parse = [this](std::string_view text) { part_ = Part::parse(text); },
                 .show = [this] { return fmt::format("{}/{}", part_.number, part_.count); }});
    options.add("merge", merge_, "write the CSV from the finished runs, and run nothing");
  }

  void run(cli::Options& options, cli::Result& result) override {
    const Plan plan{file_, make_commands_};
    if (list_) return list_runs(plan, options, result);
    check(plan, options);
    Store store{*folder_};
    if (!merge_) run_part(plan, store, result);
    if (options.given("part")) return report_part(plan, store, result);

    const Results results{plan, store, each_run_};
    if (results.missing == plan.runs()) {
      throw BadInput{fmt::format("'{}' holds no run of this sweep", folder_->string())};
    }
    write_file(out_.value(), results.csv());
    if (report_) {
      write_file(*report_, results.report(file_.filename(), cli::command_line(result.arguments)));
    }
    report(plan, results, result);
  }

 private:
  [[nodiscard]] std::vector<std::size_t> own_runs(const Plan& plan) const {
    std::vector<std::size_t> numbers;
    for (std::size_t run = part_.number - 1; run < plan.runs(); run += part_.count) {
      numbers.push_back(run);
    }
    return numbers;
  }

  void list_runs(const Plan& plan, cli::Options& options, cli::Result& result) const {
    for (const auto* name :
         {"out", "report", "each-run", "runs-folder", "jobs", "progress", "stale", "merge"}) {
      options.unused(name, "--list only prints the commands");
    }
    cli::Value::List lines;
    for (const std::size_t number : own_runs(plan)) {
      lines.emplace_back(plan.run(number).command_line());
      result.text += lines.back().text() + "\n";
    }
    result.fields.push_back({"commands", std::move(lines)});
  }

  void check(const Plan& plan, cli::Options& options) {
    if (merge_) {
      for (const auto* name : {"jobs", "progress", "stale", "part"}) {
        options.unused(name, "--merge runs nothing");
      }
    }
    if (options.given("part")) {
      for (const auto* name : {"each-run", "report"}) options.unused(name, "give it to --merge");
      if (folder_) return;
    }
    if (!out_) throw BadInput{"name the CSV with --out FILE.csv"};

    for (const Setting& setting : plan.settings) {
      if (setting.is_input) cli::protect_from_outputs(options, setting.words.front());
    }
    if (!folder_ && (!out_->has_extension() || out_->extension() == ".runs")) {
      options.refuse("out", "end the name with .csv, or else give --runs-folder");
    }
    if (!folder_) folder_ = std::filesystem::path{*out_}.replace_extension(".runs");
  }

  /// Those of `numbers` that have to run.
  std::vector<std::size_t> pending(const std::vector<std::size_t>& numbers, const Plan& plan,
                                   Store& store) const {
    std::vector<std::size_t> left;
    for (const std::size_t number : numbers) {
      const Run run = plan.run(number);
      const Record fresh = store.blank_record(run);
      const auto stored = store.load(run);
      if (stored && stored->is_final()) {
        if (stored->stands_for(fresh) || stale_ == "keep") continue;
        if (!stale_) refuse_stale(*stored, fresh);
      }
      left.push_back(number);
    }
    return left;
  }

  [[noreturn]] void refuse_stale(const Record& stored, const Record& fresh) const {
    throw BadInput{fmt::format(
        "'{}' holds runs {}; give --stale rerun to replace them, or --stale keep to use them",
        folder_.value_or("").string(),
        stored.build == fresh.build
            ? "whose input file or program has changed since"
            : fmt::format("of another build or RTL ({}, not {})", stored.build, fresh.build))};
  }

  void run_part(const Plan& plan, Store& store, cli::Result& result) const {
    const auto numbers = own_runs(plan);
    const auto left = pending(numbers, plan, store);
    store.create();
    Progress progress{numbers.size() - left.size(), left.size(), progress_};
    Workers workers{store, make_commands_};
    bool has_changed = false;
    for (const std::size_t number : left) {
      if (workers.busy() == static_cast<std::size_t>(jobs_)) progress.count(workers.wait());
      Run run = plan.run(number);
      has_changed = store.look_again(run) && stale_ != "keep";
      if (has_changed) break;
      workers.start(std::move(run));
    }
    while (workers.busy() > 0) progress.count(workers.wait());
    if (has_changed) {
      throw BadInput{
          "the sweep has stopped, since the RTL, an input file or a program has changed during it; "
          "run it again with --stale rerun or --stale keep"};
    }
    result.figure("ran", "ran", left.size());
    result.figure("kept", "kept", numbers.size() - left.size(), "from before");
  }

  void report_part(const Plan& plan, const Store& store, cli::Result& result) const {
    std::vector<Failure> failures;
    for (const std::size_t number : own_runs(plan)) {
      const Run run = plan.run(number);
      if (auto failure = failure_of(run, store.load(run))) failures.push_back(*failure);
    }
    report_failures(failures, result);
  }

  void report(const Plan& plan, const Results& results, cli::Result& result) const {
    constexpr std::size_t kMostRowsShown = 100;
    result.totals = results.totals;
    if (results.rows.size() <= kMostRowsShown) result.text.insert(0, results.summary() + "\n");
    report_failures(results.failures, result);
    result.warning = results.warning;
    if (results.is_mixed && stale_ != "keep") {
      result.warning =
          "the runs come from different builds, RTL or input files; "
          "the sweep with --stale rerun makes them alike" +
          (results.warning ? ". Also, " + *results.warning : "");
    }
    result.fields.push_back({"points", plan.points.size()});
    result.fields.push_back({"runs", plan.runs()});
    result.line(
        "wrote", out_.value_or("").string(),
        fmt::format("({}, {})", counted(plan.points.size(), "point"), counted(plan.runs(), "run")));
  }

  cli::CommandMaker make_commands_;
  std::filesystem::path file_;
  std::optional<std::filesystem::path> out_;
  std::optional<std::filesystem::path> report_;
  std::optional<std::filesystem::path> folder_;
  std::optional<std::string> stale_;
  Part part_;
  int jobs_ = available_cores();
  bool each_run_ = false;
  bool progress_ = false;
  bool list_ = false;
  bool merge_ = false;
};

}  // namespace
}  // namespace wormfold::sweep

std::unique_ptr<wormfold::cli::Command> wormfold::cli::make_sweep_command(
    CommandMaker make_commands) {
  return std::make_unique<sweep::SweepCommand>(std::move(make_commands));
}
