#include "combiner.hpp"

#include <stdexcept>

#include "Vfull.h"
#include "Vno_multipliers.h"
#include "Vwide_integer.h"

namespace wormfold::alu {
namespace {

constexpr std::size_t kTags = 16;

void put(QData& port, const Flit& flit) {
  port = flit[0];
}

void put(VlWide<4>& port, const Flit& flit) {
  for (int i = 0; i < 4; ++i) port[i] = static_cast<EData>(flit[i / 2] >> 32 * (i % 2));
}

Flit get(QData port) {
  return {port, 0};
}

Flit get(const VlWide<4>& port) {
  return {port[0] | QData{port[1]} << 32, port[2] | QData{port[3]} << 32};
}

template <typename Model>
void apply(Model& model, const Job& job, std::size_t cycle) {
  model.clk_i = 0;
  model.rst_i = job.reset;
  model.valid_i = job.valid;
  model.op_i = static_cast<CData>(job.op);
  model.data_type_i = static_cast<CData>(job.type);
  model.present_i = job.present;
  model.tag_i = cycle % kTags;
  for (int i = 0; i < 3; ++i) put(model.operand_i[i], job.operands[i]);
  model.eval();
}

template <typename Model>
void tick(Model& model) {
  model.clk_i = 1;
  model.eval();
}

template <typename Model>
std::vector<Outcome> run_on(std::span<const Job> jobs) {
  VerilatedContext context;
  context.randReset(2);
  context.randSeed(1);
  Model model{&context};
  apply(model, {.valid = false, .reset = true}, 0);
  tick(model);

  std::vector<Outcome> outcomes(jobs.size() + kTags);
  const Job idle{.valid = false};
  for (std::size_t cycle = 0; cycle < outcomes.size(); ++cycle) {
    apply(model, cycle < jobs.size() ? jobs[cycle] : idle, cycle);
    outcomes[cycle].busy = model.busy_o;
    const auto record = [&](std::size_t latency, const Flit& result) {
      if (cycle - latency >= jobs.size() || outcomes[cycle - latency].latency != kNoResult) {
        throw std::runtime_error("the combiner gave a result that no job was waiting for");
      }
      outcomes[cycle - latency].result = result;
      outcomes[cycle - latency].latency = static_cast<int>(latency);
    };
    if (model.is_quick_o) record(0, get(model.quick_o));
    if (model.deep_valid_o) record((cycle - model.deep_tag_o) % kTags, get(model.deep_o));
    tick(model);
  }
  outcomes.resize(jobs.size());
  return outcomes;
}

}  // namespace

std::vector<Outcome> run(Build build, std::span<const Job> jobs) {
  if (build == Build::no_multipliers) return run_on<Vno_multipliers>(jobs);
  if (build == Build::wide_integer) return run_on<Vwide_integer>(jobs);
  return run_on<Vfull>(jobs);
}

}  // namespace wormfold::alu
