// The collective unit's arithmetic: (operand 0 op operand 1) op operand 2, one flit a cycle, with
// no stalls. An absent operand is bypassed, and a lone one keeps all its bits.
//
// Most results are quick: they appear in the same cycle. Float sums and all products are deep, and
// appear five clock edges later:
//
//   stage      0    1    2      3    4    5
//   first  --> [ deep unit ] -> [ deep unit ] --> deep_o
//   second -->                  ^
//   third  --> ---- delay ------+
module wf_combiner
  import wf_pkg::*;
#(
    parameter int FlitBits = 64,  // independent 64-bit words
    parameter bit FloatingPoint = 1,  // without it, results on float types mean nothing
    parameter bit Multipliers = 1,  // without them, results of OP_PROD mean nothing
    parameter int TagBits = 4
) (
    input logic clk_i,
    input logic rst_i,

    input logic valid_i,
    input op_e op_i,
    input data_type_e data_type_i,
    input logic [FlitBits-1:0] operand_i[3],
    input logic [2:0] present_i,  // at least one
    input logic [TagBits-1:0] tag_i,

    output logic is_quick_o,  // valid_i is set, and its result is on quick_o
    output logic [FlitBits-1:0] quick_o,

    output logic deep_valid_o,
    output logic [TagBits-1:0] deep_tag_o,
    output logic [FlitBits-1:0] deep_o,  // combinational from the last stage
    output logic busy_o
);

  if (FlitBits < 64 || FlitBits > 512 || FlitBits % 64 != 0) begin : g_bad_flit_bits
    $error("FlitBits must be a multiple of 64, from 64 to 512");
  end

  logic several, is_deep;
  assign several = (present_i & (present_i - 1'b1)) != '0;
  assign is_deep = several && (op_i == OP_PROD ? Multipliers
      : FloatingPoint && op_i == OP_SUM && data_type_i >= TYPE_BF16);
  assign is_quick_o = valid_i && !is_deep;

  // What each deep stage holds. Stage 0 is the input itself.
  logic [5:1] valid_q, has_third_q, multiply_q;
  data_type_e [5:1] data_type_q;
  logic [5:1][TagBits-1:0] tag_q;

  logic starts, starts_with_third;
  assign starts = valid_i && is_deep;
  assign starts_with_third = starts && present_i == '1;

  always_ff @(posedge clk_i) begin
    if (starts || busy_o) begin
      valid_q <= {valid_q[4:1], starts};
      has_third_q <= {has_third_q[4:1], starts_with_third};
      multiply_q <= {multiply_q[4:1], op_i == OP_PROD};
      data_type_q <= {data_type_q[4:1], data_type_i};
      tag_q <= {tag_q[4:1], tag_i};
    end
    if (rst_i) begin
      valid_q <= '0;
      has_third_q <= '0;
    end
  end

  assign deep_valid_o = valid_q[5];
  assign deep_tag_o = tag_q[5];
  assign busy_o = valid_q != '0;

  for (genvar word = 0; word < FlitBits / 64; word++) begin : g_word
    // The operands that are present, in their order.
    logic [63:0] first, second, third;
    assign third = operand_i[2][64*word+:64];
    assign first = present_i[0] ? operand_i[0][64*word+:64]
        : present_i[1] ? operand_i[1][64*word+:64] : third;
    assign second = present_i[1:0] == '1 ? operand_i[1][64*word+:64] : third;

    wf_quick_unit #(
        .FloatingPoint(FloatingPoint)
    ) u_quick (
        .op_i,
        .data_type_i,
        .a_i(first),
        .b_i(second),
        .c_i(third),
        .use_b_i(is_quick_o && several),
        .use_c_i(present_i == '1),
        .result_o(quick_o[64*word+:64])
    );

    logic [63:0] partial, total;
    logic [63:0] third1_q, third2_q, third3_q, partial3_q, partial4_q, partial5_q;

    wf_deep_unit #(
        .FloatingPoint(FloatingPoint),
        .Multipliers  (Multipliers)
    ) u_front (
        .clk_i,
        .valid_i({valid_q[2:1], starts}),
        .multiply_i({multiply_q[2:1], op_i == OP_PROD}),
        .data_type_i({data_type_q[2:1], data_type_i}),
        .a_i(first),
        .b_i(second),
        .result_o(partial)
    );

    always_ff @(posedge clk_i) begin
      if (starts || busy_o) begin
        third1_q <= third;
        third2_q <= third1_q;
        third3_q <= third2_q;
        partial3_q <= partial;
        partial4_q <= partial3_q;
        partial5_q <= partial4_q;
      end
    end

    wf_deep_unit #(
        .FloatingPoint(FloatingPoint),
        .Multipliers  (Multipliers)
    ) u_back (
        .clk_i,
        .valid_i(has_third_q[5:3]),
        .multiply_i(multiply_q[5:3]),
        .data_type_i(data_type_q[5:3]),
        .a_i(partial3_q),
        .b_i(third3_q),
        .result_o(total)
    );

    assign deep_o[64*word+:64] = has_third_q[5] ? total : partial5_q;
  end

endmodule
