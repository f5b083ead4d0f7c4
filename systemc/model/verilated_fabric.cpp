// One Verilated wf_node for each node, and the wires between them. Compiled once for each RTL
// parameter set, together with Verilator's output.
//
// A node's outputs depend on its registers alone, so nodes can be clocked in any order, and by any
// thread.
#include <algorithm>
#include <cstring>
#include <utility>

#include "verilated_region.hpp"

namespace wormfold {
namespace {

/// With fewer busy nodes for each thread, handing them over takes longer than clocking them.
constexpr std::size_t kNodesWorthAThread = 16;

class VerilatedFabric final : public Fabric {
 public:
  explicit VerilatedFabric(const Wiring& wiring)
      : team_{wiring.team}, slot_count_(wiring.link_delay + 2), on_dead_link_{wiring.on_dead_link} {
    context_.threads(1);
    const std::size_t nodes = wiring.straps.size();
    const std::size_t regions = team_ != nullptr ? team_->size() : 1;
    for (std::size_t n = 0; n < nodes; ++n) region_of_.push_back(n * regions / nodes);
    regions_.reserve(regions);
    for (std::size_t number = 0; number < regions; ++number) {
      regions_.emplace_back(context_, wiring, region_of_, number, regions, slot_count_);
    }
  }

  void sample(std::uint32_t n, HostOutputs& outputs) const override { node(n).sample(outputs); }

  void drive(std::uint32_t n, const HostInputs& inputs) override {
    regions_[region_of_[n]].drive(n, inputs);
  }

  void step(std::uint64_t cycle) override {
    // The next slot was filled `link_delay` + 1 edges ago.
    const std::size_t next = slots_.arriving + 1 == slot_count_ ? 0 : slots_.arriving + 1;
    slots_ = {.arriving = next, .leaving = slots_.arriving};
    if (threads_pay()) {
      team_->run([this, cycle](std::size_t part) {
        regions_[part].deliver(regions_, slots_);
        regions_[part].clock(cycle, slots_);
      });
    } else {
      for (Region& region : regions_) region.deliver(regions_, slots_);
      if (watcher_ != nullptr) show(cycle);
      for (Region& region : regions_) region.clock(cycle, slots_);
    }

    clocked_ = 0;
    for (const Region& region : regions_) {
      clocked_ += region.clocked();
      if (const auto end = region.dead_end(); kRetry && end) on_dead_link_(*end, cycle);
    }
  }

  [[nodiscard]] bool busy() const override { return std::ranges::any_of(regions_, &Region::busy); }

  [[nodiscard]] std::vector<NodeRange> parts() const override {
    std::vector<NodeRange> ranges(regions_.size());
    std::ranges::transform(regions_, ranges.begin(), &Region::nodes);
    return ranges;
  }

  void for_each_part(const Team::Job& job) override {
    if (threads_pay()) return team_->run(job);
    for (std::size_t part = 0; part < regions_.size(); ++part) job(part);
  }

  [[nodiscard]] std::span<const std::uint32_t> offering(std::size_t part) const override {
    return regions_[part].offering();
  }

  [[nodiscard]] std::uint64_t link_flits() const override {
    std::uint64_t flits = 0;
    for (const Region& region : regions_) flits += region.link_flits();
    return flits;
  }

  [[nodiscard]] LinkErrors link_errors() const override {
    LinkErrors errors;
    for (const Region& region : regions_) {
      errors.damaged += region.link_errors().damaged;
      errors.repeated += region.link_errors().repeated;
    }
    return errors;
  }

  [[nodiscard]] VcState vc_state(std::uint32_t n, int port, int vc) const override {
    return probe_vc(node(n).pins(), port, vc);
  }

  void count_vcs(std::uint64_t first, std::uint64_t end) override {
    for (Region& region : regions_) region.count_vcs({first, end});
  }

  [[nodiscard]] VcCounters vc_counters(std::uint32_t n, int port, int vc) const override {
    return regions_[region_of_[n]].tally(n).counters(port, vc);
  }

  void watch(PinWatcher& watcher) override { watcher_ = &watcher; }
  [[nodiscard]] VerilatedModel& model(std::uint32_t n) override { return node(n).model(); }

 private:
  [[nodiscard]] const VerilatedNode& node(std::uint32_t n) const {
    return regions_[region_of_[n]].node(n);
  }

  [[nodiscard]] bool threads_pay() const {
    return team_ != nullptr && watcher_ == nullptr &&
           clocked_ >= kNodesWorthAThread * regions_.size();
  }

  /// Retry refuses what is damaged or out of turn.
  [[nodiscard]] bool is_taken(const Signal& signal) const {
    if (!kRetry) return true;
    node(signal.to.node).model().eval();
    return node(signal.to.node).link_status(signal.to.port).delivers;
  }

  [[gnu::cold]] void show(std::uint64_t cycle) {
    std::vector<Signal> arrived;
    for (Region& region : regions_) {
      for (const Wires& wires : region.sent(slots_.arriving)) {
        arrived.insert(arrived.end(), wires.signals.begin(), wires.signals.end());
      }
    }
    // In an order that does not depend on the regions.
    std::ranges::sort(arrived, {}, [](const Signal& s) { return std::pair{s.to.node, s.to.port}; });
    for (const Signal& signal : arrived) {
      if (!is_flit(signal.tag) || !is_taken(signal)) continue;
      std::uint64_t word = 0;
      std::memcpy(&word, signal.data.data(), sizeof word);
      watcher_->flit(cycle, signal.to, hw::FlitTag::unpack(signal.tag), word);
    }
    watcher_->settled(cycle);
  }

  VerilatedContext context_;
  std::shared_ptr<Team> team_;
  std::vector<std::uint8_t> region_of_;
  std::vector<Region> regions_;
  std::size_t slot_count_;
  Slots slots_;
  std::size_t clocked_ = 0;  // nodes, at the last edge
  decltype(Wiring::on_dead_link) on_dead_link_;
  PinWatcher* watcher_ = nullptr;
};

}  // namespace
}  // namespace wormfold

wormfold::Fabric* wormfold_make_fabric(const wormfold::Wiring& wiring) {
  return new wormfold::VerilatedFabric{wiring};
}
