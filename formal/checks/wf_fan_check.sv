module wf_fan_check
  import wf_pkg::*;
#(
    parameter int Channels = 8,
    parameter int FlitBits = 64
) (
    input logic                  clk_i,
    input logic                  rst_i,
    input logic   [Channels-1:0] has_credit0_i,
    input logic   [Channels-1:0] has_credit1_i,
    input logic   [Channels-1:0] take_credit0_o,
    input logic   [Channels-1:0] take_credit1_o,
    input logic                  valid_o,
    input offer_t                offer_o,
    input logic   [FlitBits-1:0] data_o,
    input logic                  done_i
);

  logic [1:0][Channels-1:0] takes, paid_q, needs;

  wf_stream_check #($bits(offer_t) + FlitBits)
      offer (clk_i, rst_i, valid_o, done_i, {offer_o, data_o});

  assign takes = {take_credit1_o, take_credit0_o};
  assign needs[0] = Channels'(valid_o && offer_o.wanted[0]) << offer_o.channel;
  assign needs[1] = Channels'(valid_o && offer_o.wanted[1]) << offer_o.channel;

  always_ff @(posedge clk_i) begin
    paid_q <= rst_i ? '0 : done_i ? takes : paid_q | takes;
    if (!rst_i) begin
      if (done_i) given_done_was_offered : assert (valid_o);
      takes_only_credit_that_exists : assert ((takes & ~{has_credit1_i, has_credit0_i}) == '0);
      one_credit_for_each_copy : assert (needs == paid_q);
      copies_to_all : cover (done_i && offer_o.wanted == '1);
    end
  end

endmodule

bind wf_fan wf_fan_check #(
    .Channels(Channels),
    .FlitBits(FlitBits)
) u_check (.*);
