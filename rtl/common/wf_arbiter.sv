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
    input  logic                 used_i
);

  /* verilator lint_off PINCONNECTEMPTY */
  wf_round_robin #(
      .Count(Count)
  ) u_order (
      .favored_i('1),
      .grant_o  (),
      .*
  );
  /* verilator lint_on PINCONNECTEMPTY */

endmodule
