// Which waiting head an output starts next: round-robin among the inputs, and among each input's
// VCs. A link whose every VC holds a flit goes first, since it is holding up the routers behind it.
module wf_head_arbiter #(
    parameter int Ports = 5,
    parameter int Vcs = 4,
    parameter int Queues = 32
) (
    input logic clk_i,
    input logic rst_i,

    input  logic [Queues-1:0] heads_i,
    input  logic [Queues-1:0] occupied_i,
    output logic [Queues-1:0] grant_o,    // means nothing without a head
    input  logic              used_i
);

  localparam int Links = Ports - 1;
  localparam int Stride = 1 << $clog2(Vcs);
  // One head in 16 goes by its turn alone, in runs that reach every input, so none starves.
  localparam int RunBits = $clog2(Ports);
  localparam int PatienceBits = 4;

  typedef logic [Queues-1:0] set_t;

  logic [PatienceBits+RunBits-1:0] heads_q;
  set_t ahead_q;  // each input's VCs whose turn comes before the order wraps
  set_t above, winners, winning_input;
  logic [Ports-1:0] asking, favored, won;

  // Each input's VCs from `first` on.
  function automatic set_t vcs_from(int first);
    for (int q = 0; q < Queues; q++) vcs_from[q] = q % Stride >= first;
  endfunction

  always_comb begin
    set_t ahead, pool;
    ahead = 'x;
    pool = 'x;
    above = 'x;
    winners = 'x;
    asking = 'x;
    favored = 'x;
    if (heads_i != '0) begin
      ahead = heads_i & ahead_q;
      pool  = heads_i;
      for (int step = 1; step < Vcs; step++) pool &= ahead_q | ~((ahead & vcs_from(step)) >> step);
      above = '0;
      for (int step = 1; step < Vcs; step++) above |= pool << step & vcs_from(step);
      winners = pool & ~above;
      for (int i = 0; i < Ports; i++) asking[i] = heads_i[i*Stride+:Vcs] != '0;
      favored = '0;
      for (int l = 0; l < Links; l++) favored[l] = occupied_i[l*Stride+:Vcs] == '1;
      if (heads_q[RunBits+:PatienceBits] == '1) favored = '0;
    end
  end

  /* verilator lint_off PINCONNECTEMPTY */
  wf_round_robin #(
      .Count(Ports)
  ) u_inputs (
      .clk_i,
      .rst_i,
      .request_i(asking),
      .favored_i(favored),
      .grant_o(won),
      .winner_o(),
      .used_i
  );
  /* verilator lint_on PINCONNECTEMPTY */

  always_comb begin
    winning_input = 'x;
    grant_o = 'x;
    if (heads_i != '0) begin
      winning_input = '0;
      for (int i = 0; i < Ports; i++) winning_input[i*Stride+:Vcs] = {Vcs{won[i]}};
      grant_o = winners & winning_input;
    end
  end

  always_ff @(posedge clk_i) begin
    if (used_i) begin
      heads_q <= heads_q + 1'b1;
      ahead_q <= ahead_q & ~winning_input | above & winning_input;
    end
    if (rst_i) begin
      heads_q <= '0;
      ahead_q <= '0;
    end
  end

endmodule
