// A collective unit with one link and one channel, for proofs. Its rules may be written at any
// time, but are those of one place in a tree: a free choice of rules is more than ABC can finish.
module wf_tree_node
  import wf_pkg::*;
#(
    parameter bit IsTop = 0,  // host -> fold -> fan -> link and host; or else both -> fold -> both
    parameter int Depth = 2
) (
    input logic clk_i,
    input logic rst_i,

    input logic    rule_valid_i,
    input engine_e engine_i,

    input flit_tag_t        tag_i,
    input logic      [63:0] data_i,
    input logic             open_i,
    input credit_t          credit_i[1],

    input logic        operand_push_i,
    input logic [63:0] operand_i,
    input logic        operand_last_i,
    input logic        result_ready_i
);

  localparam logic [PortBits-1:0] Self = PortBits'(PortSelf), None = PortBits'(PortNone);

  rule_write_t write;
  logic operand_room, result_valid;

  always_comb begin
    write = '0;
    write.id.engine = engine_i;
    write.rule.enabled = 1'b1;
    write.rule.from_host = 1'b1;
    write.rule.to_host = !IsTop || engine_i == ENGINE_FAN;
    write.rule.source0 = IsTop ? None : '0;
    write.rule.source1 = None;
    write.rule.target1.port = None;
    if (IsTop && engine_i == ENGINE_FAN) write.rule.source0 = Self;
    if (IsTop && engine_i == ENGINE_FOLD) write.rule.target0 = {Self, ENGINE_FAN, 4'd0};
  end

  wf_collective #(
      .Links(1),
      .Channels(1),
      .Depth(Depth),
      .FloatingPoint(0),
      .Multipliers(0)
  ) u_unit (
      .rule_valid_i(rule_valid_i && (IsTop || engine_i == ENGINE_FOLD)),
      .rule_i(write),
      .tag_i(IsTop ? '0 : tag_i),
      .fold_credit_o(),
      .fan_credit_o(),
      .sends_o(),
      .tag_o(),
      .data_o(),
      .operand_room_o(operand_room),
      .operand_channel_i(4'd0),
      .result_valid_o(result_valid),
      .result_rule_o(),
      .result_o(),
      .result_last_o(),
      .datagram_o(),
      .has_buffer_i(1'b0),
      .busy_o(),
      .*
  );

  if (1) begin : u_check
    always_ff @(posedge clk_i) begin
      if (!rst_i) begin
        backs_up_to_the_host : cover (result_valid && !operand_room && u_unit.u_check.full != '0);
      end
    end
  end

endmodule
