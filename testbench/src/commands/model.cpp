#include <fmt/core.h>

#include <algorithm>

#include "commands/sizes.hpp"
#include "wormfold/algorithms.hpp"
#include "wormfold/cli/common_options.hpp"
#include "wormfold/cli/table.hpp"
#include "wormfold/model_fit.hpp"

namespace wormfold::cli {
namespace {

constexpr std::string_view kLegend =
    "T(m) = t_s + t_0 + l t_h + m t_w is one message of m flits, and k the number of segments.\n"
    "C(m) and R(m) are a message that is combined as it arrives: at most T(m) + m t_c.\n";

Fields to_fields(const MeanMessage& message) {
  return {{"topology", message.topology.name()},
          {"link_cycles_per_flit", message.link_cycles_per_flit},
          {"cycles", message.measured},
          {"formula_cycles", message.formula}};
}

std::string format_error(const Contender& contender) {
  if (!contender.estimate || contender.estimate->cycles == 0) return "";
  const double ratio = static_cast<double>(contender.cycles) / contender.estimate->cycles;
  return fmt::format("{:+.1f}%", 100 * (ratio - 1));
}

class ModelCommand : public Command {
 public:
  [[nodiscard]] About about() const override {
    return {"model",
            "Fit t_s, t_h, t_w and t_c from the RTL, and set each cost formula beside its cycles",
            {"wormfold model --topology hypercube:3",
             "wormfold model --collectives broadcast,scan --sizes 8,16KiB --link-latency 2",
             "wormfold model --equal-wires --sizes 8,1KiB"}};
  }

  void declare(Options& options) override {
    for (const auto& entry : hw::names<Collective>) collectives_.push_back(entry.first);
    options.heading("Model");
    options.add("collectives", collectives_, "whose formulas to check");
    options.add("sizes", sizes_, "of each rank's vector or block, such as 8,1KiB");
    options.add("equal-wires", equal_wires_,
                "instead, set a torus against a hypercube at 16, 64 and 256 nodes");
    declare_network(options, base_.network);
    declare_hosts(options, base_.driver);
  }

  void run(Options& options, Result& result) override {
    if (equal_wires_) return run_equal_wires(options, result);
    if (std::ranges::count(collectives_, Collective::barrier) == std::ssize(collectives_) &&
        options.given("sizes")) {
      result.warning = "sizes has no effect: a barrier carries no data";
    }
    std::vector<CollectiveExperiment> experiments;
    for (const Collective collective : collectives_) {
      base_.call.collective = collective;
      const auto sized = at_each_size(options, sizes_, base_);
      experiments.insert(experiments.end(), sized.begin(), sized.end());
    }
    const CostParameters fit = fit_cost_parameters(base_.network, base_.driver, result.totals);
    report_fit(fit, result);
    check_formulas(experiments, fit, result);
  }

 private:
  void report_fit(const CostParameters& fit, Result& result) const {
    const CostParameters design = CostParameters::of(base_.group().machine());
    Table table{{"parameter", "fitted", "by design", "cycles"}};
    Fields fitted;
    const auto add = [&](const char* name, double CostParameters::*member, const char* unit) {
      table.add_row(
          {name, fmt::format("{:.3f}", fit.*member), fmt::format("{:.3f}", design.*member), unit});
      fitted.push_back({name, fit.*member});
    };
    add("t_s", &CostParameters::startup, "of the host per message");
    add("t_0", &CostParameters::ends, "in the interfaces per message");
    add("t_h", &CostParameters::hop, "per hop");
    add("t_w", &CostParameters::flit, "per flit on a link");
    add("t_c", &CostParameters::combine, "of the host per flit combined");
    result.fields.push_back({"parameters", std::move(fitted)});
    result.text = table.text();
  }

  static void check_formulas(const std::vector<CollectiveExperiment>& experiments,
                             const CostParameters& fit, Result& result) {
    Table table{{"collective", "size", "algorithm", "cycles", "formula", "off by", "links",
                 "formula without contention"}};
    Value::List rows;
    for (const auto& experiment : experiments) {
      const Collective collective = experiment.call.collective;
      const Comparison comparison = compare(experiment, {.parameters = fit}, result.totals);
      for (const Contender& one : comparison.contenders) {
        if (!one.ran()) continue;
        const std::string formula = one.is_offload()
                                        ? std::string{offload_formula(collective)}
                                        : find_algorithm(collective, one.algorithm).formula;
        table.add_row({std::string{name_of(collective)}, format_bytes(bytes_of(experiment)),
                       one.algorithm, std::to_string(one.cycles), format_estimate(one),
                       format_error(one), one.estimate && one.estimate->contended ? "shared" : "",
                       formula});
        Fields row = cli::to_fields(one);
        row.insert(row.begin(), {{"collective", name_of(collective)},
                                 {"bytes", bytes_of(experiment)},
                                 {"formula", formula}});
        rows.emplace_back(std::move(row));
      }
    }
    result.fields.push_back({"formulas", std::move(rows)});
    result.text += fmt::format("\n{}\n{}", table.text(), kLegend);
  }

  void run_equal_wires(Options& options, Result& result) {
    for (const auto* name : {"topology", "dimension-order", "link-cycles-per-flit"}) {
      options.unused(name, "the study of equal wires chooses its networks");
    }
    for (const auto* name : {"collectives", "host-combine"}) {
      options.unused(name, "the study of equal wires times single messages");
    }
    // Every node has a buffer, as in a broadcast.
    at_each_size(
        options, sizes_,
        {.network = {.topology = Topology::hypercube(8)}, .call = {Collective::broadcast}});
    Table table{{"nodes", "size", "torus", "formula", "hypercube", "formula", "faster"}};
    Value::List rows;
    const auto cycles = [](double mean) { return fmt::format("{:.1f}", mean); };
    for (const std::size_t nodes : {16, 64, 256}) {
      for (const Bytes size : sizes_) {
        const auto [torus, cube] =
            study_equal_wires(nodes, size.count, base_.network, base_.driver, result.totals);
        const char* faster = torus.measured < cube.measured   ? "torus"
                             : cube.measured < torus.measured ? "hypercube"
                                                              : "neither";
        table.add_row({std::to_string(nodes), format_bytes(size.count), cycles(torus.measured),
                       cycles(torus.formula), cycles(cube.measured), cycles(cube.formula), faster});
        rows.emplace_back(Fields{{"nodes", nodes},
                                 {"bytes", size.count},
                                 {"torus", to_fields(torus)},
                                 {"hypercube", to_fields(cube)}});
      }
    }
    result.fields.push_back({"equal_wires", std::move(rows)});
    result.text =
        "Mean cycles of one message, with as many wires at each router\n\n" + table.text();
  }

  CollectiveExperiment base_{.call = {.type = DataType::f64}};
  std::vector<Collective> collectives_;
  std::vector<Bytes> sizes_{{8}, {2048}};
  bool equal_wires_ = false;
};

}  // namespace

std::unique_ptr<Command> make_model_command() {
  return std::make_unique<ModelCommand>();
}

}  // namespace wormfold::cli
