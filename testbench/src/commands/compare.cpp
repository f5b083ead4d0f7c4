#include <fmt/core.h>

#include "commands/sizes.hpp"
#include "text.hpp"
#include "wormfold/algorithms.hpp"
#include "wormfold/cli/common_options.hpp"
#include "wormfold/cli/table.hpp"

namespace wormfold::cli {
namespace {

std::string cycles_of(const Contender* contender) {
  return contender ? std::to_string(contender->cycles) : "";
}

std::string note_on(const Contender& contender) {
  if (!contender.ran() || (!contender.root_buffer_bytes && contender.retransmissions == 0)) {
    return contender.skipped;
  }
  std::string note = fmt::format("{} retransmissions", contender.retransmissions);
  if (const auto& bytes = contender.root_buffer_bytes) {
    note += fmt::format(", {} in the root's buffers", format_bytes(*bytes));
  }
  return note;
}

Fields to_fields(std::size_t bytes, const Comparison& comparison) {
  Value::List algorithms;
  for (const Contender& contender : comparison.contenders) {
    Fields fields = cli::to_fields(contender);
    const auto& buffers = contender.root_buffer_bytes;
    fields.push_back(
        {"retransmissions", contender.ran() ? Value(contender.retransmissions) : Value()});
    fields.push_back({"root_buffer_bytes", buffers ? Value(*buffers) : Value()});
    algorithms.emplace_back(std::move(fields));
  }
  const Contender* best = comparison.best_software();
  return {{"bytes", bytes},
          {"lower_bound_cycles", comparison.lower_bound_cycles},
          {"best_software", best ? Value(best->algorithm) : Value()},
          {"speed_up", comparison.speed_up()},
          {"auto", comparison.automatic},
          {"algorithms", std::move(algorithms)}};
}

class CompareCommand : public Command {
 public:
  [[nodiscard]] About about() const override {
    return {"compare",
            "Run every algorithm of a collective, offload included, over a range of sizes",
            {"wormfold compare allreduce --topology hypercube:4",
             "wormfold compare broadcast --sizes 8,16KiB --algorithms offload,binomial,pipeline"}};
  }

  [[nodiscard]] bool observable() const override { return true; }

  void declare(Options& options) override {
    options.heading("Comparison");
    declare_call(options, base_.call);
    options.add("sizes", sizes_, "of each rank's vector or block, such as 8,1KiB,64KiB");
    options.add("algorithms", choices_.algorithms, "only these, such as offload,ring");
    options.add("prune", choices_.prune, "skip software estimated at over X times the fastest", 1.0,
                1e9);
    declare_nodes(options, base_.run);
    options.add("skew", base_.skew, "ranks call at random times up to N cycles apart");
    declare_protocols(options, base_.driver);
    declare_network(options, base_.network);
    declare_hosts(options, base_.driver);
    declare_limits(options, base_.run);
  }

  void run(Options& options, Result& result) override {
    base_.run.observer = result.observer;
    check(options, result);
    Table details{{"size", "algorithm", "cycles", "formula", "link flits", "note"}};
    Table summary{
        {"size", "lower bound", "offload", "best software", "by", "speed-up", "auto takes"}};
    Value::List sizes;
    for (const auto& experiment : at_each_size(options, sizes_, base_)) {
      const Comparison comparison = compare(experiment, choices_, result.totals);
      const std::string size = format_bytes(bytes_of(experiment));
      for (const Contender& one : comparison.contenders) {
        details.add_row({size, one.algorithm, one.ran() ? cycles_of(&one) : "",
                         format_estimate(one), one.ran() ? std::to_string(one.link_flits) : "",
                         note_on(one)});
      }
      const Contender* best = comparison.best_software();
      const auto speed_up = comparison.speed_up();
      summary.add_row({size, std::to_string(comparison.lower_bound_cycles),
                       cycles_of(comparison.find("offload")), cycles_of(best),
                       best ? best->algorithm : "",
                       speed_up ? fmt::format("{:.2f}", *speed_up) : "", comparison.automatic});
      sizes.emplace_back(to_fields(bytes_of(experiment), comparison));
      // After each size, so that a failure at the next loses none.
      result.fields = {{"verified", false}, {"sizes", sizes}};
      result.text = fmt::format("{} by {} ranks on {}; times are in cycles\n\n{}\n{}",
                                name_of(base_.call.collective), base_.ranks(),
                                base_.network.topology.name(), details.text(), summary.text());
    }
    result.fields.front().value = base_.driver.check;
  }

 private:
  [[nodiscard]] std::string resolve(const std::string& name) const {
    const Collective collective = base_.call.collective;
    if (collective != Collective::broadcast) {
      return name == paths::kOffload ? name : find_algorithm(collective, name).name;
    }
    const auto names = contender_names(collective, true);
    const std::vector<std::string_view> choices{names.begin(), names.end()};
    return names[choose_name("broadcast algorithm", name, choices)];
  }

  void check(Options& options, Result& result) {
    check_nodes(options, base_.network, base_.run);
    check_call(options, base_.call, base_.ranks());
    if (base_.call.collective == Collective::barrier) {
      options.unused("sizes", "a barrier carries no data");
    }
    bool has_protocol =
        base_.call.collective == Collective::broadcast && choices_.algorithms.empty();
    bool has_software = choices_.algorithms.empty();
    for (auto& name : choices_.algorithms) {
      name = lower_case(name);
      options.blame("algorithms", [&] { name = resolve(name); });
      has_protocol |= broadcast_protocol(name).has_value();
      has_software |= name != paths::kOffload && !broadcast_protocol(name);
    }
    if (!has_software && options.given("prune")) {
      result.warning = "prune has no effect: no software is named that it could skip";
    }
    check_protocols(options, has_protocol);
  }

  CollectiveExperiment base_{.call = {.type = DataType::f64}};
  std::vector<Bytes> sizes_{{8}, {128}, {2048}, {8192}};
  ComparisonOptions choices_{.protocols = true};
};

}  // namespace

std::unique_ptr<Command> make_compare_command() {
  return std::make_unique<CompareCommand>();
}

}  // namespace wormfold::cli
