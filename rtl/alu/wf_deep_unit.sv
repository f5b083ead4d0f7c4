// Float sum, float product and integer product of two 64-bit words, in three stages.
//
// Four float lanes cover all formats, each as wide as the widest number that starts at its bit:
//
//   bit     48     32     16     0
//   width   16     32     16     64
module wf_deep_unit
  import wf_pkg::*;
#(
    parameter bit FloatingPoint = 1,
    parameter bit Multipliers   = 1
) (
    input logic clk_i,

    // One entry for each stage.
    input logic [2:0] valid_i,
    input logic [2:0] multiply_i,
    input data_type_e [2:0] data_type_i,

    input  logic [63:0] a_i,
    input  logic [63:0] b_i,
    output logic [63:0] result_o  // combinational, two clock edges after its operands
);

  logic [63:0] lane_result[4];
  logic [63:0] integer_result;

  for (genvar lane = 0; lane < 4; lane++) begin : g_lane
    localparam int Width = lane == 0 ? 64 : lane == 2 ? 32 : 16;

    if (FloatingPoint) begin : g_float
      logic [Width-1:0] result;

      wf_float_lane #(
          .Width(Width),
          .Multipliers(Multipliers)
      ) u_lane (
          .clk_i,
          .valid_i,
          .multiply_i,
          .data_type_i,
          .a_i(a_i[16*lane+:Width]),
          .b_i(b_i[16*lane+:Width]),
          .result_o(result)
      );

      assign lane_result[lane] = 64'(result) << 16 * lane;
    end else begin : g_no_float
      assign lane_result[lane] = '0;
    end
  end

  if (Multipliers) begin : g_integer
    wf_integer_multiplier u_multiplier (
        .clk_i,
        .valid_i(valid_i & multiply_i),
        .data_type_i,
        .a_i,
        .b_i,
        .result_o(integer_result)
    );
  end else begin : g_no_integer
    assign integer_result = '0;
  end

  if (!FloatingPoint && !Multipliers) begin : g_empty
    logic unused;
    assign unused = ^{clk_i, valid_i, multiply_i, data_type_i, a_i, b_i};
  end

  assign result_o = lane_result[0] | lane_result[1] | lane_result[2] | lane_result[3]
      | integer_result;

endmodule
