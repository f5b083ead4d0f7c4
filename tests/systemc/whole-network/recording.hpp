#pragma once

#include <cstring>
#include <memory>
#include <optional>
#include <ostream>
#include <tuple>
#include <vector>

#include "wormfold/fabric.hpp"

namespace wormfold::testing {

/// A 64-bit flit, if its TVALID is high.
using Beat = std::optional<std::uint64_t>;

inline Beat beat_at(const std::byte* flit) {
  if (flit == nullptr) return std::nullopt;
  std::uint64_t value = 0;
  std::memcpy(&value, flit, sizeof value);
  return value;
}

/// All that a host can see in one cycle. Values count only beside their valid bits.
struct Seen {
  Beat receive;
  std::uint64_t placement = 0;
  Beat result;
  unsigned result_rule = 0;
  bool result_last = false;
  std::optional<std::uint32_t> response;
  unsigned operand_room = 0;
  std::tuple<bool, bool, bool, bool> readies;

  Seen() = default;
  explicit Seen(const HostOutputs& pins)
      : receive{beat_at(pins.receive)},
        placement{receive ? pins.placement : 0},
        result{beat_at(pins.result)},
        result_rule{result ? pins.result_rule : 0U},
        result_last{result && pins.result_last},
        response{pins.response_valid ? std::optional{pins.register_data} : std::nullopt},
        operand_room{pins.operand_room},
        readies{pins.command_ready, pins.send_ready, pins.write_ready, pins.read_ready} {}

  bool operator==(const Seen&) const = default;

  friend std::ostream& operator<<(std::ostream& out, const Seen& seen) {
    const auto& [command, send, write, read] = seen.readies;
    out << std::hex << "readies " << command << send << write << read << ", room "
        << seen.operand_room;
    if (seen.receive) out << ", receive " << *seen.receive << " for " << seen.placement;
    if (seen.result) out << ", result " << *seen.result << " of rule " << seen.result_rule;
    if (seen.response) out << ", response " << *seen.response;
    return out << std::dec;
  }
};

struct Driven {
  HostInputs pins;
  Beat send;
  Beat operand;
};

/// Every host's pins in a cycle that the fast model did not skip.
struct Frame {
  std::uint64_t cycle = 0;
  std::vector<Seen> seen;
  std::vector<Driven> driven;
};

class Recorder final : public Fabric {
 public:
  Recorder(std::unique_ptr<Fabric> real, std::size_t nodes, std::vector<Frame>& frames)
      : real_{std::move(real)}, driven_(nodes), frames_{frames} {}

  void drive(std::uint32_t node, const HostInputs& inputs) override {
    driven_[node] = {inputs, beat_at(inputs.send), beat_at(inputs.operand)};
    real_->drive(node, inputs);
  }

  void step(std::uint64_t cycle) override {
    Frame& frame = frames_.emplace_back(Frame{.cycle = cycle, .driven = driven_});
    for (std::uint32_t node = 0; node < driven_.size(); ++node) {
      HostOutputs outputs;
      sample(node, outputs);
      frame.seen.emplace_back(outputs);
      driven_[node] = {};
    }
    real_->step(cycle);
  }

  void sample(std::uint32_t node, HostOutputs& outputs) const override {
    real_->sample(node, outputs);
  }
  [[nodiscard]] bool busy() const override { return real_->busy(); }
  [[nodiscard]] std::vector<NodeRange> parts() const override { return real_->parts(); }
  void for_each_part(const Team::Job& job) override { real_->for_each_part(job); }
  [[nodiscard]] std::span<const std::uint32_t> offering(std::size_t part) const override {
    return real_->offering(part);
  }
  [[nodiscard]] std::uint64_t link_flits() const override { return real_->link_flits(); }
  [[nodiscard]] LinkErrors link_errors() const override { return real_->link_errors(); }
  [[nodiscard]] VcState vc_state(std::uint32_t node, int port, int vc) const override {
    return real_->vc_state(node, port, vc);
  }
  void count_vcs(std::uint64_t first, std::uint64_t end) override { real_->count_vcs(first, end); }
  [[nodiscard]] VcCounters vc_counters(std::uint32_t node, int port, int vc) const override {
    return real_->vc_counters(node, port, vc);
  }
  void watch(PinWatcher& watcher) override { real_->watch(watcher); }
  [[nodiscard]] VerilatedModel& model(std::uint32_t node) override { return real_->model(node); }

 private:
  std::unique_ptr<Fabric> real_;
  std::vector<Driven> driven_;
  std::vector<Frame>& frames_;
};

}  // namespace wormfold::testing
