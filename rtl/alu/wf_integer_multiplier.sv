// Wrapping products of the integers packed in a 64-bit word, signed or unsigned alike.
module wf_integer_multiplier
  import wf_pkg::*;
(
    input logic clk_i,

    // One entry for each stage. Float types are ignored.
    input logic [2:0] valid_i,
    input data_type_e [2:0] data_type_i,

    input  logic [63:0] a_i,
    input  logic [63:0] b_i,
    output logic [63:0] result_o  // from stage 2; zero while that is empty
);

  // A product's low bits depend only on its factors' low bits, so each multiplier also serves the
  // narrower lanes that start where it does.
  function automatic logic [63:0] multiply(logic [63:0] a, logic [63:0] b, logic [1:0] size);
    logic [63:0] product = a * b;
    if (size <= 2) product[63:32] = a[63:32] * b[63:32];
    if (size <= 1) for (int i = 16; i < 64; i += 32) product[i+:16] = a[i+:16] * b[i+:16];
    if (size == 0) for (int i = 8; i < 64; i += 16) product[i+:8] = a[i+:8] * b[i+:8];
    return product;
  endfunction

  logic [63:0] a_q, b_q, product_q;

  always_ff @(posedge clk_i) begin
    if (valid_i[1] && data_type_i[1] <= TYPE_U64) begin
      product_q <= multiply(a_q, b_q, data_type_i[1][1:0]);
    end
    if (valid_i[0] && data_type_i[0] <= TYPE_U64) begin
      a_q <= a_i;
      b_q <= b_i;
    end
  end

  assign result_o = valid_i[2] && data_type_i[2] <= TYPE_U64 ? product_q : '0;

endmodule
