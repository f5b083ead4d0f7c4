#include "wormfold/collective_experiment.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <limits>
#include <optional>

#include "wormfold/arithmetic.hpp"
#include "wormfold/cluster.hpp"
#include "wormfold/cost_model.hpp"
#include "wormfold/names.hpp"
#include "wormfold/observer.hpp"
#include "wormfold/path_names.hpp"
#include "wormfold/random.hpp"
#include "wormfold/random_data.hpp"
#include "wormfold/reproducible.hpp"
#include "wormfold/synthetic_traffic.hpp"

namespace wormfold {
namespace {

/// The streams below it are the ranks' data.
constexpr std::uint64_t kSkewStream = Topology::kMaxNodes;

/// The bytes of a reproducible sum's limbs for each byte of its values.
std::size_t limb_ratio(const CollectiveExperiment& experiment) {
  // Random values span eight binades: one limb for an f32, and two for an f64.
  if (experiment.inputs.empty()) return 2;
  const DataType type = experiment.call.type;
  reproducible::Range all = reproducible::range_of(type, {});
  for (const auto& input : experiment.inputs) {
    const reproducible::Range own = reproducible::range_of(type, input);
    combine(reproducible::range_call(), std::as_bytes(std::span{&own, 1}),
            std::as_writable_bytes(std::span{&all, 1}));
  }
  const Call one_element{.type = type, .count = 1};
  return reproducible::limb_call(one_element, all).block_bytes(0) / size_of(type);
}

void require_memory(const CollectiveExperiment& experiment) {
  const auto memory = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  const std::size_t needed = experiment.memory_needed();
  if (needed <= memory) return;
  constexpr double kGiB = 1 << 30;
  throw BadInput{fmt::format(
      "this {} may need {:.1f} GiB for the data, scratch buffers and checks of its {} ranks; the "
      "limit is {:.1f} GiB, this machine's memory",
      name_of(experiment.call.collective), static_cast<double>(needed) / kGiB, experiment.ranks(),
      static_cast<double>(memory) / kGiB)};
}

RankData random_inputs(const CollectiveExperiment& experiment) {
  RankData inputs(experiment.ranks());
  for (int rank = 0; rank < experiment.ranks(); ++rank) {
    inputs[rank] = random_input(experiment.call, rank, experiment.ranks(), experiment.network.seed);
  }
  return inputs;
}

}  // namespace

int CollectiveExperiment::ranks() const {
  return static_cast<int>(run.nodes.empty() ? network.topology.size() : run.nodes.size());
}

Group CollectiveExperiment::group() const {
  const Machine machine{network, driver.costs, driver.bytes_to_push};
  return run.nodes.empty() ? Group{machine} : Group{machine, run.nodes};
}

std::size_t CollectiveExperiment::memory_needed() const {
  std::size_t input = 0;
  std::size_t data = 0;
  for (int rank = 0; rank < ranks(); ++rank) {
    input += call.input_bytes(rank, ranks());
    data += call.input_bytes(rank, ranks()) + call.output_bytes(rank, ranks());
  }
  const bool has_limbs = driver.reproducible && reproducible::applies(call);
  const std::size_t limbs = has_limbs ? limb_ratio(*this) : 0;
  // A reduction in software takes up to 3 vectors for scratch and messages. Unless it is
  // reproducible, the checker's replay takes 2 more.
  const bool may_reduce_on_hosts = call.reduces() && driver.algorithm != paths::kOffload;
  const std::size_t scratch = may_reduce_on_hosts ? (has_limbs ? 3 * limbs : 5) * input : 0;
  // The checker doubles the data, and other algorithms' scratch may double that.
  return std::max(4 * data, (2 + limbs) * data + scratch);
}

void CollectiveExperiment::validate() const {
  // The algorithm's name is checked below, against those of this collective alone.
  DriverConfig unnamed = driver;
  unnamed.algorithm = paths::kAuto;
  Cluster::validate(network, unnamed, run.nodes);
  call.validate(ranks());
  require_memory(*this);
  Cluster::validate_algorithm(group(), driver, call);
  if (skew > kMaxSkew) {
    throw BadInput{fmt::format("skew is {}; the limit is {} cycles", skew, kMaxSkew)};
  }
}

CollectiveResult measure(const CollectiveExperiment& experiment, Totals& totals) {
  experiment.validate();
  const Call& call = experiment.call;
  const int ranks = experiment.ranks();
  const RankData generated = experiment.inputs.empty() ? random_inputs(experiment) : RankData{};
  const RankData& inputs = experiment.inputs.empty() ? generated : experiment.inputs;

  CollectiveResult result{.lower_bound_cycles = lower_bound_cycles(experiment.group(), call),
                          .outputs = RankData(ranks)};
  RunOptions run = experiment.run;
  std::optional<SyntheticTraffic> background;
  if (experiment.background_load != 0) {
    run.background =
        &background.emplace(background_traffic(experiment.network, experiment.background_load));
  }
  Simulation simulation{experiment.network, experiment.driver, run};
  std::optional<Report> after_setup;
  Cycles first_call = std::numeric_limits<Cycles>::max();
  Cycles last_return = 0;

  const auto program = [&](Rank& rank) {
    const int id = rank.id();
    auto& output = result.outputs[id];
    output.resize(call.output_bytes(id, ranks));
    rank.world().prepare(call);
    simulation.align();
    if (!after_setup) {
      after_setup = simulation.so_far();
      if (run.observer) run.observer->measure(rank.now(), TrafficSource::kNever);
    }

    Random random{experiment.network.seed, kSkewStream + id};
    if (const Cycles delay = random.below(experiment.skew + 1); delay > 0) rank.compute(delay);
    first_call = std::min(first_call, rank.now());
    Path path = rank.world().run(call, inputs[id], output);
    last_return = std::max(last_return, rank.now());
    if (id == 0) result.path = std::move(path);
    result.protocol += rank.broadcast_counters();
  };
  const auto add_to_totals = [&] {
    const Report report = simulation.so_far();
    result.link_flits = report.link_flits - after_setup.value_or(report).link_flits;
    totals.simulated_cycles += report.cycles;
    totals.link_flits += result.link_flits;
  };

  try {
    simulation.run(program);
  } catch (const Error&) {
    add_to_totals();
    throw;
  }
  add_to_totals();
  const LinkErrors errors = simulation.so_far().link_errors;
  result.link_errors = {errors.damaged - after_setup->link_errors.damaged,
                        errors.repeated - after_setup->link_errors.repeated};
  result.setup_cycles = after_setup->cycles;
  result.cycles = last_return - first_call;
  return result;
}

}  // namespace wormfold
