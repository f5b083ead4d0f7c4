// Counts, for each lane, what has gone in and not come out.
module wf_tally #(
    parameter int Lanes = 1,
    parameter int Depth = 4,
    localparam int Bits = $clog2(Depth + 1)
) (
    input logic clk_i,
    input logic rst_i,

    input  logic [Lanes-1:0]           in_i,
    input  logic [Lanes-1:0]           out_i,
    output logic [Lanes-1:0][Bits-1:0] count_o,
    output logic [Lanes-1:0]           some_o,
    output logic [Lanes-1:0]           full_o
);

  always_comb begin
    for (int l = 0; l < Lanes; l++) begin
      some_o[l] = count_o[l] != '0;
      full_o[l] = count_o[l] == Bits'(Depth);
    end
  end

  always_ff @(posedge clk_i) begin
    for (int l = 0; l < Lanes; l++) count_o[l] <= count_o[l] + Bits'(in_i[l]) - Bits'(out_i[l]);
    if (rst_i) count_o <= '0;
  end

endmodule
