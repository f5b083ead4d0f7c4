/* verilator lint_off UNUSEDSIGNAL */
module wf_dispatch_check
  import wf_pkg::*;
#(
    parameter int Links = 4,
    localparam int Exits = Links + 2
) (
    input logic               clk_i,
    input logic               rst_i,
    input logic               fold_valid_i,
    input offer_t             fold_i,
    input logic               fold_done_o,
    input logic               fan_valid_i,
    input offer_t             fan_i,
    input logic               fan_done_o,
    input logic   [Exits-1:0] open_i,
    input logic   [Exits-1:0] fold_exits_o,
    input logic   [Exits-1:0] fan_exits_o
);

  // Pairs are {fan, fold}.
  logic [1:0][Exits-1:0] exits, wanted, served_q, lost;
  logic [1:0] done, lost_q;

  wf_stream_check #($bits(offer_t)) given_fold (clk_i, rst_i, fold_valid_i, fold_done_o, fold_i);
  wf_stream_check #($bits(offer_t)) given_fan (clk_i, rst_i, fan_valid_i, fan_done_o, fan_i);

  function automatic logic leads_to(target_t target, int exit);
    return int'(target.port) == exit || (exit == Links && int'(target.port) == PortSelf);
  endfunction

  function automatic logic wants(offer_t offer, int exit);
    return (offer.wanted[0] && leads_to(offer.target0, exit)) ||
        (offer.wanted[1] && leads_to(offer.target1, exit)) ||
        (offer.wanted[2] && exit == Links + 1);
  endfunction

  always_comb begin
    for (int e = 0; e < Exits; e++) begin
      wanted[0][e] = fold_valid_i && wants(fold_i, e);
      wanted[1][e] = fan_valid_i && wants(fan_i, e);
    end
  end

  assign exits = {fan_exits_o, fold_exits_o};
  assign done  = {fan_done_o, fold_done_o};
  assign lost  = wanted & ~served_q & ~exits & {2{open_i}};

  always_ff @(posedge clk_i) begin
    for (int i = 0; i < 2; i++) served_q[i] <= rst_i || done[i] ? '0 : served_q[i] | exits[i];
    if (rst_i || lost != '0) lost_q <= rst_i ? '0 : {lost[1] != '0, lost[0] != '0};
    if (!rst_i) begin
      exit_is_open : assert (((fold_exits_o | fan_exits_o) & ~open_i) == '0);
      exit_has_one_engine : assert ((fold_exits_o & fan_exits_o) == '0);
      each_way_is_served_once : assert ((exits & (served_q | ~wanted)) == '0);
      if (fold_done_o) fold_is_served : assert ((served_q[0] | exits[0]) == wanted[0]);
      if (fan_done_o) fan_is_served : assert ((served_q[1] | exits[1]) == wanted[1]);
      engines_take_turns : assert (({lost[1] != '0, lost[0] != '0} & lost_q) == '0);
      loser_finishes : cover (lost_q[1] && fan_done_o && served_q[1] != '0 && lost[0] != '0);
    end
  end

endmodule
/* verilator lint_on UNUSEDSIGNAL */

bind wf_dispatch wf_dispatch_check #(.Links(Links)) u_check (.*);
