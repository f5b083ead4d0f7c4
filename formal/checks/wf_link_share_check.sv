module wf_link_share_check
  import wf_pkg::*;
#(
    parameter int Links = 4
) (
    input logic                clk_i,
    input logic                rst_i,
    input logic [PaceBits-1:0] cycles_per_flit_i,
    input logic [   Links-1:0] paused_o,
    input logic [   Links-1:0] router_wants_i,
    input logic [   Links-1:0] collective_may_o,
    input logic [   Links-1:0] collective_sends_i
);

  logic [PaceBits-1:0] pause_q;
  logic [Links-1:0][PaceBits-1:0] phits_q;  // of the last flit, still to go
  logic [Links-1:0] sending, router_lost_q;

  always_comb for (int p = 0; p < Links; p++) sending[p] = phits_q[p] != '0;

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      pause_q <= cycles_per_flit_i - 1'b1;
      phits_q <= '0;
      router_lost_q <= '0;
    end else begin
      for (int p = 0; p < Links; p++) begin
        if (router_wants_i[p] || collective_sends_i[p]) phits_q[p] <= pause_q;
        else if (sending[p]) phits_q[p] <= phits_q[p] - 1'b1;
        if (!sending[p]) router_lost_q[p] <= router_wants_i[p] && collective_sends_i[p];
      end
      given_router_waits : assert ((router_wants_i & paused_o) == '0);
      given_collective_waits : assert ((collective_sends_i & ~collective_may_o) == '0);
      flit_takes_its_cycles : assert (paused_o == sending);
      router_never_loses_twice : assert ((collective_may_o & router_lost_q) == '0);
      router_wins_slow_link : cover (pause_q > 1 && (router_wants_i & router_lost_q) != '0);
    end
  end

endmodule

bind wf_link_share wf_link_share_check #(.Links(Links)) u_check (.*);
