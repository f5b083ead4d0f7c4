// Takes the place of wf_link: one cycle of delay, and the faults that the fast model has.
/* verilator lint_off DECLFILENAME */
module wf_link
  import wf_pkg::*;
#(
    parameter int FlitBits = 64,
    parameter int FrameBits = 1,
    parameter int Delay = 1
) (
    input logic clk_i,
    input logic rst_i,

    input  flit_tag_t                 tag_i,
    input  logic      [ FlitBits-1:0] data_i,
    input  credit_t                   credit_i,
    input  logic      [FrameBits-1:0] frame_i,
    output flit_tag_t                 tag_o,
    output logic      [ FlitBits-1:0] data_o,
    output credit_t                   credit_o,
    output logic      [FrameBits-1:0] frame_o
);

  import "DPI-C" function longint flipped_bits(
    string link,
    longint cycle,
    int field
  );

  if (Delay != 1 || FlitBits != 64) begin : g_bad_shape
    $error("this link has one cycle of delay and 64 bits of data");
  end

  longint cycle_q;

  function automatic longint noise(int field);
    return frame_i == '0 ? 0 : flipped_bits($sformatf("%m"), cycle_q, field);
  endfunction

  always_ff @(posedge clk_i) begin
    cycle_q <= cycle_q + 1;
    data_o <= data_i ^ noise(0);
    tag_o <= tag_i ^ $bits(tag_i)'(noise(1));
    credit_o <= credit_i ^ $bits(credit_i)'(noise(2));
    frame_o <= frame_i ^ FrameBits'(noise(3));
    if (rst_i) begin
      cycle_q <= 0;
      frame_o <= '0;
    end
  end

endmodule
