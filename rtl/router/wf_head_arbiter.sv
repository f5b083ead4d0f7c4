// Which waiting head an output starts next: round-robin among the inputs, and among each input's
// VCs. An input with most of its VCs waiting here goes first, since it holds up those behind it.
module wf_head_arbiter #(
    parameter int Ports = 5,
    parameter int Vcs = 4,
    parameter int Queues = 32
) (
    input logic clk_i,
    input logic rst_i,

    input  logic [Queues-1:0] heads_i,
    input  logic [Queues-1:0] wanting_i,  // heads or not, the queues with a flit for this output
    output logic [Queues-1:0] grant_o,    // means nothing without a head
    input  logic              used_i,
    input  logic              sends_i     // a flit leaves, head or not
);

  localparam int Stride = 1 << $clog2(Vcs);
  // Once in 2^PatienceBits flits, the inputs that lose go first too, until they win.
  localparam int PatienceBits = 7;

  typedef logic [Queues-1:0] set_t;

  logic [PatienceBits:0] flits_q;
  logic [Ports-1:0] overdue_q;
  set_t ahead_q;  // each input's VCs whose turn comes before the order wraps
  set_t above, winners, winning_input;
  logic [Ports-1:0] asking, favored, won;

  // Each input's VCs from `first` on.
  function automatic set_t vcs_from(int first);
    for (int q = 0; q < Queues; q++) vcs_from[q] = q % Stride >= first;
  endfunction

  // For each set of one input's VCs, whether it has most of them.
  function automatic logic [2**Vcs-1:0] majorities();
    for (int set = 0; set < 2 ** Vcs; set++) majorities[set] = $countones(set) > Vcs / 2;
  endfunction

  localparam logic [2**Vcs-1:0] Crowded = majorities();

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
      if ((asking & (asking - 1'b1)) != '0) begin
        for (int i = 0; i < Ports; i++) favored[i] = Crowded[wanting_i[i*Stride+:Vcs]];
        favored |= overdue_q;
      end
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
    if (sends_i && !flits_q[PatienceBits]) flits_q <= flits_q + 1'b1;
    if (used_i) begin
      overdue_q <= (flits_q[PatienceBits] ? overdue_q | asking : overdue_q) & ~won;
      if (flits_q[PatienceBits]) flits_q <= '0;
      ahead_q <= ahead_q & ~winning_input | above & winning_input;
    end
    if (rst_i) begin
      flits_q <= '0;
      overdue_q <= '0;
      ahead_q <= '0;
    end
  end

endmodule
