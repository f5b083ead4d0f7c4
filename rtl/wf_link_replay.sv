// The sending half of go-back-N: keeps each word until it is acknowledged, and goes back to the
// oldest one after a complaint or a silence.
//
//   acked_q ........ next_q ........ fresh_q ........ written_q
//           sent            to repeat        never sent
module wf_link_replay #(
    parameter int DataBits = 8,
    parameter int Window = 4,  // words kept, and the cycles of silence before going back
    parameter int Patience = 256,  // such silences in a row make the link dead
    localparam int SlotBits = $clog2(Window)
) (
    input logic clk_i,
    input logic rst_i,

    output logic                full_o,
    input  logic                push_i,  // never while full_o
    input  logic [DataBits-1:0] data_i,

    output logic                valid_o,
    output logic [  SlotBits:0] number_o,
    output logic [DataBits-1:0] data_o,
    output logic                repeated_o,  // this word has been sent before
    input  logic                sent_i,

    input logic              answer_i,
    input logic [SlotBits:0] expected_i,  // all words before this one have arrived
    input logic              complaint_i,

    output logic dead_o,  // until reset
    output logic busy_o
);

  localparam int SilenceBits = SlotBits + $clog2(Patience);

  if (Window < 2 || Window != 1 << SlotBits || Patience != 1 << $clog2(Patience)) begin : g_bad
    $error("Window and Patience must be powers of two, and Window at least 2");
  end

  // One bit more than a slot, so that no repeated word can pass for a new one.
  typedef logic [SlotBits:0] number_t;

  logic [DataBits-1:0] word_q[Window];
  number_t acked_q, next_q, fresh_q, written_q;
  logic [SilenceBits:0] silence_q;

  assign full_o = number_t'(written_q - acked_q) == number_t'(Window);
  assign valid_o = next_q != written_q && !dead_o;
  assign number_o = next_q;
  assign data_o = word_q[SlotBits'(next_q)];
  assign repeated_o = next_q != fresh_q;
  assign dead_o = silence_q[SilenceBits];
  assign busy_o = acked_q != written_q && !dead_o;

  always_ff @(posedge clk_i) begin
    if (push_i) begin
      word_q[SlotBits'(written_q)] <= data_i;
      written_q <= written_q + 1'b1;
    end

    if (busy_o) begin
      number_t acked, next;
      logic overtaken, timed_out;
      acked = answer_i ? expected_i : acked_q;
      next = next_q + number_t'(sent_i);
      overtaken = number_t'(acked - acked_q) > number_t'(next - acked_q);
      timed_out = acked == acked_q && SlotBits'(silence_q) == '1;
      acked_q <= acked;
      next_q <= overtaken || timed_out || (answer_i && complaint_i) ? acked : next;
      silence_q <= acked == acked_q ? silence_q + 1'b1 : '0;
      if (sent_i && !repeated_o) fresh_q <= next;
    end

    if (rst_i) begin
      acked_q <= '0;
      next_q <= '0;
      fresh_q <= '0;
      written_q <= '0;
      silence_q <= '0;
    end
  end

endmodule
