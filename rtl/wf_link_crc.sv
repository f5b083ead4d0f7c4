// The remainder of data * x^CrcBits, divided by the polynomial. Each of its bits is the parity of a
// fixed set of data bits.
module wf_link_crc #(
    parameter int DataBits = 8,
    parameter int CrcBits = 16,
    parameter logic [CrcBits-1:0] Polynomial = 'h1021  // without its highest term
) (
    input  logic                valid_i,
    input  logic [DataBits-1:0] data_i,
    output logic [ CrcBits-1:0] crc_o     // zero without valid_i
);

  function automatic logic [DataBits-1:0] taps(int crc_bit);
    logic [CrcBits-1:0] remainder = Polynomial;
    for (int b = 0; b < DataBits; b++) begin
      taps[b]   = 1'(remainder >> crc_bit);
      remainder = (remainder << 1) ^ (remainder[CrcBits-1] ? Polynomial : '0);
    end
  endfunction

  for (genvar c = 0; c < CrcBits; c++) begin : g_bit
    localparam logic [DataBits-1:0] Taps = taps(c);
    assign crc_o[c] = valid_i ? ^(data_i & Taps) : 1'b0;
  end

endmodule
