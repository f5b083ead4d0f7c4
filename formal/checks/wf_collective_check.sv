/* verilator lint_off UNUSEDSIGNAL */
/* verilator lint_off PINCONNECTEMPTY */
module wf_collective_check
  import wf_pkg::*;
#(
    parameter int Links = 4,
    parameter int Channels = 8,
    parameter int Depth = 16
) (
    input logic                          clk_i,
    input logic                          rst_i,
    input logic                          rule_valid_i,
    input rule_write_t                   rule_i,
    input flit_tag_t   [      Links-1:0] tag_i,
    input logic        [      Links-1:0] open_i,
    input logic        [      Links-1:0] sends_o,
    input flit_tag_t   [      Links-1:0] tag_o,
    input credit_t                       credit_i[Links],
    input logic        [   Channels-1:0] operand_room_o,
    input logic                          operand_push_i,
    input logic        [ChannelBits-1:0] operand_channel_i
);

  typedef logic [3:0][Channels-1:0] outlets_t;

  outlets_t sent, returned, owed, full;
  logic [Links-1:0] carries, strays, stray_credits;

  function automatic outlets_t bit_of(logic valid, outlet_t outlet);
    bit_of = '0;
    if (valid) bit_of[{outlet.second, outlet.rule.engine}] = Channels'(1'b1) << outlet.rule.channel;
  endfunction

  function automatic logic is_owed(rule_credit_t credit);
    return !credit.valid || (bit_of(1'b1, credit.outlet) & owed) != '0;
  endfunction

  function automatic logic exists(rule_id_t rule);
    return int'(rule.channel) < Channels;
  endfunction

  function automatic logic is_link_or_none(logic [PortBits-1:0] port);
    return int'(port) < Links || int'(port) == PortNone;
  endfunction

  function automatic logic is_sound(engine_e engine, rule_t rule);
    if (engine == ENGINE_FAN) begin
      return is_link_or_none(rule.target0.port) && is_link_or_none(rule.target1.port) &&
          (rule.target0.port != rule.target1.port || int'(rule.target0.port) == PortNone);
    end
    if (int'(rule.target0.port) != PortSelf) return is_link_or_none(rule.target0.port);
    return rule.target0.rule.engine == ENGINE_FAN && exists(rule.target0.rule);
  endfunction

  always_comb begin
    sent = '0;
    returned = '0;
    for (int p = 0; p < Links; p++) begin
      carries[p] = tag_o[p].collective;
      strays[p] = tag_i[p].collective && !exists(tag_i[p].lane);
      stray_credits[p] = !is_owed(credit_i[p].from_fold) || !is_owed(credit_i[p].from_fan);
      sent |= bit_of(tag_o[p].collective, tag_o[p].sender);
      returned |= bit_of(credit_i[p].from_fold.valid, credit_i[p].from_fold.outlet);
      returned |= bit_of(credit_i[p].from_fan.valid, credit_i[p].from_fan.outlet);
    end
  end

  wf_tally #(
      .Lanes($bits(outlets_t)),
      .Depth(Depth)
  ) u_tally (
      .in_i(sent),
      .out_i(returned),
      .count_o(),
      .some_o(owed),
      .full_o(full),
      .*
  );

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      if (rule_valid_i) begin
        given_rule_exists : assert (exists(rule_i.id));
        given_rule_is_sound : assert (is_sound(rule_i.id.engine, rule_i.rule));
      end
      given_lane_exists : assert (strays == '0);
      given_credit_was_owed : assert (stray_credits == '0);
      if (operand_push_i) given_operand_has_room : assert (1'(operand_room_o >> operand_channel_i));
      link_is_open : assert (sends_o == carries && (sends_o & ~open_i) == '0);
      result_has_room : assert ((sent & full) == '0);
      fills_far_queue : cover (full[0] != '0);
    end
  end

endmodule
/* verilator lint_on UNUSEDSIGNAL */
/* verilator lint_on PINCONNECTEMPTY */

bind wf_collective wf_collective_check #(
    .Links(Links),
    .Channels(Channels),
    .Depth(Depth)
) u_check (.*);
