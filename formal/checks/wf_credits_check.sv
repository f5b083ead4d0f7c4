module wf_credits_check #(
    parameter int Count = 4,
    parameter int Depth = 4,
    localparam int Bits = $clog2(Depth + 1)
) (
    input logic             clk_i,
    input logic             rst_i,
    input logic [Count-1:0] take_i,
    input logic [Count-1:0] give_i,
    input logic [ Bits-1:0] batch_i,
    input logic [Count-1:0] any_o,
    input logic [Count-1:0] batch_o,
    input logic [Count-1:0] all_o
);

  logic [Count-1:0][Bits-1:0] taken;
  logic [Count-1:0] some, full, fits;
  logic [Bits-1:0] batch_q;

  wf_tally #(
      .Lanes(Count),
      .Depth(Depth)
  ) u_tally (
      .in_i(take_i),
      .out_i(give_i),
      .count_o(taken),
      .some_o(some),
      .full_o(full),
      .*
  );

  always_comb for (int i = 0; i < Count; i++) fits[i] = Bits'(Depth) - taken[i] >= batch_q;

  always_ff @(posedge clk_i) begin
    batch_q <= batch_i;
    if (!rst_i) begin
      given_take_has_credit : assert ((take_i & full) == '0);
      given_credit_was_taken : assert ((give_i & ~take_i & ~some) == '0);
      last_credit_is_counted : assert (any_o == ~full);
      every_credit_comes_back : assert (all_o == ~some);
      if (int'(batch_q) <= Depth) batch_is_counted : assert (batch_o == fits);
      refills_from_none : cover ((give_i & full) != '0);
    end
  end

endmodule

bind wf_credits wf_credits_check #(
    .Count(Count),
    .Depth(Depth)
) u_check (.*);
