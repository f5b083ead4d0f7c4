// A decoder on each direction of each of a node's ports: its links, then its host's packets, then
// its host's operands and results. The `bind`s below add it to the RTL without an edit.
module wf_node_decoder
  import wf_pkg::*;
#(
    parameter int Dims = 2,
    parameter int FlitBits = 64,
    parameter int Links = 4,
    parameter int Vcs = 4,
    parameter int Queues = 32,
    localparam int Ports = Links + 2
) (
    /* verilator tracing_off */
    input domains_t                                clk_i,
    input logic                                    rst_i,
    input dimension_t [ Dims-1:0]                  dimension_i,
    input flit_tag_t  [Ports-1:0]                  in_tag_i,
    input logic       [Ports-1:0][   FlitBits-1:0] in_data_i,
    input flit_tag_t  [  Links:0]                  packet_tag_i,
    input logic       [  Links:0][   FlitBits-1:0] packet_data_i,
    input flit_tag_t  [Ports-1:0]                  collective_tag_i,
    input logic       [Ports-1:0][   FlitBits-1:0] collective_data_i,
    /* verilator lint_off UNUSEDSIGNAL */
    input logic       [Queues-1:0]                 occupied_i,
    input logic       [Queues-1:0]                 ready_i
    /* verilator tracing_on */
);

  for (genvar p = 0; p < Ports; p++) begin : port
    logic [MaxVcs-1:0] occupied, blocked;
    /* verilator lint_on UNUSEDSIGNAL */
    /* verilator tracing_off */
    flit_tag_t packet_tag;
    logic [FlitBits-1:0] packet_data;
    /* verilator tracing_on */

    if (p <= Links) begin : g_router
      assign packet_tag = packet_tag_i[p];
      assign packet_data = packet_data_i[p];
      assign occupied = MaxVcs'(occupied_i[p<<$clog2(Vcs)+:Vcs]);
      assign blocked = occupied & ~MaxVcs'(ready_i[p<<$clog2(Vcs)+:Vcs]);
    end else begin : g_no_router
      assign {packet_tag, packet_data, occupied, blocked} = '0;
    end

    wf_flit_decoder #(
        .Dims(Dims),
        .FlitBits(FlitBits)
    )
        in (
            .tag_i (in_tag_i[p]),
            .data_i(in_data_i[p]),
            .*
        ),
        out (
            .tag_i (packet_tag.packet ? packet_tag : collective_tag_i[p]),
            .data_i(packet_tag.packet ? packet_data : collective_data_i[p]),
            .*
        );
  end

endmodule

bind wf_node wf_node_decoder #(
    .Dims(Dims),
    .FlitBits(FlitBits),
    .Links(Links),
    .Vcs(Vcs),
    .Queues(Queues)
) decoded (
    .clk_i,
    .rst_i,
    .dimension_i(dimension),
    .in_tag_i({u_collective.operand_tag, injected_tag, in_tag}),
    .in_data_i({operand_tdata_i, injected_data, in_data}),
    .packet_tag_i(packet_tag),
    .packet_data_i(packet_data),
    .collective_tag_i({
      wf_decoder_pkg::result_tag(result_tvalid_o && result_tready_i, result_tid_o, result_tlast_o),
      wf_pkg::flit_tag_t'(0),
      collective_tag
    }),
    .collective_data_i({result_tdata_o, FlitBits'(0), collective_data}),
    .occupied_i(probe_o[wf_pkg::PROBE_OCCUPIED]),
    .ready_i(probe_o[wf_pkg::PROBE_READY])
);

bind wf_fold wf_fold_decoder #(
    .FlitBits(FlitBits)
) decoded (
    .valid_i(valid_q),
    .is_header_i(is_header_q),
    .last_i(last_q),
    .channel_i(ChannelBits'(channel_q)),
    .operation_i(operation_q[channel_q]),
    .present_i(present_q),
    .operand_i(operand_q),
    .result_valid_i(valid_o),
    .result_i(data_o)
);
