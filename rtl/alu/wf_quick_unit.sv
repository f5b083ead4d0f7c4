// The operators that need no pipeline, on up to three 64-bit words: (a op b) op c.
//
// All lane sizes share one adder and one comparator. A mask of the lanes' top bits cuts their carry
// chains.
module wf_quick_unit
  import wf_pkg::*;
#(
    parameter bit FloatingPoint = 1
) (
    input op_e op_i,
    input data_type_e data_type_i,

    input logic [63:0] a_i,
    input logic [63:0] b_i,
    input logic [63:0] c_i,
    input logic use_b_i,
    input logic use_c_i,  // only together with b

    output logic [63:0] result_o
);

  typedef logic [63:0] word_t;
  typedef logic [1:0] size_t;  // log2 of a lane's bytes

  function automatic logic is_float();
    return FloatingPoint && data_type_i >= TYPE_BF16;
  endfunction

  function automatic word_t top_bits(size_t size);
    case (size)
      0: return {8{8'h80}};
      1: return {4{16'h8000}};
      2: return {2{32'h8000_0000}};
      default: return 64'h8000_0000_0000_0000;
    endcase
  endfunction

  function automatic word_t fraction_bits();
    case (data_type_i)
      TYPE_BF16: return {4{16'h007f}};
      TYPE_F16: return {4{16'h03ff}};
      TYPE_F32: return {2{32'h007f_ffff}};
      default: return 64'h000f_ffff_ffff_ffff;
    endcase
  endfunction

  // Each bit becomes the OR of a lane's width of bits, from itself upwards. That fills a lane from
  // its top bit, or gathers a lane into its lowest.
  function automatic word_t smear(word_t value, size_t size);
    word_t smeared = value;
    if (size >= 3) smeared |= smeared >> 32;
    if (size >= 2) smeared |= smeared >> 16;
    if (size >= 1) smeared |= smeared >> 8;
    for (int distance = 4; distance > 0; distance /= 2) smeared |= smeared >> distance;
    return smeared;
  endfunction

  // Sets the top bit of each lane that holds a NaN.
  function automatic word_t nans(word_t value, word_t tops);
    return ((value & ~tops) + fraction_bits()) & tops;
  endfunction

  // Recodes each lane so that unsigned order is its type's order, with -0 below +0.
  function automatic word_t sortable(word_t value, size_t size, word_t tops);
    if (is_float()) return value ^ (tops | smear(value & tops, size));
    return data_type_i <= TYPE_I64 ? value ^ tops : value;
  endfunction

  function automatic word_t extreme(word_t a, word_t b, size_t size, word_t tops);
    word_t a_key = sortable(a, size, tops);
    word_t b_key = sortable(b, size, tops);
    word_t borrows = ~((a_key | tops) - (b_key & ~tops));
    word_t a_is_less = (~a_key & b_key) | (~(a_key ^ b_key) & borrows);
    word_t take_b = smear((op_i == OP_MAX ? a_is_less : ~a_is_less) & tops, size);
    word_t result = a ^ ((a ^ b) & take_b);
    if (is_float()) begin
      word_t fractions = fraction_bits();
      word_t canonical_nan = ~tops & ~(fractions & fractions >> 1);
      result ^= (result ^ canonical_nan) & smear(nans(a, tops) | nans(b, tops), size);
    end
    return result;
  endfunction

  // The pair with the lower rank wins. No number's value part is zero, so that stands for NaN.
  function automatic word_t rank(word_t pair);
    word_t sign = 64'h8000_0000;
    logic [31:0] value = 32'(sortable(pair, 2, sign)) ^ {32{op_i == OP_MAXLOC}};
    if (is_float() && pair[30:0] > 31'h7f80_0000) value = '0;
    return {value, ~pair[63], pair[62:32]};
  endfunction

  function automatic word_t logical(word_t a, word_t b, size_t size, word_t tops);
    word_t a_true = smear(a, size);
    word_t b_true = smear(b, size);
    word_t lowest_bits = tops << 1 | 64'd1;
    case (op_i)
      OP_LAND: return lowest_bits & a_true & b_true;
      OP_LOR:  return lowest_bits & (a_true | b_true);
      default: return lowest_bits & (a_true ^ b_true);
    endcase
  endfunction

  function automatic word_t combine(word_t a, word_t b);
    size_t size = data_type_i == TYPE_BF16 ? 2'd1 : data_type_i[1:0];
    word_t tops = top_bits(size);
    case (op_i)
      OP_SUM: return ((a & ~tops) + (b & ~tops)) ^ ((a ^ b) & tops);
      OP_MIN, OP_MAX: return extreme(a, b, size, tops);
      OP_LAND, OP_LOR, OP_LXOR: return logical(a, b, size, tops);
      OP_BAND: return a & b;
      OP_BOR: return a | b;
      OP_BXOR: return a ^ b;
      default: return a ^ ((a ^ b) & {64{rank(b) < rank(a)}});
    endcase
  endfunction

  always_comb begin
    result_o = a_i;
    if (use_b_i) begin
      result_o = combine(a_i, b_i);
      if (use_c_i) result_o = combine(result_o, c_i);
    end
  end

endmodule
