// The collective unit: a fold engine, a fan engine, and the credits for the queues that they feed.
//
// A group is a tree of rules: fold rules lead up to its top, and fan rules lead down again. Every
// rule has queues of its own, and nothing holds a link or an engine between flits. So a group
// waits only along its own tree, and groups cannot deadlock or block each other.
module wf_collective
  import wf_pkg::*;
#(
    parameter int Links = 4,
    parameter int Channels = 8,  // rules in each engine
    parameter int Depth = 16,  // flits in a queue; full rate needs it to cover the credit loop
    parameter int FlitBits = 64,
    parameter bit FloatingPoint = 1,
    parameter bit Multipliers = 1
) (
    input logic clk_i,
    input logic rst_i,

    input logic        rule_valid_i,
    input rule_write_t rule_i,

    input  flit_tag_t    [Links-1:0]               tag_i,
    input  logic         [Links-1:0][FlitBits-1:0] data_i,
    output rule_credit_t [Links-1:0]               fold_credit_o,
    output rule_credit_t [Links-1:0]               fan_credit_o,

    input  logic      [Links-1:0]               open_i,
    output logic      [Links-1:0]               sends_o,
    output flit_tag_t [Links-1:0]               tag_o,
    output logic      [Links-1:0][FlitBits-1:0] data_o,
    /* verilator lint_off UNUSEDSIGNAL */
    input  credit_t                             credit_i[Links],
    /* verilator lint_on UNUSEDSIGNAL */

    output logic [Channels-1:0]    operand_room_o,
    input  logic                   operand_push_i,  // only to a channel with room
    input  logic [ChannelBits-1:0] operand_channel_i,
    input  logic [FlitBits-1:0]    operand_i,
    input  logic                   operand_last_i,

    output logic                    result_valid_o,
    input  logic                    result_ready_i,
    output rule_id_t                result_rule_o,
    output logic     [FlitBits-1:0] result_o,
    output logic                    result_last_o,

    output logic datagram_o,  // one for the host starts, and is dropped unless has_buffer_i
    input  logic has_buffer_i,

    output logic busy_o
);

  localparam int Self = Links;
  localparam int Host = Links + 1;
  localparam int Stride = 1 << ChannelBits;

  if (Channels < 1 || Channels > Stride || Depth < 2) begin : g_bad_shape
    $error("wf_collective needs 1 to 16 channels and a depth of at least 2");
  end

  flit_tag_t operand_tag;
  flit_tag_t [Links+1:0] exit_tag;
  logic [FlitBits-1:0] fold_data, fold_host_data, fan_data;
  rule_credit_t host_credit, turn_credit;
  logic [Channels-1:0] close_fold;
  offer_t fold_offer, fan_offer;
  logic fold_valid, fold_done, fold_busy, fan_valid, fan_done, fan_busy, host_full;
  /* verilator lint_off UNUSEDSIGNAL */
  logic [Links+1:0] fold_exits, fan_exits;
  /* verilator lint_on UNUSEDSIGNAL */

  // ---- Credits: one counter for each outlet_t. The fold engine has no second target, so the
  // host's queues take that row. ----

  typedef logic [3:0][Stride-1:0] outlets_t;
  localparam outlets_t Built = {4{Stride'({Channels{1'b1}})}};

  logic [Channels-1:0] fold_takes, fan_takes0, fan_takes1;
  outlets_t returned_q;
  /* verilator lint_off UNUSEDSIGNAL */
  outlets_t has_credit;
  /* verilator lint_on UNUSEDSIGNAL */

  function automatic outlets_t outlet_bit(rule_credit_t credit);
    return outlets_t'(credit.valid) << credit.outlet;
  endfunction

  always_ff @(posedge clk_i) begin
    outlets_t returned;
    returned = outlet_bit(host_credit) | outlet_bit(turn_credit);
    for (int p = 0; p < Links; p++) begin
      returned |= outlet_bit(credit_i[p].from_fold) | outlet_bit(credit_i[p].from_fan);
    end
    returned_q <= rst_i ? '0 : returned & Built;
  end

  /* verilator lint_off PINCONNECTEMPTY */
  wf_credits #(
      .Count($bits(outlets_t)),
      .Depth(Depth)
  ) u_credits (
      .clk_i,
      .rst_i,
      .take_i({
        Stride'(fan_takes1),
        Stride'(Channels'(Channels'(operand_push_i) << operand_channel_i)),
        Stride'(fan_takes0),
        Stride'(fold_takes)
      }),
      .give_i(returned_q),
      .batch_i(1),
      .any_o(has_credit),
      .batch_o(),
      .all_o()
  );
  /* verilator lint_on PINCONNECTEMPTY */

  assign operand_room_o = Channels'(has_credit[2]);

  // ---- Engines ----

  for (genvar p = 0; p < Links; p++) begin : g_link
    assign tag_o[p] = exit_tag[p];
    assign data_o[p] = fold_exits[p] ? fold_data : fan_data;
  end

  assign operand_tag = '{
          sender: {1'b1, ENGINE_FOLD, operand_channel_i},
          lane: {ENGINE_FOLD, operand_channel_i},
          last: operand_last_i,
          collective: operand_push_i,
          default: '0
      };

  wf_fold #(
      .Links(Links),
      .Channels(Channels),
      .Depth(Depth),
      .FlitBits(FlitBits),
      .FloatingPoint(FloatingPoint),
      .Multipliers(Multipliers)
  ) u_fold (
      .clk_i,
      .rst_i,
      .rule_valid_i,
      .rule_i,
      .close_i(close_fold),
      .tag_i({operand_tag, tag_i}),
      .data_i({operand_i, data_i}),
      .credit_o({host_credit, fold_credit_o}),
      .has_credit_i(Channels'(has_credit[0])),
      .take_credit_o(fold_takes),
      .valid_o(fold_valid),
      .offer_o(fold_offer),
      .data_o(fold_data),
      .host_data_o(fold_host_data),
      .done_i(fold_done),
      .busy_o(fold_busy)
  );

  wf_fan #(
      .Links(Links),
      .Channels(Channels),
      .Depth(Depth),
      .FlitBits(FlitBits)
  ) u_fan (
      .clk_i,
      .rst_i,
      .rule_valid_i,
      .rule_i,
      .tag_i({exit_tag[Self], tag_i}),
      .data_i({fold_data, data_i}),
      .credit_o({turn_credit, fan_credit_o}),
      .has_credit0_i(Channels'(has_credit[1])),
      .has_credit1_i(Channels'(has_credit[3])),
      .take_credit0_o(fan_takes0),
      .take_credit1_o(fan_takes1),
      .valid_o(fan_valid),
      .offer_o(fan_offer),
      .data_o(fan_data),
      .done_i(fan_done),
      .datagram_o,
      .has_buffer_i,
      .close_fold_o(close_fold),
      .busy_o(fan_busy)
  );

  // ---- Ways out ----

  wf_dispatch #(
      .Links(Links)
  ) u_dispatch (
      .clk_i,
      .rst_i,
      .fold_valid_i(fold_valid),
      .fold_i(fold_offer),
      .fold_done_o(fold_done),
      .fan_valid_i(fan_valid),
      .fan_i(fan_offer),
      .fan_done_o(fan_done),
      .open_i({!host_full, 1'b1, open_i}),
      .fold_exits_o(fold_exits),
      .fan_exits_o(fan_exits),
      .tag_o(exit_tag)
  );

  wf_stream_buffer #(
      .DataBits(FlitBits),
      .UserBits($bits(rule_id_t) + 1)
  ) u_result (
      .clk_i,
      .rst_i,
      .full_o(host_full),
      .push_i(exit_tag[Host].collective),
      .data_i(fold_exits[Host] ? fold_host_data : fan_data),
      .user_i({exit_tag[Host].sender.rule, exit_tag[Host].last}),
      .valid_o(result_valid_o),
      .ready_i(result_ready_i),
      .data_o(result_o),
      .user_o({result_rule_o, result_last_o})
  );

  assign sends_o = Links'(fold_exits | fan_exits);

  always_comb begin
    busy_o = rule_valid_i || returned_q != '0;
    if (fold_busy || fan_busy) busy_o = 1'b1;
  end

endmodule
