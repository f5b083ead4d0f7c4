// Random addresses for randomized routing. Each coordinate takes a random step round its ring,
// which visits any radix evenly without a divider.
module wf_random_node
  import wf_pkg::*;
#(
    parameter int Dims = 2,
    parameter bit CoinOnly = 0  // only one random bit is wanted
) (
    input logic clk_i,
    input logic rst_i,

    input logic       [           15:0] seed_i,
    input logic       [AddressBits-1:0] here_i,
    input dimension_t [       Dims-1:0] dimension_i,

    input  logic                   next_i,
    output logic [AddressBits-1:0] address_o
);

  logic [31:0] state_q;
  logic [AddressBits-1:0] walk_q;

  assign address_o = CoinOnly ? AddressBits'(state_q[16]) : walk_q;

  function automatic logic [31:0] xorshift(logic [31:0] x);
    x ^= x << 13;
    x ^= x >> 17;
    return x ^ (x << 5);
  endfunction

  function automatic logic [AddressBits-1:0] step(logic [AddressBits-1:0] mask,
                                                  logic [AddressBits-1:0] top);
    logic [AddressBits+1:0] radix, sum;
    radix = {2'b0, top} + {2'b0, mask & ~(mask << 1)};
    sum   = {2'b0, walk_q & mask} + {2'b0, state_q[AddressBits-1:0] & mask};
    // The step is below twice the radix.
    if (sum >= radix) sum -= radix;
    if (sum >= radix) sum -= radix;
    return AddressBits'(sum);
  endfunction

  always_ff @(posedge clk_i) begin
    if (next_i) begin
      logic [AddressBits-1:0] address;
      address = '0;
      for (int d = 0; d < Dims; d++) address |= step(dimension_i[d].mask, dimension_i[d].top);
      walk_q  <= address;
      state_q <= xorshift(state_q);
    end
    if (rst_i) begin
      walk_q  <= here_i;
      state_q <= {seed_i, ~seed_i};
    end
  end

endmodule
