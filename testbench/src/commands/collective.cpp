#include <fmt/core.h>

#include "wormfold/cli/command.hpp"
#include "wormfold/cli/common_options.hpp"
#include "wormfold/cli/table.hpp"
#include "wormfold/collective_experiment.hpp"
#include "wormfold/files.hpp"
#include "wormfold/rank_csv.hpp"
#include "wormfold/reproducible.hpp"

namespace wormfold::cli {
namespace {

class CollectiveCommand : public Command {
 public:
  [[nodiscard]] About about() const override {
    return {"collective",
            "Run one collective on the RTL network, check its result and count its cycles",
            {"wormfold collective allreduce --topology mesh:8x8 --bytes 4KiB --algorithm offload",
             "wormfold collective broadcast --topology hypercube:4 --root 3 --algorithm binomial",
             "wormfold collective reduce --nodes 5,0,9 --dtype i32 --op max --count 4 --json"}};
  }

  [[nodiscard]] bool observable() const override { return true; }

  void declare(Options& options) override {
    options.heading("Collective");
    declare_call(options, experiment_.call);
    options.add("count", experiment_.call.count, "elements per rank, as MPI counts them");
    options.add("bytes", bytes_, "the count as a size, such as 64KiB");
    declare_nodes(options, experiment_.run);
    declare_algorithm(options, experiment_.driver);
    declare_protocols(options, experiment_.driver);
    options.add("skew", experiment_.skew, "ranks call at random times up to N cycles apart");
    options.add("background", experiment_.background_load,
                "uniform traffic alongside, in flits per node per cycle", 0.0, 1.0);
    options.add("input", input_, "one row of numbers per rank, in place of random data")
        .placeholder = "FILE.csv";
    options.add_output("output", output_, "FILE.csv", "one row per rank that gets a result");
    options.exclusive({"count", "bytes", "input"});

    declare_network(options, experiment_.network);
    declare_hosts(options, experiment_.driver);
    declare_limits(options, experiment_.run);
  }

  void run(Options& options, Result& result) override {
    experiment_.run.observer = result.observer;
    check(options);
    load_data(options, result);

    // A run that fails reports this.
    result.fields = {{"verified", false}};
    const auto measured = measure(experiment_, result.totals);
    if (output_) write_file(*output_, format_outputs(measured.outputs, experiment_.call));
    result.fields.clear();
    report(measured, result);
  }

 private:
  void check(Options& options) {
    Call& call = experiment_.call;
    check_nodes(options, experiment_.network, experiment_.run);
    check_call(options, call, experiment_.ranks());
    check_protocols(options, broadcast_protocol(experiment_.driver.algorithm).has_value());
    if (call.collective == Collective::barrier) {
      for (const auto* name : {"count", "bytes", "input", "output"}) {
        options.unused(name, "a barrier carries no data");
      }
    }
    if (experiment_.driver.reproducible && !reproducible::applies(call)) {
      options.unused("reproducible", "it is for sums of f32 and f64");
    }
  }

  void load_data(Options& options, Result& result) {
    Call& call = experiment_.call;
    const std::size_t element_size = call.element_size();
    if (input_) {
      experiment_.inputs = parse_inputs(read_text_file(*input_), input_->string(), call,
                                        experiment_.ranks(), &result.warning);
    } else if (bytes_) {
      options.blame("bytes", [&] { call.count = elements_in(*bytes_, call); });
    }
    options.blame(bytes_ ? "bytes" : "count", [&] { call.validate(experiment_.ranks()); });
    bytes_ = Bytes{call.count * element_size};
  }

  [[nodiscard]] std::string describe_call() const {
    const Call& call = experiment_.call;
    std::string text{name_of(call.collective)};
    if (call.collective == Collective::barrier) return text;
    if (call.reduces()) text += fmt::format(" ({})", name_of(call.op));
    text += fmt::format(" of {} x {} ({})", call.count, name_of(call.type),
                        format_bytes(call.count * call.element_size()));
    if (call.has_root()) text += fmt::format(", root {}", call.root);
    if (call.collective == Collective::shift) text += fmt::format(", by {}", call.shift);
    return text;
  }

  void report(const CollectiveResult& measured, Result& result) const {
    result.line("collective", describe_call());
    result.line("ranks", experiment_.ranks(), "on " + experiment_.network.topology.name());
    result.figure("algorithm", "algorithm", measured.path.algorithm);
    result.figure("offloaded", "offloaded", measured.path.offloaded);
    result.figure("reason", "reason", measured.path.reason);
    result.figure("cycles", "time", measured.cycles, "cycles");
    result.figure("lower_bound_cycles", "lower bound", measured.lower_bound_cycles, "cycles");
    result.figure("setup_cycles", "set-up", measured.setup_cycles, "cycles, beforehand");
    result.line("link traffic", measured.link_flits, "flits");
    report_losses(measured, result);
    result.figure("verified", "verified", experiment_.driver.check);
  }

  void report_losses(const CollectiveResult& measured, Result& result) const {
    result.fields.push_back({"retransmissions", measured.retransmissions()});
    if (experiment_.network.has_link_retry()) {
      result.figure("link_errors", "link errors", measured.link_errors.damaged);
      result.figure("link_repeats", "link repeats", measured.link_errors.repeated,
                    "flits and credits");
    }
    if (!broadcast_protocol(measured.path.algorithm)) return;
    const BroadcastCounters& counted = measured.protocol;
    result.figure("dropped_datagrams", "dropped", counted.dropped, "datagrams, with no buffer");
    result.figure("lost_datagrams", "lost", counted.lost_datagrams, "datagrams");
    result.figure("lost_acknowledgements", "lost", counted.lost_acknowledgements, "reports");
    result.figure("polls", "polls", counted.polls);
    result.figure("repairs", "repairs", counted.repairs, "packets");
    result.figure("duplicates", "duplicates", counted.duplicates, "packets");
    result.figure("root_buffer_bytes", "root's buffers", counted.peak_buffer_bytes, "bytes");
  }

  CollectiveExperiment experiment_{.call = {.type = DataType::f64, .count = 1}};
  std::optional<Bytes> bytes_;
  std::optional<std::filesystem::path> input_;
  std::optional<std::filesystem::path> output_;
};

}  // namespace

std::unique_ptr<Command> make_collective_command() {
  return std::make_unique<CollectiveCommand>();
}

}  // namespace wormfold::cli
