/* verilator lint_off UNUSEDSIGNAL */
module wf_head_arbiter_check #(
    parameter int Ports = 5,
    parameter int Vcs = 4,
    parameter int Queues = 32
) (
    input logic              clk_i,
    input logic              rst_i,
    input logic [Queues-1:0] heads_i,
    input logic [Queues-1:0] wanting_i,
    input logic [Queues-1:0] grant_o,
    input logic              used_i,
    input logic              sends_i
);

  localparam int Stride = 1 << $clog2(Vcs);
  localparam int Patience = 128;  // flits

  logic [Ports-1:0] crowded, won, lost_q;  // lost_q: since it last won

  for (genvar i = 0; i < Ports; i++) begin : g_input
    logic [Vcs-1:0] heads, grant, passed_a_waiter;
    logic [Vcs-1:0][Vcs-1:0] passed_q;  // who has had a turn while each VC waited
    // While this input loses every head: the flits that leave, and the heads after Patience.
    logic [$clog2(Patience):0] flits_q;
    logic [$clog2(Ports):0] late_heads_q;
    logic loses, is_late;

    assign heads = heads_i[i*Stride+:Vcs];
    assign grant = grant_o[i*Stride+:Vcs];
    assign won[i] = grant != '0;
    assign loses = heads != '0 && !won[i];
    assign is_late = int'(flits_q) == Patience;

    always_comb begin
      crowded[i] = heads != '0 && $countones(wanting_i[i*Stride+:Vcs]) > Vcs / 2;
      passed_a_waiter = '0;
      for (int v = 0; v < Vcs; v++) if (heads[v]) passed_a_waiter |= passed_q[v];
    end

    always_ff @(posedge clk_i) begin
      if (sends_i && !is_late && (used_i || flits_q != '0)) flits_q <= flits_q + 1'b1;
      if (used_i && is_late) late_heads_q <= late_heads_q + 1'b1;
      if (rst_i || used_i && !loses) {flits_q, late_heads_q} <= '0;
      if (rst_i) begin
        passed_q  <= '0;
        lost_q[i] <= 1'b0;
      end else if (used_i) begin
        for (int v = 0; v < Vcs; v++) begin
          passed_q[v] <= heads[v] && !grant[v] ? passed_q[v] | grant : '0;
        end
        if (heads != '0) lost_q[i] <= loses;
        given_head_is_in_a_vc : assert (heads_i[i*Stride+:Stride] == Stride'(heads));
        no_vc_passes_twice : assert ((grant & passed_a_waiter) == '0);
        no_input_starves : assert (int'(late_heads_q) < Ports);
      end
    end
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i && used_i) begin
      given_grant_was_requested : assert (heads_i != '0 && sends_i);
      one_head_wins : assert ($countones(grant_o) == 1 && (grant_o & heads_i) != '0);
      if (crowded != '0) crowded_input_goes_first : assert ((won & (crowded | lost_q)) != '0);
      quiet_input_passes_crowded_one : cover (crowded != '0 && (won & crowded) == '0);
    end
  end

endmodule
/* verilator lint_on UNUSEDSIGNAL */

bind wf_head_arbiter wf_head_arbiter_check #(
    .Ports(Ports),
    .Vcs(Vcs),
    .Queues(Queues)
) u_check (.*);
