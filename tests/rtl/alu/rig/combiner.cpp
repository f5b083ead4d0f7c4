#include "combiner.hpp"

#include <optional>
#include <stdexcept>

#include "dut.hpp"

namespace wormfold::alu {
namespace {

constexpr std::size_t kTags = 16;

/// A model, with its pins looked up once.
struct Combiner {
  explicit Combiner(Build build)
      : dut{rtl::variants_of("wf_combiner").at(static_cast<int>(build)), 1},
        words{words_in(build)} {}

  void apply(const Job& job, std::size_t cycle) {
    reset.set(job.reset);
    valid.set(job.valid);
    op.set(static_cast<rtl::Word>(job.op));
    type.set(static_cast<rtl::Word>(job.type));
    present.set(job.present);
    tag.set(cycle % kTags);
    for (int i = 0; i < 3; ++i) {
      for (int w = 0; w < words; ++w) operands.element(i).field(w, 64).set(job.operands[i][w]);
    }
    dut.settle();
  }

  [[nodiscard]] Flit flit_on(const rtl::Pin& pin) const {
    return {pin.get(), words > 1 ? pin.field(1, 64).get() : 0};
  }

  rtl::Dut dut;
  int words;
  rtl::Pin reset = dut["rst_i"], valid = dut["valid_i"], op = dut["op_i"];
  rtl::Pin type = dut["data_type_i"], present = dut["present_i"], tag = dut["tag_i"];
  rtl::Pin operands = dut["operand_i"], busy = dut["busy_o"];
  rtl::Pin is_quick = dut["is_quick_o"], quick = dut["quick_o"];
  rtl::Pin deep_valid = dut["deep_valid_o"], deep_tag = dut["deep_tag_o"], deep = dut["deep_o"];
};

}  // namespace

std::vector<Outcome> run(Build build, std::span<const Job> jobs) {
  static std::array<std::optional<Combiner>, 3> combiners;
  auto& model = combiners.at(static_cast<int>(build));
  if (!model) model.emplace(build);
  model->apply({.valid = false, .reset = true}, 0);
  model->dut.tick();

  std::vector<Outcome> outcomes(jobs.size() + kTags);
  const Job idle{.valid = false};
  for (std::size_t cycle = 0; cycle < outcomes.size(); ++cycle) {
    model->apply(cycle < jobs.size() ? jobs[cycle] : idle, cycle);
    outcomes[cycle].busy = model->busy.get() != 0;
    const auto record = [&](std::size_t latency, const rtl::Pin& result) {
      if (cycle - latency >= jobs.size() || outcomes[cycle - latency].latency != kNoResult) {
        throw std::runtime_error("the combiner gave a result that no job was waiting for");
      }
      outcomes[cycle - latency].result = model->flit_on(result);
      outcomes[cycle - latency].latency = static_cast<int>(latency);
    };
    if (model->is_quick.get() != 0) record(0, model->quick);
    if (model->deep_valid.get() != 0) record((cycle - model->deep_tag.get()) % kTags, model->deep);
    model->dut.tick();
  }
  outcomes.resize(jobs.size());
  return outcomes;
}

}  // namespace wormfold::alu
