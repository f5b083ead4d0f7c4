#include "wormfold/comparison.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "wormfold/algorithms.hpp"
#include "wormfold/observer.hpp"

namespace wormfold {
namespace {

/// Why the hardware cannot run the call, or nothing.
std::string offload_obstacle(CollectiveExperiment experiment) {
  experiment.driver.algorithm = "offload";
  try {
    experiment.validate();
  } catch (const BadInput& refusal) {
    return refusal.what();
  }
  return {};
}

}  // namespace

std::vector<std::string> contender_names(Collective collective, bool protocols) {
  std::vector<std::string> names{"offload"};
  for (const Algorithm* algorithm : algorithms_for(collective)) names.push_back(algorithm->name);
  if (protocols && collective == Collective::broadcast) {
    for (const auto& entry : hw::names<BroadcastProtocol>) names.emplace_back(entry.second);
  }
  return names;
}

const Contender* Comparison::find(std::string_view algorithm) const {
  const auto found = std::ranges::find(contenders, algorithm, &Contender::algorithm);
  return found != contenders.end() && found->ran() ? &*found : nullptr;
}

const Contender* Comparison::best_software() const {
  const Contender* best = nullptr;
  for (const Contender& one : contenders) {
    if (one.ran() && !one.is_offload() && !one.is_protocol() &&
        (!best || one.cycles < best->cycles))
      best = &one;
  }
  return best;
}

std::optional<double> Comparison::speed_up() const {
  const Contender* offload = find("offload");
  const Contender* software = best_software();
  if (!offload || !software || offload->cycles == 0) return std::nullopt;
  return static_cast<double>(software->cycles) / static_cast<double>(offload->cycles);
}

Comparison compare(CollectiveExperiment experiment, const ComparisonOptions& options,
                   Totals& totals) {
  experiment.driver.algorithm = "software";
  experiment.validate();
  const Call& call = experiment.call;
  const Group group = experiment.group();
  const CostModel model{group, options.parameters.value_or(CostParameters::of(group.machine()))};
  const std::string no_offload = offload_obstacle(experiment);
  const Choice software = choose_software(group, call);
  const Algorithm* automatic = (no_offload.empty() ? choose(group, call) : software).algorithm;

  Comparison comparison{.lower_bound_cycles = lower_bound_cycles(group, call),
                        .automatic = automatic ? automatic->name : "offload"};
  for (const auto& name : options.algorithms.empty()
                              ? contender_names(call.collective, options.protocols)
                              : options.algorithms) {
    Contender& contender = comparison.contenders.emplace_back(Contender{name});
    if (contender.is_protocol()) continue;
    if (contender.is_offload()) {
      contender.skipped = no_offload;
      if (contender.ran()) contender.estimate = Estimate{offload_cycles(model, call).value()};
      continue;
    }
    const Algorithm& algorithm = find_algorithm(call.collective, name);
    contender = {algorithm.name, algorithm.why_not(group, call)};
    if (!contender.ran() || !algorithm.cost) continue;
    contender.estimate = algorithm.cost(model, call);
    if (options.prune && contender.estimate->cycles > *options.prune * software.cycles) {
      contender.skipped = fmt::format("its estimate is over {} times the lowest", *options.prune);
    }
  }

  for (Contender& contender : comparison.contenders) {
    if (!contender.ran()) continue;
    experiment.driver.algorithm = contender.algorithm;
    if (Observer* observer = experiment.run.observer) {
      observer->announce(fmt::format("{}, {} B", contender.algorithm, call.block_bytes(0)));
    }
    const CollectiveResult measured = measure(experiment, totals);
    contender.cycles = measured.cycles;
    contender.link_flits = measured.link_flits;
    contender.retransmissions = measured.retransmissions();
    if (contender.is_protocol()) contender.root_buffer_bytes = measured.protocol.peak_buffer_bytes;
  }
  return comparison;
}

}  // namespace wormfold
