/* verilator lint_off UNUSEDSIGNAL */
module wf_head_arbiter_check #(
    parameter int Ports = 5,
    parameter int Vcs = 4,
    parameter int Queues = 32
) (
    input logic              clk_i,
    input logic              rst_i,
    input logic [Queues-1:0] heads_i,
    input logic [Queues-1:0] occupied_i,
    input logic [Queues-1:0] grant_o,
    input logic              used_i
);

  localparam int Stride = 1 << $clog2(Vcs);
  localparam int Run = 1 << $clog2(Ports);
  localparam int Runs = 16;  // in the last of these, crowding counts for nothing
  // An input may just miss its turn at the end of one run, and come last in the next.
  localparam int LongestWait = (Runs - 1) * Run + 2 * (Ports - 1);

  logic [Ports-1:0] crowded, won;
  logic [$clog2(Runs*Run)-1:0] heads_q;

  for (genvar i = 0; i < Ports; i++) begin : g_input
    logic [Vcs-1:0] heads, grant, passed_a_waiter;
    logic [Vcs-1:0][Vcs-1:0] passed_q;  // who has had a turn while each VC waited
    logic [$clog2(LongestWait+2)-1:0] waited_q;  // heads that went since this input asked

    assign heads = heads_i[i*Stride+:Vcs];
    assign grant = grant_o[i*Stride+:Vcs];
    assign won[i] = grant != '0;
    assign crowded[i] = i != Ports - 1 && heads != '0 && occupied_i[i*Stride+:Vcs] == '1;

    always_comb begin
      passed_a_waiter = '0;
      for (int v = 0; v < Vcs; v++) if (heads[v]) passed_a_waiter |= passed_q[v];
    end

    always_ff @(posedge clk_i) begin
      if (rst_i) begin
        passed_q <= '0;
        waited_q <= '0;
      end else if (used_i) begin
        for (int v = 0; v < Vcs; v++) begin
          passed_q[v] <= heads[v] && !grant[v] ? passed_q[v] | grant : '0;
        end
        waited_q <= heads != '0 && !won[i] ? waited_q + 1'b1 : '0;
        given_head_is_in_a_vc : assert (heads_i[i*Stride+:Stride] == Stride'(heads));
        no_vc_passes_twice : assert ((grant & passed_a_waiter) == '0);
        no_input_starves : assert (int'(waited_q) <= LongestWait);
      end
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) heads_q <= '0;
    else if (used_i) begin
      heads_q <= heads_q + 1'b1;
      given_grant_was_requested : assert (heads_i != '0);
      one_head_wins : assert ($countones(grant_o) == 1 && (grant_o & heads_i) != '0);
      if (crowded != '0 && int'(heads_q) < (Runs - 1) * Run) begin
        crowded_link_goes_first : assert ((won & crowded) != '0);
      end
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
