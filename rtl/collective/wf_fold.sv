// The fold engine: joins up to three streams into one, a flit a cycle.
//
//   queues -> pick a channel -> [operands] -> headers, quick results ---> [ring] -> out
//                                         \-> pipelined results -----/
//
// A flit issues only with a credit for its target and a slot in the ring, so the arithmetic never
// stalls, and the ring puts results back in order. An input that has sent its last flit is absent
// from the rest of the operation; so members that disagree on the length still end together.
// A rule for datagrams joins nothing: each operation has one input, whichever has a flit.
module wf_fold
  import wf_pkg::*;
#(
    parameter int Links = 4,
    parameter int Channels = 8,
    parameter int Depth = 16,
    parameter int FlitBits = 64,
    parameter bit FloatingPoint = 1,
    parameter bit Multipliers = 1,
    localparam int Inputs = Links + 1  // the last is the host
) (
    input logic clk_i,
    input logic rst_i,

    input logic        rule_valid_i,
    /* verilator lint_off UNUSEDSIGNAL */
    input rule_write_t rule_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input logic [Channels-1:0] close_i,

    input  flit_tag_t    [Inputs-1:0]               tag_i,
    input  logic         [Inputs-1:0][FlitBits-1:0] data_i,
    output rule_credit_t [Inputs-1:0]               credit_o,

    input  logic [Channels-1:0] has_credit_i,
    output logic [Channels-1:0] take_credit_o,

    // The oldest result, offered until done_i.
    output logic                  valid_o,
    output offer_t                offer_o,
    output logic   [FlitBits-1:0] data_o,
    output logic   [FlitBits-1:0] host_data_o,
    input  logic                  done_i,

    output logic busy_o
);

  localparam int IndexBits = Channels > 1 ? $clog2(Channels) : 1;
  localparam int InputBits = $clog2(Inputs);
  localparam int SlotBits = 4;  // enough to cover the deepest arithmetic
  localparam int Slots = 1 << SlotBits;

  typedef logic [Channels-1:0] channels_t;

  // ---- Issue ----

  rule_t rule_q[1<<IndexBits];
  channels_t enabled_q, has_target_q, in_operation_q, datagrams_q;
  logic [Inputs-1:0] uses_q[1<<IndexBits];
  channels_t [Inputs-1:0] needs_q;  // the operation is not over for this input
  logic [SlotBits:0] issued_q, retired_q;

  channels_t [Inputs-1:0] occupied;
  channels_t ready, takes_any;
  logic [FlitBits-1:0] front[Inputs];
  logic [Inputs-1:0] front_last, pop;
  logic [IndexBits-1:0] channel;
  logic issues;

  // The flit that issued last.
  logic valid_q, is_header_q, last_q;
  logic [IndexBits-1:0] channel_q;

  wf_rule_queues #(
      .Inputs(Inputs),
      .Channels(Channels),
      .Depth(Depth),
      .FlitBits(FlitBits),
      .Engine(ENGINE_FOLD)
  ) u_queues (
      .clk_i,
      .rst_i,
      .tag_i,
      .data_i,
      .occupied_o(occupied),
      .channel_i(channel),
      .data_o(front),
      .last_o(front_last),
      .pop_i(pop),
      .credit_o
  );

  assign takes_any = datagrams_q & ~in_operation_q;

  always_comb begin
    ready = '1;
    for (int i = 0; i < Inputs; i++) ready &= occupied[i] | ~needs_q[i];
    if (takes_any != '0) for (int i = 0; i < Inputs; i++) ready |= occupied[i] & takes_any;
    ready &= enabled_q & (has_credit_i | ~has_target_q);
    if ((issued_q ^ retired_q) == (SlotBits + 1)'(Slots)) ready = '0;
    // A lone header may close its rule, which shows only in the next cycle.
    if (valid_q && is_header_q && last_q) ready[channel_q] = 1'b0;
  end

  wf_arbiter #(
      .Count(Channels)
  ) u_arbiter (
      .clk_i,
      .rst_i,
      .request_i(ready),
      .winner_o(channel),
      .used_i(issues)
  );

  assign issues = ready != '0;
  assign take_credit_o = (channels_t'(issues) << channel) & has_target_q;

  always_comb begin
    pop = '0;
    if (issues) begin
      for (int i = 0; i < Inputs; i++) pop[i] = needs_q[i][channel];
      if (takes_any[channel]) begin
        for (int i = 0; i < Inputs; i++) pop[i] = occupied[i][channel];
        pop &= ~(pop - 1'b1);
      end
    end
  end

  // ---- Combine ----

  logic [SlotBits-1:0] slot_q;
  logic [FlitBits-1:0] operand_q[3];
  logic [2:0] present_q;
  operation_t operation_q[1<<IndexBits];

  logic is_quick, deep_valid, combiner_busy;
  logic [FlitBits-1:0] quick, deep;
  logic [SlotBits-1:0] deep_slot;

  wf_combiner #(
      .FlitBits(FlitBits),
      .FloatingPoint(FloatingPoint),
      .Multipliers(Multipliers),
      .TagBits(SlotBits)
  ) u_combiner (
      .clk_i,
      .rst_i,
      .valid_i(valid_q && !is_header_q),
      .op_i(operation_q[channel_q].op),
      .data_type_i(operation_q[channel_q].data_type),
      .operand_i(operand_q),
      .present_i(present_q),
      .tag_i(slot_q),
      .is_quick_o(is_quick),
      .quick_o(quick),
      .deep_valid_o(deep_valid),
      .deep_tag_o(deep_slot),
      .deep_o(deep),
      .busy_o(combiner_busy)
  );

  // The first header, with every way in which the others differ from it marked.
  function automatic operation_t joined_header();
    operation_t joined, other;
    joined = HeaderBits'(present_q[0] ? operand_q[0] : present_q[1] ? operand_q[1] : operand_q[2]);
    for (int i = 1; i < 3; i++) begin
      other = HeaderBits'(operand_q[i]);
      if (present_q[i]) begin
        joined.disagreement |= other.disagreement | {
          {joined.call, joined.delivery, joined.op} != {other.call, other.delivery, other.op},
          joined.root != other.root,
          joined.data_type != other.data_type,
          joined.bytes != other.bytes
        };
      end
    end
    return joined;
  endfunction

  // ---- The ring ----

  typedef struct packed {
    logic [IndexBits-1:0] channel;
    logic last;
    logic is_deep;
    logic exclusive;
  } entry_t;

  entry_t entry_q[Slots], oldest;
  logic [FlitBits-1:0] quick_q[Slots], deep_q[Slots], exclusive_q[Slots];
  logic [Slots-1:0] filled_q;
  logic [SlotBits-1:0] oldest_slot;
  /* verilator lint_off UNUSEDSIGNAL */
  rule_t oldest_rule;
  /* verilator lint_on UNUSEDSIGNAL */

  assign oldest_slot = SlotBits'(retired_q);
  assign oldest = entry_q[oldest_slot];
  assign oldest_rule = rule_q[oldest.channel];
  assign valid_o = filled_q[oldest_slot];
  assign data_o = oldest.is_deep ? deep_q[oldest_slot] : quick_q[oldest_slot];
  assign host_data_o = oldest.exclusive ? exclusive_q[oldest_slot] : data_o;
  assign offer_o = '{
          channel: ChannelBits'(oldest.channel),
          target0: oldest_rule.target0,
          target1: target_t'(0),
          wanted: {oldest_rule.to_host, 1'b0, has_target_q[oldest.channel]},
          last: {3{oldest.last}},
          default: '0
      };
  assign busy_o = issues || issued_q != retired_q || combiner_busy;

  function automatic logic [Inputs-1:0] input_bit(logic [PortBits-1:0] port);
    return {1'b0, Links'(1) << port};
  endfunction

  always_ff @(posedge clk_i) begin
    valid_q <= issues;
    enabled_q <= enabled_q & ~close_i;
    if (issues) begin
      logic [PortBits-1:0] source0, source1;
      logic [Inputs-1:0] goes_on;
      source0 = rule_q[channel].source0;
      source1 = rule_q[channel].source1;
      goes_on = pop & ~front_last;
      operand_q[0] <= front[InputBits'(source0)];
      operand_q[1] <= front[InputBits'(source1)];
      operand_q[2] <= front[Links];
      present_q <= {pop[Links], |(pop & input_bit(source1)), |(pop & input_bit(source0))};
      is_header_q <= !in_operation_q[channel];
      last_q <= goes_on == '0;
      channel_q <= channel;
      slot_q <= SlotBits'(issued_q);
      issued_q <= issued_q + 1'b1;
      in_operation_q[channel] <= goes_on != '0;
      if (goes_on != pop || takes_any[channel]) begin
        if (goes_on == '0) goes_on = uses_q[channel];
        for (int i = 0; i < Inputs; i++) needs_q[i][channel] <= goes_on[i];
      end
    end

    if (valid_q) begin
      operation_t header;
      logic is_deep, exclusive;
      header = '0;
      is_deep = !is_header_q && !is_quick;
      exclusive = !is_header_q && operation_q[channel_q].delivery == DELIVER_EXCLUSIVE;
      if (is_header_q) begin
        header = joined_header();
        operation_q[channel_q] <= header;
        if (header.delivery == DELIVER_CLOSE) enabled_q[channel_q] <= 1'b0;
      end
      quick_q[slot_q] <= is_header_q ? FlitBits'(header) : quick;
      if (exclusive) exclusive_q[slot_q] <= operand_q[0];
      entry_q[slot_q] <= '{
          channel: channel_q,
          last: last_q,
          is_deep: is_deep,
          exclusive: exclusive
      };
      filled_q[slot_q] <= !is_deep;
    end
    if (deep_valid) begin
      deep_q[deep_slot]   <= deep;
      filled_q[deep_slot] <= 1'b1;
    end
    if (done_i) begin
      filled_q[oldest_slot] <= 1'b0;
      retired_q <= retired_q + 1'b1;
    end

    if (rule_valid_i && rule_i.id.engine == ENGINE_FOLD) begin
      logic [IndexBits-1:0] written;
      logic [Inputs-1:0] uses;
      written = IndexBits'(rule_i.id.channel);
      uses = input_bit(rule_i.rule.source0) | input_bit(rule_i.rule.source1);
      uses[Links] = rule_i.rule.from_host;
      rule_q[written] <= rule_i.rule;
      uses_q[written] <= uses;
      datagrams_q[written] <= rule_i.rule.datagrams;
      enabled_q[written] <= rule_i.rule.enabled && uses != '0;
      has_target_q[written] <= rule_i.rule.target0.port != PortBits'(PortNone);
      for (int i = 0; i < Inputs; i++) needs_q[i][written] <= uses[i];
    end

    if (rst_i) begin
      valid_q <= 1'b0;
      enabled_q <= '0;
      in_operation_q <= '0;
      datagrams_q <= '0;
      filled_q <= '0;
      issued_q <= '0;
      retired_q <= '0;
    end
  end

endmodule
