// The operands that the fold engine joins in this cycle, and the result that it offers.
module wf_fold_decoder
  import wf_pkg::*;
  import wf_decoder_pkg::*;
#(
    parameter int FlitBits = 64
) (
    /* verilator tracing_off */
    input logic                   valid_i,
    input logic                   is_header_i,
    input logic                   last_i,
    input logic [ChannelBits-1:0] channel_i,
    input operation_t             operation_i,
    input logic [            2:0] present_i,
    input logic [   FlitBits-1:0] operand_i     [3],
    input logic                   result_valid_i,
    input logic [   FlitBits-1:0] result_i
    /* verilator tracing_on */
);

  /* verilator lint_off UNUSEDSIGNAL */
  kind_e kind;
  lane_e lane;
  opcode_e op;
  logic [FlitBits-1:0] source0, source1, host, result;
  /* verilator lint_on UNUSEDSIGNAL */

  assign kind = valid_i ? collective_kind(is_header_i, last_i) : idle;
  assign lane = valid_i ? rule_lane({ENGINE_FOLD, channel_i}) : none;
  assign op = valid_i && !is_header_i ? opcode_of(operation_i) : no_op;
  assign source0 = valid_i && present_i[0] ? operand_i[0] : '0;
  assign source1 = valid_i && present_i[1] ? operand_i[1] : '0;
  assign host = valid_i && present_i[2] ? operand_i[2] : '0;
  assign result = result_valid_i ? result_i : '0;

endmodule
