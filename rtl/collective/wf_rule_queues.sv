// One engine's queues: one for each input and channel. All inputs are read at the same channel.
module wf_rule_queues
  import wf_pkg::*;
#(
    parameter int Inputs = 5,
    parameter int Channels = 8,
    parameter int Depth = 16,
    parameter int FlitBits = 64,
    parameter engine_e Engine = ENGINE_FOLD,
    localparam int IndexBits = Channels > 1 ? $clog2(Channels) : 1
) (
    input logic clk_i,
    input logic rst_i,

    /* verilator lint_off UNUSEDSIGNAL */
    input flit_tag_t [Inputs-1:0]               tag_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input logic      [Inputs-1:0][FlitBits-1:0] data_i,

    output logic         [Inputs-1:0][Channels-1:0] occupied_o,
    input  logic         [IndexBits-1:0]            channel_i,
    output logic         [FlitBits-1:0]             data_o[Inputs],
    output logic         [Inputs-1:0]               last_o,
    input  logic         [Inputs-1:0]               pop_i,
    output rule_credit_t [Inputs-1:0]               credit_o
);

  for (genvar i = 0; i < Inputs; i++) begin : g_input
    logic [$bits(outlet_t):0] mark;
    rule_credit_t credit;

    wf_queues #(
        .Count(Channels),
        .Depth(Depth),
        .DataBits(FlitBits),
        .MarkBits($bits(mark))
    ) u_queues (
        .clk_i,
        .rst_i,
        .push_i(tag_i[i].collective && tag_i[i].lane.engine == Engine),
        .push_queue_i(IndexBits'(tag_i[i].lane.channel)),
        .data_i(data_i[i]),
        .mark_i({tag_i[i].sender, tag_i[i].last}),
        .occupied_o(occupied_o[i]),
        .read_queue_i(channel_i),
        .data_o(data_o[i]),
        .mark_o(mark),
        .pop_i(pop_i[i])
    );

    always_comb begin
      credit = '0;
      if (pop_i[i]) credit = '{outlet: mark[$bits(outlet_t):1], valid: 1'b1};
    end

    assign last_o[i]   = mark[0];
    assign credit_o[i] = credit;
  end

endmodule
