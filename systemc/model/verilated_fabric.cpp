// One Verilated wf_node for each node, and the wires between them. Compiled once for each RTL
// parameter set, together with Verilator's output.
//
// A node's outputs depend on its registers alone, so nodes can be clocked in any order; and it says
// itself which of its clocks it needs, so the others are left out.
#include <verilated.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "Vnode.h"
#include "Vnode___024root.h"
#include "wormfold/fabric.hpp"

namespace wormfold {
namespace {

using Pins = Vnode___024root;

constexpr int kLinks = sizeof(Pins::link_tag_i) / sizeof(IData);
constexpr int kDims = sizeof(Pins::dimension_i) / sizeof(QData);
constexpr std::size_t kFlitBytes = sizeof(Pins::send_tdata_i);
// Without retry, a frame is one unused wire.
constexpr bool kRetry = sizeof(Pins::link_frame_i) > kLinks;

constexpr unsigned kAllClocks = (1U << hw::Domains::bits) - 1;

constexpr auto kPacketFlit = hw::FlitTag{.packet = true}.pack();
constexpr auto kCollectiveFlit = hw::FlitTag{.collective = true}.pack();
constexpr auto kVcCredit = hw::Credit{.vc_valid = true}.pack();
constexpr auto kRuleCredits =
    hw::Credit{.from_fan = {.valid = true}, .from_fold = {.valid = true}}.pack();

template <typename Port>
const std::byte* bytes_if(bool valid, const Port& port) {
  return valid ? reinterpret_cast<const std::byte*>(&port) : nullptr;
}

bool is_flit(IData tag) {
  return (tag & (kPacketFlit | kCollectiveFlit)) != 0;
}

/// The VC that passes a flit on in this cycle.
hw::Credit freed_at(const Pins& pins, int port) {
  if (!kRetry) return hw::Credit::unpack(pins.link_credit_o[port]);
  const auto status = hw::LinkStatus::unpack(pins.link_status_o[port]);
  return {.vc = status.vc, .vc_valid = status.vc_freed};
}

class VerilatedFabric final : public Fabric {
 public:
  explicit VerilatedFabric(const Wiring& wiring)
      : nodes_(wiring.straps.size()),
        awake_((nodes_.size() + 63) / 64),
        in_flight_(wiring.link_delay + 1),
        damage_{wiring.damage},
        on_dead_link_{wiring.on_dead_link} {
    context_.threads(1);
    for (std::size_t n = 0; n < nodes_.size(); ++n) {
      Node& node = nodes_[n];
      node.model = std::make_unique<Vnode>(&context_, ("node" + std::to_string(n)).c_str());
      node.pins = node.model->rootp;
      std::ranges::copy(wiring.far_ends[n], node.far_ends.begin());
      node.pins->straps_i = wiring.straps[n].pack();
      for (int d = 0; d < kDims; ++d) node.pins->dimension_i[d] = wiring.dimensions[d].pack();
      node.pins->rst_i = 1;
      node.model->eval();
      pulse(node, kAllClocks);
      node.pins->rst_i = 0;
    }
  }

  void sample(std::uint32_t node, HostOutputs& outputs) const override {
    const Pins& pins = *nodes_[node].pins;
    outputs = {.receive = bytes_if(pins.receive_tvalid_o != 0, pins.receive_tdata_o),
               .result = bytes_if(pins.result_tvalid_o != 0, pins.result_tdata_o),
               .placement = pins.receive_tuser_o,
               .register_data = pins.rdata_o,
               .operand_room = pins.operand_room_o,
               .result_rule = pins.result_tid_o,
               .result_last = pins.result_tlast_o != 0,
               .command_ready = pins.command_tready_o != 0,
               .send_ready = pins.send_tready_o != 0,
               .write_ready = pins.awready_o != 0,
               .read_ready = pins.arready_o != 0,
               .response_valid = (pins.bvalid_o | pins.rvalid_o) != 0};
  }

  void drive(std::uint32_t node, const HostInputs& inputs) override {
    set_host_pins(*nodes_[node].pins, inputs);
    nodes_[node].driven = true;
    wake(node,
         hw::Domains{.collective = inputs.for_collectives(), .host = inputs.for_packets()}.pack());
  }

  void step(std::uint64_t cycle) override {
    // What was sent `link_delay` cycles ago arrives, and this edge's outputs take its place.
    std::vector<Signal>& wires = in_flight_[next_wires_];
    if (++next_wires_ == in_flight_.size()) next_wires_ = 0;
    for (const Signal& signal : wires) deliver(signal);
    if (watcher_ != nullptr) show(cycle, wires);
    signals_ -= wires.size();
    wires.clear();

    any_awake_ = false;
    offering_.clear();
    for (std::size_t word = 0; word < awake_.size(); ++word) {
      for (auto rest = std::exchange(awake_[word], 0); rest != 0; rest &= rest - 1) {
        const auto n = static_cast<std::uint32_t>(word * 64 + std::countr_zero(rest));
        if (!tallies_.empty()) tally(n, cycle + 1);
        clock(n, wires);
      }
    }
    signals_ += wires.size();
    if (damage_) damage(wires, cycle + 1);
    if (kRetry && dead_end_) on_dead_link_(*dead_end_, cycle);
  }

  [[nodiscard]] bool busy() const override { return any_awake_ || signals_ != 0; }
  [[nodiscard]] std::span<const std::uint32_t> offering() const override { return offering_; }
  [[nodiscard]] std::uint64_t link_flits() const override { return link_flits_; }
  [[nodiscard]] LinkErrors link_errors() const override { return link_errors_; }

  [[nodiscard]] VcState vc_state(std::uint32_t node, int port, int vc) const override {
    const Pins& pins = *nodes_[node].pins;
    const auto probe = hw::Probe::unpack(pins.probe_o[port]);
    const auto field = [vc](std::uint64_t packed, int bits) {
      return static_cast<unsigned>(packed >> (vc * bits)) & ((1U << bits) - 1);
    };
    return {.occupied = field(probe.occupied, 1) != 0,
            .wanted_port = static_cast<int>(field(probe.wanted_ports, hw::kPortBits)),
            .wanted_vcs = field(pins.probe_wanted_vcs_o[port], hw::kMaxVcs)};
  }

  void count_vcs(std::uint64_t first, std::uint64_t end) override {
    tallies_.assign(nodes_.size(), {.counted_to = first});
    count_end_ = end;
  }

  [[nodiscard]] VcCounters vc_counters(std::uint32_t node, int port, int vc) const override {
    return tallies_[node].vcs[port][vc];
  }

  void watch(PinWatcher& watcher) override { watcher_ = &watcher; }
  [[nodiscard]] VerilatedModel& model(std::uint32_t node) override { return *nodes_[node].model; }

 private:
  struct Node {
    std::unique_ptr<Vnode> model;
    Pins* pins = nullptr;
    std::uint8_t clocks = 0;  // needed at the next edge
    bool driven = false;
    std::array<Wiring::End, kLinks> far_ends;
  };

  /// One direction of one link, for one cycle.
  struct Signal {
    Wiring::End to;
    IData tag;
    IData credit;
    std::array<std::byte, kFlitBytes> data;
    QData frame = 0;
  };

  struct Tally {
    std::uint64_t counted_to = 0;
    std::array<std::array<VcCounters, hw::kMaxVcs>, kLinks> vcs{};
  };

  static void set_host_pins(Pins& pins, const HostInputs& inputs) {
    pins.command_tvalid_i = inputs.command_valid;
    pins.command_tdata_i = inputs.command;
    pins.send_tvalid_i = inputs.send != nullptr;
    if (inputs.send != nullptr) copy_flit(&pins.send_tdata_i, inputs.send);
    pins.receive_tready_i = inputs.receive_ready;
    pins.operand_tvalid_i = inputs.operand != nullptr;
    if (inputs.operand != nullptr) copy_flit(&pins.operand_tdata_i, inputs.operand);
    pins.operand_tdest_i = inputs.operand_channel;
    pins.operand_tlast_i = inputs.operand_last;
    pins.result_tready_i = inputs.result_ready;
    pins.awvalid_i = pins.wvalid_i = inputs.write_valid;
    pins.arvalid_i = inputs.read_valid;
    pins.awaddr_i = pins.araddr_i = inputs.register_offset;
    pins.wdata_i = inputs.register_data;
    pins.bready_i = pins.rready_i = inputs.response_ready;
  }

  static void copy_flit(void* to, const void* from) { std::memcpy(to, from, kFlitBytes); }

  /// A rising edge, and then the falling one with nothing offered any more.
  static void pulse(Node& node, unsigned clocks) {
    Pins& pins = *node.pins;
    pins.clk_i = clocks;
    node.model->eval();

    pins.clk_i = 0;
    for (int p = 0; p < kLinks; ++p) pins.link_tag_i[p] = pins.link_credit_i[p] = 0;
    for (int p = 0; kRetry && p < kLinks; ++p) pins.link_frame_i[p] = 0;
    if (std::exchange(node.driven, false)) set_host_pins(pins, {});
    node.model->eval();
  }

  void wake(std::uint32_t node, unsigned clocks) {
    nodes_[node].clocks |= clocks;
    awake_[node / 64] |= std::uint64_t{clocks != 0} << (node % 64);
    any_awake_ |= clocks != 0;
  }

  void deliver(const Signal& signal) {
    Pins& pins = *nodes_[signal.to.node].pins;
    pins.link_tag_i[signal.to.port] = signal.tag;
    pins.link_credit_i[signal.to.port] = signal.credit;
    copy_flit(&pins.link_data_i[signal.to.port], signal.data.data());
    if constexpr (kRetry) {
      pins.link_frame_i[signal.to.port] = signal.frame;
    } else {
      link_flits_ += is_flit(signal.tag) ? 1 : 0;
    }
    const hw::Domains reached{
        .links = kRetry,
        .collective = ((signal.tag & kCollectiveFlit) | (signal.credit & kRuleCredits)) != 0,
        .router = ((signal.tag & kPacketFlit) | (signal.credit & kVcCredit)) != 0};
    wake(signal.to.node, reached.pack());
  }

  /// Retry refuses what is damaged or out of turn.
  bool is_taken(const Signal& signal) {
    if (!kRetry) return true;
    Node& node = nodes_[signal.to.node];
    node.model->eval();
    return hw::LinkStatus::unpack(node.pins->link_status_o[signal.to.port]).delivers;
  }

  void damage(std::vector<Signal>& sent, std::uint64_t cycle) {
    for (Signal& signal : sent) {
      const LinkWires wires{signal.data, signal.tag, signal.credit, signal.frame};
      link_errors_.damaged += damage_(signal.to, cycle, wires) ? 1 : 0;
    }
  }

  void count_retries(std::uint32_t n) {
    const Pins& pins = *nodes_[n].pins;
    for (std::uint32_t p = 0; p < kLinks; ++p) {
      const auto status = hw::LinkStatus::unpack(pins.link_status_o[p]);
      link_errors_.repeated += status.repeats ? 1 : 0;
      link_flits_ += is_flit(pins.link_tag_o[p]) && !status.repeats ? 1 : 0;
      if (status.dead && !dead_end_) dead_end_ = {n, p};
    }
  }

  [[gnu::cold]] void show(std::uint64_t cycle, const std::vector<Signal>& arrived) {
    for (const Signal& signal : arrived) {
      if (!is_flit(signal.tag) || !is_taken(signal)) continue;
      std::uint64_t word = 0;
      std::memcpy(&word, signal.data.data(), sizeof word);
      watcher_->flit(cycle, signal.to, hw::FlitTag::unpack(signal.tag), word);
    }
    watcher_->settled(cycle);
  }

  void clock(std::uint32_t n, std::vector<Signal>& wires) {
    Node& node = nodes_[n];
    pulse(node, std::exchange(node.clocks, 0));

    const Pins& pins = *node.pins;
    unsigned live = 0;
    for (int p = 0; p < kLinks; ++p) {
      const auto valid = (pins.link_tag_o[p] & (kPacketFlit | kCollectiveFlit)) |
                         (pins.link_credit_o[p] & (kVcCredit | kRuleCredits));
      live |= unsigned{kRetry ? pins.link_frame_o[p] != 0 : valid != 0} << p;
    }
    for (; live != 0; live &= live - 1) {
      const int p = std::countr_zero(live);
      wires.push_back({node.far_ends[p], pins.link_tag_o[p], pins.link_credit_o[p], {}});
      copy_flit(wires.back().data.data(), &pins.link_data_o[p]);
      if (kRetry) wires.back().frame = pins.link_frame_o[p];
    }
    if (kRetry) count_retries(n);
    if ((pins.receive_tvalid_o | pins.result_tvalid_o) != 0) offering_.push_back(n);
    wake(n, pins.busy_o);
  }

  /// Books the node's present state for the cycles before `end`, in which it has not changed.
  void tally(std::uint32_t n, std::uint64_t end) {
    Tally& tally = tallies_[n];
    end = std::min(end, count_end_);
    if (end <= tally.counted_to) return;
    const std::uint64_t cycles = end - std::exchange(tally.counted_to, end);
    for (int p = 0; p < kLinks; ++p) {
      const auto probe = hw::Probe::unpack(nodes_[n].pins->probe_o[p]);
      const hw::Credit credit = freed_at(*nodes_[n].pins, p);
      for (unsigned rest = probe.occupied; rest != 0; rest &= rest - 1) {
        const unsigned vc = std::countr_zero(rest);
        VcCounters& counters = tally.vcs[p][vc];
        if (credit.vc_valid && credit.vc == vc) {
          counters.busy += cycles;
        } else if ((probe.ready >> vc & 1U) != 0) {
          counters.lost_arbitration += cycles;
        } else {
          counters.waiting_for_credit += cycles;
        }
      }
    }
  }

  VerilatedContext context_;
  std::vector<Node> nodes_;
  std::vector<std::uint64_t> awake_;  // a bit for each node
  bool any_awake_ = false;
  std::vector<std::vector<Signal>> in_flight_;  // a ring, by the cycle of arrival
  decltype(Wiring::damage) damage_;
  decltype(Wiring::on_dead_link) on_dead_link_;
  LinkErrors link_errors_;
  std::optional<Wiring::End> dead_end_;
  std::size_t next_wires_ = 0;
  std::size_t signals_ = 0;
  std::vector<std::uint32_t> offering_;
  std::uint64_t link_flits_ = 0;
  std::vector<Tally> tallies_;
  std::uint64_t count_end_ = 0;
  PinWatcher* watcher_ = nullptr;
};

}  // namespace
}  // namespace wormfold

wormfold::Fabric* wormfold_make_fabric(const wormfold::Wiring& wiring) {
  return new wormfold::VerilatedFabric{wiring};
}
