// Compiled into traced models only, together with Verilator's output.
#include "signal_writer.hpp"

#include <verilated_fst_c.h>

#include <limits>
#include <vector>

#include "Vnode.h"

namespace wormfold {
namespace {

class FstWriter final : public SignalWriter {
 public:
  FstWriter(std::span<VerilatedModel* const> nodes, const char* path) {
    for (VerilatedModel* model : nodes) {
      model->contextp()->traceEverOn(true);
      nodes_.push_back(static_cast<Vnode*>(model));
      nodes_.back()->trace(&file_, std::numeric_limits<int>::max());
    }
    file_.open(path);
  }

  void write(std::uint64_t cycle) override {
    // No clock moves, so this only carries the inputs through the logic that reads them.
    for (Vnode* node : nodes_) node->eval();
    file_.dump(cycle);
  }

 private:
  std::vector<Vnode*> nodes_;
  VerilatedFstC file_;
};

}  // namespace
}  // namespace wormfold

wormfold::SignalWriter* wormfold_make_signal_writer(std::span<VerilatedModel* const> nodes,
                                                    const char* path) {
  return new wormfold::FstWriter{nodes, path};
}
