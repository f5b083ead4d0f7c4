// Unlike the other checks, this one looks inside: the ring of results has no ports.
/* verilator lint_off UNUSEDSIGNAL */
/* verilator lint_off PINCONNECTEMPTY */
module wf_fold_check
  import wf_pkg::*;
#(
    parameter int Channels = 8,
    parameter int SlotBits = 4,
    localparam int Slots = 1 << SlotBits
) (
    input logic                       clk_i,
    input logic                       rst_i,
    input logic                       rule_valid_i,
    input rule_write_t                rule_i,
    input logic        [Channels-1:0] has_credit_i,
    input logic        [Channels-1:0] take_credit_o,
    input logic                       valid_o,
    input offer_t                     offer_o,
    input logic                       done_i,

    input logic [Channels-1:0] enabled_q,
    input logic [  SlotBits:0] issued_q,
    input logic [  SlotBits:0] retired_q,
    input logic [   Slots-1:0] filled_q,
    input logic                valid_q,
    input logic [SlotBits-1:0] slot_q,
    input logic [Channels-1:0] issuing,

    // The combiner's pipeline.
    input logic [5:1]               deep_valid,
    input logic [5:1][SlotBits-1:0] deep_slot
);

  logic [SlotBits:0] in_ring;
  logic [Channels-1:0] has_results;
  logic [Slots-1:0] reserved, held, held_twice;

  wf_tally #(
      .Lanes(Channels),
      .Depth(Slots)
  ) u_results (
      .in_i(issuing),
      .out_i(Channels'(done_i) << offer_o.channel),
      .count_o(),
      .some_o(has_results),
      .full_o(),
      .*
  );

  // A slot is held by its result, or by operands on their way to it.
  always_comb begin
    in_ring = issued_q - retired_q;
    for (int s = 0; s < Slots; s++) begin
      reserved[s] = {1'b0, SlotBits'(s) - SlotBits'(retired_q)} < in_ring;
    end
    held = filled_q;
    held_twice = '0;
    for (int stage = 0; stage <= 5; stage++) begin
      logic [Slots-1:0] slot;
      slot = Slots'(1'({deep_valid, valid_q} >> stage));
      slot <<= SlotBits'({deep_slot, slot_q} >> stage * SlotBits);
      held_twice |= held & slot;
      held |= slot;
    end
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      if (done_i) given_done_was_offered : assert (valid_o);
      if (rule_valid_i && rule_i.id.engine == ENGINE_FOLD) begin
        given_rule_is_free : assert (!1'((enabled_q | has_results) >> rule_i.id.channel));
      end
      takes_only_credit_that_exists : assert ((take_credit_o & ~has_credit_i) == '0);
      ring_has_room : assert (int'(in_ring) <= Slots);
      each_result_has_its_slot : assert (held == reserved && held_twice == '0);
      ring_fills : cover (int'(in_ring) == Slots);
    end
  end

endmodule
/* verilator lint_on UNUSEDSIGNAL */
/* verilator lint_on PINCONNECTEMPTY */

bind wf_fold wf_fold_check #(
    .Channels(Channels),
    .SlotBits(SlotBits)
) u_check (
    .issuing(Channels'(issues) << channel),
    .deep_valid(u_combiner.valid_q),
    .deep_slot(u_combiner.tag_q),
    .*
);
