// Follows one word through a set of ideal FIFOs, and says when it should leave. A proof may pick
// any word, and so speaks of all of them. A simulation picks the next one whenever it is free.
module wf_follower #(
    parameter int Lanes = 1,
    parameter int Depth = 4,
    parameter int Bits  = 1
) (
    input logic clk_i,
    input logic rst_i,

    input logic [Lanes-1:0] in_i,  // at most one lane
    input logic [ Bits-1:0] word_i,
    input logic [Lanes-1:0] out_i,

    output logic [Lanes-1:0] some_o,
    output logic [Lanes-1:0] full_o,
    output logic [Lanes-1:0] leaves_o,
    output logic [ Bits-1:0] word_o
);

  localparam int CountBits = $clog2(Depth + 1);

  logic [Lanes-1:0][CountBits-1:0] count;
  logic [Lanes-1:0] lane_q;
  logic [CountBits-1:0] ahead_q;
  logic picks;

`ifdef WF_PROOF_TOP
  assign picks = 'x;
`else
  assign picks = 1'b1;
`endif

  wf_tally #(
      .Lanes(Lanes),
      .Depth(Depth)
  ) u_tally (
      .count_o(count),
      .*
  );

  assign leaves_o = ahead_q == '0 ? out_i & lane_q : '0;

  always_ff @(posedge clk_i) begin
    if ((out_i & lane_q) != '0) ahead_q <= ahead_q - 1'b1;
    if (leaves_o != '0) lane_q <= '0;
    if (lane_q == '0 && picks) begin
      lane_q <= in_i;
      word_o <= word_i;
      for (int l = 0; l < Lanes; l++) if (in_i[l]) ahead_q <= count[l] - CountBits'(out_i[l]);
    end
    if (rst_i) lane_q <= '0;
  end

endmodule
