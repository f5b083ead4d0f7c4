// Round-robin choice in two classes: any favored requester goes before all the others. The order
// moves on only when a grant is used, so within the class that is served, a loser waits for at most
// one turn of each other requester.
module wf_round_robin #(
    parameter int Count = 4,
    localparam int IndexBits = Count > 1 ? $clog2(Count) : 1
) (
    input logic clk_i,
    input logic rst_i,

    input  logic [    Count-1:0] request_i,
    input  logic [    Count-1:0] favored_i,  // read only among several requests
    output logic [    Count-1:0] grant_o,    // means nothing without a request
    output logic [IndexBits-1:0] winner_o,   // the index of grant_o's one bit
    input  logic                 used_i
);

  typedef logic [Count-1:0] set_t;

  logic [IndexBits-1:0] first_q;  // where the order starts

  // The requesters whose index has bit b set.
  function automatic set_t with_bit(int b);
    for (int i = 0; i < Count; i++) with_bit[i] = 1'(i >> b);
  endfunction

  always_comb begin
    set_t wrapped, later, beaten, losers;
    wrapped = ~({Count{1'b1}} << first_q);
    later = 'x;
    beaten = 'x;
    losers = '0;
    grant_o = 'x;
    winner_o = 'x;
    if (request_i != '0) begin
      // A lone request has no loser. Synthesis sees that, and drops the test, only if it has no
      // carry chain.
      later = request_i << 1;
      for (int s = 0; s < $clog2(Count - 1); s++) later |= later << (1 << s);
      if ((request_i & later) != '0) begin
        // Who would beat whom does not depend on the requests, so those pass one AND and one OR.
        for (int r = 0; r < Count; r++) begin
          later = {Count{1'b1}} << (r + 1);
          later = later & wrapped | (later | wrapped) & ~{Count{wrapped[r]}};
          beaten = later & ~favored_i | (later | ~favored_i) & {Count{favored_i[r]}};
          losers |= beaten & {Count{request_i[r]}};
        end
      end
      grant_o = request_i & ~losers;
      for (int b = 0; b < IndexBits; b++) winner_o[b] = |(grant_o & with_bit(b));
    end
  end

  always_ff @(posedge clk_i) begin
    if (used_i) first_q <= winner_o + 1'b1;
    if (rst_i) first_q <= '0;
  end

endmodule
