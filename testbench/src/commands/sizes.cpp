#include "commands/sizes.hpp"

#include <fmt/core.h>

#include <cmath>

#include "wormfold/cli/common_options.hpp"

namespace wormfold::cli {

std::vector<CollectiveExperiment> at_each_size(const Options& options,
                                               const std::vector<Bytes>& sizes,
                                               const CollectiveExperiment& base) {
  base.validate();
  if (base.call.collective == Collective::barrier) return {base};
  std::vector<CollectiveExperiment> experiments(sizes.size(), base);
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    options.blame("sizes", [&] {
      experiments[i].call.count = elements_in(sizes[i], base.call);
      experiments[i].validate();
    });
  }
  return experiments;
}

std::size_t bytes_of(const CollectiveExperiment& experiment) {
  return experiment.call.block_bytes(0);
}

Fields to_fields(const Contender& contender) {
  const auto if_ran = [&](const Value& value) { return contender.ran() ? value : Value(); };
  const auto& estimate = contender.estimate;
  return {{"algorithm", contender.algorithm},
          {"cycles", if_ran(contender.cycles)},
          {"link_flits", if_ran(contender.link_flits)},
          {"formula_cycles", estimate ? Value(std::llround(estimate->cycles)) : Value()},
          {"contended", estimate ? Value(estimate->contended) : Value()},
          {"skipped", contender.ran() ? Value() : Value(contender.skipped)}};
}

std::string format_estimate(const Contender& contender) {
  return contender.estimate ? fmt::format("{:.0f}", contender.estimate->cycles) : "";
}

}  // namespace wormfold::cli
