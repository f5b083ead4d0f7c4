module wf_arbiter_check #(
    parameter int Count = 4,
    parameter int IndexBits = 2
) (
    input logic                 clk_i,
    input logic                 rst_i,
    input logic [    Count-1:0] request_i,
    input logic [IndexBits-1:0] winner_o,
    input logic                 used_i,
    input logic                 stay_i
);

  logic [Count-1:0][Count-1:0] passed_q;  // who has had a whole turn while each requester waited
  logic [Count-1:0] grant, passed_a_waiter, staying_q;

  always_comb begin
    grant = Count'(1'b1) << winner_o;
    passed_a_waiter = '0;
    for (int i = 0; i < Count; i++) if (request_i[i]) passed_a_waiter |= passed_q[i];
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      passed_q  <= '0;
      staying_q <= '0;
    end else if (used_i) begin
      staying_q <= stay_i ? grant : '0;
      for (int i = 0; i < Count; i++) begin
        if (!request_i[i] || grant[i]) passed_q[i] <= '0;
        else if (!stay_i) passed_q[i] <= passed_q[i] | grant;
      end
      given_grant_was_requested : assert (request_i != '0);
      winner_requests : assert ((grant & request_i) != '0);
      nobody_passes_twice : assert ((grant & passed_a_waiter) == '0);
      if ((staying_q & request_i) != '0) turn_is_kept : assert (grant == staying_q);
      wins_after_all_others : cover ((passed_q[winner_o] | grant) == '1);
    end
  end

endmodule

bind wf_arbiter wf_arbiter_check #(
    .Count(Count),
    .IndexBits(IndexBits)
) u_check (.*);
