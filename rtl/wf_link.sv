// One direction of a link: a flit, a credit and the frame of link retry, delayed alike.
module wf_link
  import wf_pkg::*;
#(
    parameter int FlitBits = 64,
    parameter int FrameBits = 1,
    parameter int Delay = 0
) (
    /* verilator lint_off UNUSEDSIGNAL */
    input logic clk_i,  // unused without delay
    input logic rst_i,
    /* verilator lint_on UNUSEDSIGNAL */

    input  flit_tag_t                 tag_i,
    input  logic      [ FlitBits-1:0] data_i,
    input  credit_t                   credit_i,
    input  logic      [FrameBits-1:0] frame_i,
    output flit_tag_t                 tag_o,
    output logic      [ FlitBits-1:0] data_o,
    output credit_t                   credit_o,
    output logic      [FrameBits-1:0] frame_o
);

  if (Delay == 0) begin : g_wire
    assign tag_o = tag_i;
    assign data_o = data_i;
    assign credit_o = credit_i;
    assign frame_o = frame_i;
  end else begin : g_stages
    flit_tag_t [Delay-1:0] tag_q;
    logic [Delay-1:0][FlitBits-1:0] data_q;
    credit_t [Delay-1:0] credit_q;
    logic [Delay-1:0][FrameBits-1:0] frame_q;

    always_ff @(posedge clk_i) begin
      tag_q <= rst_i ? '0 : $bits(tag_q)'({tag_q, tag_i});
      data_q <= $bits(data_q)'({data_q, data_i});
      credit_q <= rst_i ? '0 : $bits(credit_q)'({credit_q, credit_i});
      frame_q <= rst_i ? '0 : $bits(frame_q)'({frame_q, frame_i});
    end

    assign tag_o = tag_q[Delay-1];
    assign data_o = data_q[Delay-1];
    assign credit_o = credit_q[Delay-1];
    assign frame_o = frame_q[Delay-1];
  end

endmodule
