// Words leave a set of FIFOs unchanged, and each lane's in the order in which they came.
module wf_order_check #(
    parameter int Lanes = 1,
    parameter int Depth = 4,
    parameter int Bits  = 1
) (
    input logic clk_i,
    input logic rst_i,

    input logic [Lanes-1:0]           in_i,    // at most one lane
    input logic [ Bits-1:0]           word_i,
    input logic [Lanes-1:0]           out_i,
    input logic [Lanes-1:0][Bits-1:0] front_i, // read for the lanes of out_i

    output logic [Lanes-1:0] some_o,
    output logic [Lanes-1:0] full_o
);

  logic [Lanes-1:0] leaves, differs;
  logic [Bits-1:0] word;

  wf_follower #(Lanes, Depth, Bits) u_follower (
      .leaves_o(leaves),
      .word_o  (word),
      .*
  );

  always_comb for (int l = 0; l < Lanes; l++) differs[l] = front_i[l] != word;

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      data_keeps_order : assert ((leaves & differs) == '0);
      leaves_when_full : cover (leaves != '0 && full_o == '1);
    end
  end

endmodule
