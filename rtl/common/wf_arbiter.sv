// Round-robin arbiter. The order moves on only when a grant is used, so a loser waits for at most
// one turn of each other requester.
module wf_arbiter #(
    parameter int Count = 4,
    localparam int IndexBits = Count > 1 ? $clog2(Count) : 1
) (
    input logic clk_i,
    input logic rst_i,

    input  logic [    Count-1:0] request_i,
    output logic [IndexBits-1:0] winner_o,
    input  logic                 used_i,
    input  logic                 stay_i      // with used_i: the winner's turn is not over
);

  logic [Count-1:0] ahead_q;  // who comes before the order wraps round

  function automatic logic [IndexBits-1:0] first_of(logic [Count-1:0] pool);
    logic [Count-1:0] lowest = pool & ~(pool - 1'b1);
    for (int b = 0; b < IndexBits; b++) first_of[b] = |(lowest & with_bit(b));
  endfunction

  always_comb begin
    winner_o = 'x;
    if (request_i != '0) begin
      winner_o = first_of((request_i & ahead_q) != '0 ? request_i & ahead_q : request_i);
    end
  end

  always_ff @(posedge clk_i) begin
    if (used_i) ahead_q <= ~Count'(!stay_i) << winner_o;
    if (rst_i) ahead_q <= '0;
  end

  // The requesters whose index has bit b set.
  function automatic logic [Count-1:0] with_bit(int b);
    for (int i = 0; i < Count; i++) with_bit[i] = 1'(i >> b);
  endfunction

endmodule
