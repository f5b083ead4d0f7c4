module wf_round_robin_check #(
    parameter int Count = 4,
    parameter int IndexBits = 2
) (
    input logic                 clk_i,
    input logic                 rst_i,
    input logic [    Count-1:0] request_i,
    input logic [    Count-1:0] favored_i,
    input logic [    Count-1:0] grant_o,
    input logic [IndexBits-1:0] winner_o,
    input logic                 used_i
);

  logic [Count-1:0][Count-1:0] passed_q;  // who has had a turn while each rival waited
  logic [Count-1:0] grant, rivals, passed_a_waiter;

  always_comb begin
    grant = Count'(1'b1) << winner_o;
    rivals = (request_i & favored_i) != '0 ? request_i & favored_i : request_i;
    passed_a_waiter = '0;
    for (int i = 0; i < Count; i++) if (rivals[i]) passed_a_waiter |= passed_q[i];
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      passed_q <= '0;
    end else if (used_i) begin
      for (int i = 0; i < Count; i++) begin
        if (!rivals[i] || grant[i]) passed_q[i] <= '0;
        else passed_q[i] <= passed_q[i] | grant;
      end
      given_grant_was_requested : assert (request_i != '0);
      winner_requests : assert (grant_o == grant && (grant & rivals) != '0);
      nobody_passes_twice : assert ((grant & passed_a_waiter) == '0);
      wins_after_all_others : cover ((passed_q[winner_o] | grant) == '1);
    end
  end

endmodule

bind wf_round_robin wf_round_robin_check #(
    .Count(Count),
    .IndexBits(IndexBits)
) u_check (.*);
