// One IEEE 754 adder and multiplier, rounding to nearest even, with subnormals.
//
//   stage   sum                            product
//   0       order, align the lesser        order, normalize the lesser
//   1       add, normalize                 multiply
//   2       round                          normalize or denormalize, round
//
// A lane serves every format that fits in Width bits. A narrower number sits in the low bits of the
// ports; inside, its fraction is left-aligned and its exponent keeps its own bias, so only
// unpacking and rounding depend on the format.
module wf_float_lane
  import wf_pkg::*;
#(
    parameter int Width = 64,  // 16, 32 or 64
    parameter bit Multipliers = 1
) (
    input logic clk_i,

    // One entry for each stage. The lane ignores types that it cannot hold.
    input logic [2:0] valid_i,
    input logic [2:0] multiply_i,
    input data_type_e [2:0] data_type_i,

    input  logic [Width-1:0] a_i,
    input  logic [Width-1:0] b_i,
    output logic [Width-1:0] result_o  // combinational from stage 2; zero while that is empty
);

  localparam data_type_e Widest = Width == 64 ? TYPE_F64 : Width == 32 ? TYPE_F32 : TYPE_F16;
  // The 16-bit lane needs the exponent of bf16 and the fraction of f16.
  localparam int ExponentBits = Width == 64 ? 11 : 8;
  localparam int FractionBits = Width == 64 ? 52 : Width == 32 ? 23 : 10;
  localparam int Precision = FractionBits + 1;
  // A carry above the significand; guard, round and sticky bits below it.
  localparam int WorkBits = Precision + 4;
  localparam int ShiftBits = $clog2(WorkBits);

  typedef logic [Width-1:0] bits_t;
  typedef logic [ExponentBits-1:0] exponent_t;
  typedef logic [Precision-1:0] significand_t;
  typedef logic [WorkBits-1:0] work_t;
  typedef logic [ShiftBits-1:0] shift_t;
  // The biased exponent of a work_t's top bit, less one: packing adds that bit back.
  typedef logic signed [ExponentBits+1:0] scale_t;

  typedef struct packed {
    exponent_t exponent;
    logic [FractionBits-1:0] fraction;
  } magnitude_t;

  typedef struct packed {
    logic nan;
    logic infinite;
    logic negative;
  } flags_t;

  // Tested inside each stage's valid bit, not beside it, so that an idle simulation skips it.
  function automatic logic fits(data_type_e data_type);
    return data_type inside {[TYPE_BF16 : Widest]};
  endfunction

  // ---- Shifts, free of data-dependent branches because simulation pays for those ----

  function automatic shift_t leading_zeros(work_t value);
    logic [2**ShiftBits-1:0] rest = (2 ** ShiftBits)'(value) << (2 ** ShiftBits - WorkBits);
    shift_t count = '0;
    for (int level = ShiftBits - 1; level >= 0; level--) begin
      shift_t step = shift_t'(rest >> (2 ** ShiftBits - 2 ** level) == '0) << level;
      rest <<= step;
      count |= step;
    end
    return count;
  endfunction

  function automatic shift_t saturate(scale_t distance);
    return shift_t'(distance) | {ShiftBits{distance >> ShiftBits != '0}};
  endfunction

  function automatic work_t shift_right_sticky(work_t value, shift_t distance);
    return value >> distance | work_t'((value & ~({WorkBits{1'b1}} << distance)) != '0);
  endfunction

  // ---- Stage 0 ----

  function automatic significand_t significand_of(magnitude_t magnitude);
    return {magnitude.exponent != '0, magnitude.fraction};
  endfunction

  function automatic scale_t exponent_of(exponent_t field);
    return scale_t'(field) | scale_t'(field == '0);
  endfunction

  function automatic void unpack(input int exponent_bits, input int fraction_bits,
                                 output magnitude_t a, output magnitude_t b,
                                 output logic [1:0] signs, output magnitude_t infinity);
    bits_t sign = bits_t'(1) << (exponent_bits + fraction_bits);
    a = magnitude_t'({a_i & (sign - 1'b1)}) << (FractionBits - fraction_bits);
    b = magnitude_t'({b_i & (sign - 1'b1)}) << (FractionBits - fraction_bits);
    signs = {(b_i & sign) != '0, (a_i & sign) != '0};
    infinity = {exponent_t'((1 << exponent_bits) - 1), FractionBits'(0)};
  endfunction

  significand_t greater_q;
  work_t lesser_q;
  scale_t ordered_scale_q;
  flags_t ordered_flags_q;
  logic subtract_q;

  always_ff @(posedge clk_i) begin
    if (valid_i[0]) begin
      if (fits(data_type_i[0])) begin : order
        magnitude_t a, b, infinity, exchange, greater, lesser;
        scale_t greater_exponent, lesser_exponent;
        work_t significand;
        logic [1:0] signs;
        logic swap, negative, invalid;

        if (Width == 64 && data_type_i[0] == TYPE_F64) unpack(11, 52, a, b, signs, infinity);
        else if (Width >= 32 && data_type_i[0] == TYPE_F32) unpack(8, 23, a, b, signs, infinity);
        else if (data_type_i[0] == TYPE_F16) unpack(5, 10, a, b, signs, infinity);
        else unpack(8, 7, a, b, signs, infinity);

        swap = b > a;
        exchange = (a ^ b) & {$bits(magnitude_t) {swap}};
        greater = a ^ exchange;
        lesser = b ^ exchange;
        greater_exponent = exponent_of(greater.exponent);
        lesser_exponent = exponent_of(lesser.exponent);
        significand = {significand_of(lesser), 4'b0};

        if (Multipliers && multiply_i[0]) begin : prepare_product
          // If the greater is subnormal too, the product rounds to zero, normalized or not.
          shift_t zeros;
          zeros = leading_zeros(significand);
          lesser_q <= significand << zeros;
          ordered_scale_q <= greater_exponent + lesser_exponent - scale_t'(zeros)
              - (scale_t'(infinity.exponent) >> 1);
          negative = signs[0] ^ signs[1];
          invalid  = lesser == '0;
        end else begin
          lesser_q <= shift_right_sticky(
              significand >> 1, saturate(greater_exponent - lesser_exponent)
          );
          ordered_scale_q <= greater_exponent;
          // Exact cancellation gives +0.
          negative = signs[swap] & (signs[1] | (a != b));
          invalid  = (signs[0] ^ signs[1]) & (a == b);
        end

        greater_q <= significand_of(greater);
        subtract_q <= signs[0] ^ signs[1];
        ordered_flags_q <= '{
            nan: (greater > infinity) | ((greater == infinity) & invalid),
            infinite: greater == infinity,
            negative: negative
        };
      end
    end
  end

  // ---- Stage 1 ----

  // The product's top bits, with the rest as a sticky bit. An f64 significand is cut in two, so
  // that no value is wider than a machine word.
  function automatic work_t multiply(significand_t a, significand_t b);
    localparam int LowBits = Width == 64 ? 24 : 0;
    localparam logic [63:0] LowMask = 2 ** LowBits - 1;
    localparam int DroppedBits = 2 * (Precision - LowBits) - WorkBits;
    logic [63:0] a_high = 64'(a) >> LowBits;
    logic [63:0] b_high = 64'(b) >> LowBits;
    logic [63:0] a_low = 64'(a) & LowMask;
    logic [63:0] b_low = 64'(b) & LowMask;
    logic [63:0] low = a_low * b_low;
    logic [63:0] middle = a_high * b_low + a_low * b_high + (low >> LowBits);
    logic [63:0] high = a_high * b_high + (middle >> LowBits);
    logic [63:0] dropped = ((low | middle) & LowMask) | high << (64 - DroppedBits);
    return work_t'(high >> DroppedBits) | work_t'(dropped != '0);
  endfunction

  work_t  unrounded_q;
  scale_t scale_q;
  flags_t flags_q;

  always_ff @(posedge clk_i) begin
    if (valid_i[1]) begin
      if (fits(data_type_i[1])) begin
        if (Multipliers && multiply_i[1]) begin
          unrounded_q <= multiply(greater_q, lesser_q[WorkBits-1-:Precision]);
          scale_q <= ordered_scale_q;
        end else begin : add
          work_t  sum;
          shift_t zeros;
          sum = {1'b0, greater_q, 3'b0} + (lesser_q ^ {WorkBits{subtract_q}})
              + work_t'(subtract_q);
          // The extra bit stops the shift at the least exponent, which leaves a subnormal.
          zeros = leading_zeros(sum | {1'b1, (WorkBits - 1)'(0)} >> saturate(ordered_scale_q));
          unrounded_q <= sum << zeros;
          scale_q <= ordered_scale_q - scale_t'(zeros);
        end
        flags_q <= ordered_flags_q;
      end
    end
  end

  // ---- Stage 2 ----

  // A carry out of the fraction raises the exponent, from a subnormal or up to infinity alike.
  function automatic bits_t pack(int exponent_bits, int fraction_bits, work_t value, scale_t scale);
    int guard = WorkBits - fraction_bits - 2;
    bits_t sign = bits_t'(1) << (exponent_bits + fraction_bits);
    bits_t infinity = sign - (bits_t'(1) << fraction_bits);
    logic round_up = value[guard] & (value[guard+1] | (value << (WorkBits - guard) != '0));
    bits_t magnitude = (bits_t'($unsigned(scale)) << fraction_bits)
        + (bits_t'(value) >> (guard + 1)) + bits_t'(round_up);
    if (flags_q.nan) return infinity | bits_t'(1) << (fraction_bits - 1);
    if (flags_q.infinite || magnitude >= infinity) magnitude = infinity;
    return magnitude | bits_t'(flags_q.negative) << (exponent_bits + fraction_bits);
  endfunction

  function automatic bits_t round(work_t unrounded, scale_t unrounded_scale);
    work_t  value = unrounded;
    scale_t scale = unrounded_scale;
    if (Multipliers && multiply_i[2]) begin
      if (scale > 0) begin
        scale -= scale_t'({!value[WorkBits-1]});
        value <<= !value[WorkBits-1];
      end else begin
        value = shift_right_sticky(value, saturate(-scale));
      end
    end
    // Zeros and subnormals have no leading one.
    scale &= {$bits(scale_t) {value[WorkBits-1]}};

    if (Width == 64 && data_type_i[2] == TYPE_F64) return pack(11, 52, value, scale);
    if (Width >= 32 && data_type_i[2] == TYPE_F32) return pack(8, 23, value, scale);
    if (data_type_i[2] == TYPE_F16) return pack(5, 10, value, scale);
    return pack(8, 7, value, scale);
  endfunction

  always_comb begin
    result_o = '0;
    if (valid_i[2]) begin
      if (fits(data_type_i[2])) result_o = round(unrounded_q, scale_q);
    end
  end

endmodule
