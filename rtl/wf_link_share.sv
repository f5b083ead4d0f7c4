// Shares a node's outgoing links between packets and collective flits, and paces them. Collective
// flits go first, but a router that has lost a link gets it next, so under load each has half.
module wf_link_share
  import wf_pkg::*;
#(
    parameter int Links = 4
) (
    input logic clk_i,
    input logic rst_i,

    input logic [PaceBits-1:0] cycles_per_flit_i,  // read during reset

    output logic [Links-1:0] paused_o,  // still sending the phits of an earlier flit
    input  logic [Links-1:0] router_wants_i,
    output logic [Links-1:0] collective_may_o,
    input  logic [Links-1:0] collective_sends_i,

    output logic busy_o
);

  logic [PaceBits-1:0] pause_q;
  logic [Links-1:0][PaceBits-1:0] left_q;
  logic [Links-1:0] router_next_q;
  logic pacing;

  assign collective_may_o = ~paused_o & ~router_next_q;
  assign pacing = pause_q != '0 && (paused_o | router_wants_i | collective_sends_i) != '0;
  assign busy_o = pacing || (router_next_q | (router_wants_i & collective_sends_i)) != '0;

  always_ff @(posedge clk_i) begin
    router_next_q <= (router_next_q & paused_o) | (router_wants_i & collective_sends_i);
    if (pacing) begin
      for (int p = 0; p < Links; p++) begin
        left_q[p]   <= paused_o[p] ? left_q[p] - 1'b1 : pause_q;
        paused_o[p] <= paused_o[p] ? left_q[p] != 1 : router_wants_i[p] || collective_sends_i[p];
      end
    end
    if (rst_i) begin
      pause_q <= cycles_per_flit_i - 1'b1;
      paused_o <= '0;
      router_next_q <= '0;
    end
  end

endmodule
