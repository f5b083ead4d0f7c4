// A host that writes its node's two rules, offers one number to an allreduce, and keeps the sum.
module wf_example_host
  import wf_pkg::*;
#(
    // This node's place in the tree, as link ports.
    parameter int Parent = PortSelf,  // PortSelf at the top
    parameter int Child0 = PortNone,
    parameter int Child1 = PortNone
) (
    input logic clk_i,
    input logic rst_i,

    input logic [63:0] number_i,

    // The node takes a write's address and data in the same cycle, so one handshake serves both.
    output logic        write_valid_o,
    input  logic        write_ready_i,
    output logic [ 7:0] write_address_o,
    output logic [31:0] write_data_o,

    output logic        operand_valid_o,
    input  logic        operand_ready_i,
    output logic [63:0] operand_o,
    output logic        operand_last_o,

    input logic        result_valid_i,
    input logic [63:0] result_i,
    input logic        result_last_i,

    output logic        done_o,
    output logic [63:0] sum_o
);

  typedef enum logic [2:0] {
    IDLE,
    FOLD_LOW,
    FOLD_HIGH,
    FAN_LOW,
    FAN_HIGH,
    HEADER,
    NUMBER,
    WAIT
  } step_e;

  rule_write_t fold, fan;
  operation_t header;
  logic [63:0] rule;
  step_e step_q;

  always_comb begin
    fold = '0;
    fold.id.engine = ENGINE_FOLD;
    fold.rule.enabled = 1'b1;
    fold.rule.from_host = 1'b1;
    fold.rule.source0 = PortBits'(Child0);
    fold.rule.source1 = PortBits'(Child1);
    fold.rule.target0.port = PortBits'(Parent);
    fold.rule.target0.rule.engine = Parent == PortSelf ? ENGINE_FAN : ENGINE_FOLD;

    fan = '0;
    fan.id.engine = ENGINE_FAN;
    fan.rule.enabled = 1'b1;
    fan.rule.to_host = 1'b1;
    fan.rule.source0 = PortBits'(Parent);
    fan.rule.target0 = '{port: PortBits'(Child0), rule: fan.id};
    fan.rule.target1 = '{port: PortBits'(Child1), rule: fan.id};

    header = '0;
    header.op = OP_SUM;
    header.data_type = TYPE_I64;
    header.delivery = DELIVER_ALL;
    header.bytes = 8;
  end

  logic high_half, is_taken;
  assign is_taken = write_valid_o && write_ready_i || operand_valid_o && operand_ready_i;
  assign high_half = step_q == FOLD_HIGH || step_q == FAN_HIGH;
  assign rule = step_q <= FOLD_HIGH ? 64'(fold) : 64'(fan);
  assign write_valid_o = step_q inside {[FOLD_LOW : FAN_HIGH]};
  assign write_address_o = high_half ? REG_RULE_HIGH : REG_RULE_LOW;
  assign write_data_o = high_half ? rule[63:32] : rule[31:0];

  assign operand_valid_o = step_q == HEADER || step_q == NUMBER;
  assign operand_o = step_q == HEADER ? header : number_i;
  assign operand_last_o = step_q == NUMBER;

  always_ff @(posedge clk_i) begin
    if (step_q == IDLE || is_taken) step_q <= step_e'(step_q + 1'b1);
    // The header comes back first, and the sum is the last flit.
    if (result_valid_i && result_last_i) begin
      sum_o  <= result_i;
      done_o <= 1'b1;
    end
    if (rst_i) begin
      step_q <= IDLE;
      done_o <= 1'b0;
    end
  end

endmodule
