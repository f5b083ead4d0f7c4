// The fan engine: copies one stream to up to two links and the host, a flit a cycle. Everybody gets
// the header, and the header says who gets the data. Datagrams reach the host only if it has a
// buffer.
module wf_fan
  import wf_pkg::*;
#(
    parameter int Links = 4,
    parameter int Channels = 8,
    parameter int Depth = 16,
    parameter int FlitBits = 64,
    localparam int Inputs = Links + 1  // the last is this router's fold engine
) (
    input logic clk_i,
    input logic rst_i,

    input logic        rule_valid_i,
    /* verilator lint_off UNUSEDSIGNAL */
    input rule_write_t rule_i,
    /* verilator lint_on UNUSEDSIGNAL */

    input  flit_tag_t    [Inputs-1:0]               tag_i,
    input  logic         [Inputs-1:0][FlitBits-1:0] data_i,
    output rule_credit_t [Inputs-1:0]               credit_o,

    input  logic [Channels-1:0] has_credit0_i,
    input  logic [Channels-1:0] has_credit1_i,
    output logic [Channels-1:0] take_credit0_o,
    output logic [Channels-1:0] take_credit1_o,

    // A flit, offered until done_i.
    output logic                  valid_o,
    output offer_t                offer_o,
    output logic   [FlitBits-1:0] data_o,
    input  logic                  done_i,

    output logic datagram_o,  // one for the host starts, and needs a buffer
    input  logic has_buffer_i,

    // A closing header comes up only one branch of a tree for datagrams, but goes down them all.
    output logic [Channels-1:0] close_fold_o,

    output logic busy_o
);

  localparam int IndexBits = Channels > 1 ? $clog2(Channels) : 1;
  localparam int InputBits = $clog2(Inputs);

  typedef logic [Channels-1:0] channels_t;

  rule_t rule_q[1<<IndexBits];
  logic [InputBits-1:0] source_q[1<<IndexBits];
  channels_t enabled_q, in_operation_q, datagrams_q;
  channels_t to_target0_q, to_target1_q, to_host_q;  // where each channel's next flit goes

  channels_t [Inputs-1:0] occupied;
  channels_t ready, issued;
  logic [FlitBits-1:0] front[Inputs];
  logic [Inputs-1:0] front_last;
  logic [IndexBits-1:0] channel;
  logic issues, starts_datagram, names_host;

  wf_rule_queues #(
      .Inputs(Inputs),
      .Channels(Channels),
      .Depth(Depth),
      .FlitBits(FlitBits),
      .Engine(ENGINE_FAN)
  ) u_queues (
      .clk_i,
      .rst_i,
      .tag_i,
      .data_i,
      .occupied_o(occupied),
      .channel_i(channel),
      .data_o(front),
      .last_o(front_last),
      .pop_i(Inputs'(issues) << source_q[channel]),
      .credit_o
  );

  always_comb begin
    ready = '0;
    for (int i = 0; i < Inputs; i++) ready |= occupied[i];
    ready &= enabled_q & (has_credit0_i | ~to_target0_q) & (has_credit1_i | ~to_target1_q);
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

  assign issues = ready != '0 && (!valid_o || done_i);
  assign issued = channels_t'(issues) << channel;
  assign take_credit0_o = issued & to_target0_q;
  assign take_credit1_o = issued & to_target1_q;
  assign busy_o = valid_o || ready != '0;

  assign starts_datagram = (issued & datagrams_q & ~in_operation_q) != '0;

  always_comb begin
    names_host = 1'b0;
    datagram_o = 1'b0;
    if (starts_datagram) begin
      names_host = root_of(HeaderBits'(front[source_q[channel]])) == rule_q[channel].pivot;
      datagram_o = to_host_q[channel] && !names_host && !front_last[source_q[channel]];
    end
  end

  // Sets of ways out are {host, target 1, target 0}.
  /* verilator lint_off UNUSEDSIGNAL */
  function automatic logic [2:0] all_ways(rule_t rule);
    return {
      rule.to_host,
      rule.target1.port != PortBits'(PortNone),
      rule.target0.port != PortBits'(PortNone)
    };
  endfunction

  function automatic logic [NodeBits-1:0] root_of(operation_t header);
    return header.root;
  endfunction

  function automatic logic [2:0] ways_of_data(rule_t rule, operation_t header);
    if (header.delivery != DELIVER_ROOT) return 3'b111;
    if (header.root < rule.pivot) return 3'b001;
    return header.root == rule.pivot && rule.to_host ? 3'b100 : 3'b010;
  endfunction
  /* verilator lint_on UNUSEDSIGNAL */

  task automatic set_ways(logic [IndexBits-1:0] of, logic [2:0] ways);
    to_target0_q[of] <= ways[0];
    to_target1_q[of] <= ways[1];
    to_host_q[of] <= ways[2];
  endtask

  always_ff @(posedge clk_i) begin
    if (done_i) valid_o <= 1'b0;
    close_fold_o <= '0;
    if (issues) begin
      rule_t rule;
      operation_t header;
      logic [2:0] ways, goes_on;
      logic last;
      rule = rule_q[channel];
      header = HeaderBits'(front[source_q[channel]]);
      last = front_last[source_q[channel]];
      ways = {to_host_q[channel], to_target1_q[channel], to_target0_q[channel]};
      goes_on = last ? '0 : ways;
      if (!in_operation_q[channel]) begin
        goes_on &= ways_of_data(rule, header);
        if (header.delivery == DELIVER_CLOSE) enabled_q[channel] <= 1'b0;
      end
      if (starts_datagram) begin
        goes_on[2] = datagram_o && has_buffer_i;
        if (header.delivery == DELIVER_CLOSE) close_fold_o <= channels_t'(1'b1) << rule.source1;
        else ways[2] &= goes_on[2] || names_host;
      end
      if (last || !in_operation_q[channel]) begin
        in_operation_q[channel] <= !last;
        set_ways(channel, last ? all_ways(rule) : goes_on);
      end
      valid_o <= 1'b1;
      data_o <= front[source_q[channel]];
      offer_o <= '{
          channel: ChannelBits'(channel),
          target0: rule.target0,
          target1: rule.target1,
          wanted: ways,
          last: ~goes_on
      };
    end

    if (rule_valid_i && rule_i.id.engine == ENGINE_FAN) begin
      logic [IndexBits-1:0] written;
      written = IndexBits'(rule_i.id.channel);
      rule_q[written] <= rule_i.rule;
      source_q[written] <= rule_i.rule.source0 == PortBits'(PortSelf) ?
          InputBits'(Links) : InputBits'(rule_i.rule.source0);
      enabled_q[written] <= rule_i.rule.enabled;
      datagrams_q[written] <= rule_i.rule.datagrams;
      set_ways(written, all_ways(rule_i.rule));
    end

    if (rst_i) begin
      valid_o <= 1'b0;
      enabled_q <= '0;
      in_operation_q <= '0;
      close_fold_o <= '0;
    end
  end

endmodule
