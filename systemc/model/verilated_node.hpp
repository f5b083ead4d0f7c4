// One Verilated wf_node, seen from its pins.
#pragma once

#include <verilated.h>

#include <array>
#include <cstring>
#include <memory>
#include <string>
#include <utility>

#include "Vnode.h"
#include "Vnode___024root.h"
#include "wormfold/fabric.hpp"

namespace wormfold {

using Pins = Vnode___024root;

inline constexpr int kLinks = sizeof(Pins::link_tag_i) / sizeof(IData);
inline constexpr int kDims = sizeof(Pins::dimension_i) / sizeof(QData);
inline constexpr std::size_t kFlitBytes = sizeof(Pins::send_tdata_i);
// Without retry, a frame is one unused wire.
inline constexpr bool kRetry = sizeof(Pins::link_frame_i) > kLinks;

inline constexpr auto kPacketFlit = hw::FlitTag{.packet = true}.pack();
inline constexpr auto kCollectiveFlit = hw::FlitTag{.collective = true}.pack();
inline constexpr auto kVcCredit = hw::Credit{.vcs = (1U << hw::kMaxVcs) - 1}.pack();
inline constexpr auto kRuleCredits =
    hw::Credit{.from_fan = {.valid = true}, .from_fold = {.valid = true}}.pack();

inline bool is_flit(IData tag) {
  return (tag & (kPacketFlit | kCollectiveFlit)) != 0;
}

/// One direction of one link, for one cycle.
struct Signal {
  Wiring::End to;
  IData tag;
  IData credit;
  std::array<std::byte, kFlitBytes> data;
  QData frame = 0;
};

/// The node says itself which of its clocks it needs, so the others are left out.
class VerilatedNode {
 public:
  VerilatedNode(VerilatedContext& context, const Wiring& wiring, std::uint32_t number)
      : model_{std::make_unique<Vnode>(&context, ("node" + std::to_string(number)).c_str())},
        pins_{model_->rootp} {
    pins_->straps_i = wiring.straps[number].pack();
    for (int d = 0; d < kDims; ++d) pins_->dimension_i[d] = wiring.dimensions[d].pack();
    pins_->rst_i = 1;
    model_->eval();
    clocks_ = (1U << hw::Domains::bits) - 1;
    pulse();
    pins_->rst_i = 0;
    clocks_ = 0;
  }

  [[nodiscard]] Vnode& model() const { return *model_; }
  [[nodiscard]] const Pins& pins() const { return *pins_; }
  [[nodiscard]] bool needs_edge() const { return clocks_ != 0; }
  [[nodiscard]] bool offers() const {
    return (pins_->receive_tvalid_o | pins_->result_tvalid_o) != 0;
  }

  [[nodiscard]] hw::LinkStatus link_status(std::uint32_t port) const {
    return hw::LinkStatus::unpack(pins_->link_status_o[port]);
  }

  void sample(HostOutputs& outputs) const {
    const Pins& pins = *pins_;
    const bool responds = (pins.bvalid_o | pins.rvalid_o) != 0;
    outputs = {.receive = bytes_if(pins.receive_tvalid_o != 0, pins.receive_tdata_o),
               .result = bytes_if(pins.result_tvalid_o != 0, pins.result_tdata_o),
               .placement = pins.receive_tuser_o,
               .register_data = responds ? pins.rdata_o : 0,
               .operand_room = pins.operand_room_o,
               .result_rule = pins.result_tid_o,
               .result_last = pins.result_tlast_o != 0,
               .command_ready = pins.command_tready_o != 0,
               .send_ready = pins.send_tready_o != 0,
               .write_ready = pins.awready_o != 0,
               .read_ready = pins.arready_o != 0,
               .response_valid = responds};
  }

  void drive(const HostInputs& inputs) {
    set_host_pins(*pins_, inputs);
    driven_ = true;
    clocks_ |=
        hw::Domains{.collective = inputs.for_collectives(), .host = inputs.for_packets()}.pack();
  }

  void take(const Signal& signal) {
    Pins& pins = *pins_;
    pins.link_tag_i[signal.to.port] = signal.tag;
    pins.link_credit_i[signal.to.port] = signal.credit;
    copy_flit(&pins.link_data_i[signal.to.port], signal.data.data());
    if (kRetry) pins.link_frame_i[signal.to.port] = signal.frame;
    const hw::Domains reached{
        .links = kRetry,
        .collective = ((signal.tag & kCollectiveFlit) | (signal.credit & kRuleCredits)) != 0,
        .router = ((signal.tag & kPacketFlit) | (signal.credit & kVcCredit)) != 0};
    clocks_ |= reached.pack();
  }

  /// One clock edge, after which nothing is offered any more.
  void pulse() {
    Pins& pins = *pins_;
    pins.clk_i = clocks_;
#if VM_TRACE
    // A waveform shows wf_node at the top, so its clocks need an evaluation to fall.
    model_->eval();
    pins.clk_i = 0;
#else
    pins.edge_i ^= 1;
#endif
    model_->eval();
    clocks_ = pins.busy_o;

    for (int p = 0; p < kLinks; ++p) pins.link_tag_i[p] = pins.link_credit_i[p] = 0;
    for (int p = 0; kRetry && p < kLinks; ++p) pins.link_frame_i[p] = 0;
    if (std::exchange(driven_, false)) set_host_pins(pins, {});
  }

  /// A bit for each port that sends something.
  [[nodiscard]] unsigned sending_ports() const {
    const Pins& pins = *pins_;
    unsigned ports = 0;
    for (int p = 0; p < kLinks; ++p) {
      const auto valid = (pins.link_tag_o[p] & (kPacketFlit | kCollectiveFlit)) |
                         (pins.link_credit_o[p] & (kVcCredit | kRuleCredits));
      ports |= unsigned{kRetry ? pins.link_frame_o[p] != 0 : valid != 0} << p;
    }
    return ports;
  }

  /// In place, since a copy of what was just stored field by field stalls the processor.
  void read(int port, Signal& signal) const {
    signal.tag = pins_->link_tag_o[port];
    signal.credit = pins_->link_credit_o[port];
    copy_flit(signal.data.data(), &pins_->link_data_o[port]);
    if (kRetry) signal.frame = pins_->link_frame_o[port];
  }

 private:
  template <typename Port>
  static const std::byte* bytes_if(bool valid, const Port& port) {
    return valid ? reinterpret_cast<const std::byte*>(&port) : nullptr;
  }

  static void copy_flit(void* to, const void* from) {
    std::memcpy(to, from, kFlitBytes);
  }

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

  std::unique_ptr<Vnode> model_;
  Pins* pins_;
  std::uint8_t clocks_ = 0;  // needed at the next edge
  bool driven_ = false;
};

}  // namespace wormfold
