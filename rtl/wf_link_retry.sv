// One end of a link that delivers words once and in order, though its wires damage or lose frames.
// The wires may have any delay, but must keep order. Both ends leave reset together.
//
// A frame holds a numbered word, an answer to the other end, or both, under one CRC. A word is on
// the wires in the cycle after its push, and is delivered in the cycle in which it arrives. Idle
// wires are all zero.
module wf_link_retry #(
    parameter int DataBits = 8,
    parameter int Window = 4,  // a power of two; full rate needs 4 more than the wires' round trip
    parameter int Patience = 256,
    parameter int CrcBits = 16,
    parameter logic [CrcBits-1:0] Polynomial = 'h1021,
    localparam int NumberBits = $clog2(Window) + 1,
    localparam int FrameBits = CrcBits + 2 * NumberBits + 3
) (
    input logic clk_i,
    input logic rst_i,

    output logic                full_o,
    input  logic                push_i,  // never while full_o
    input  logic [DataBits-1:0] data_i,

    output logic                valid_o,  // there is no way to refuse it
    output logic [DataBits-1:0] data_o,

    // For wires that take some words more slowly than one a cycle.
    output logic [DataBits-1:0] next_o,
    input  logic                hold_i,

    output logic [FrameBits-1:0] wire_frame_o,
    output logic [ DataBits-1:0] wire_data_o,
    input  logic [FrameBits-1:0] wire_frame_i,
    input  logic [ DataBits-1:0] wire_data_i,

    output logic repeats_o,  // the word on the wires has been there before
    output logic dead_o,  // no word was acknowledged in Window * Patience cycles
    output logic busy_o  // if low, with no push and no frame, an edge changes nothing
);

  typedef struct packed {
    logic [NumberBits-1:0] number;
    logic [NumberBits-1:0] expected;
    logic complaint;  // the last frame from the other end was damaged
    logic has_word;
    logic present;
  } control_t;

  control_t out, in;
  logic [CrcBits-1:0] out_crc, in_crc, in_remainder;
  logic [NumberBits-1:0] expected_q, number;
  logic owes_answer_q, complaint_q, waiting, repeated, sends, arrives, intact, replay_busy;

  wf_link_replay #(
      .DataBits(DataBits),
      .Window  (Window),
      .Patience(Patience)
  ) u_replay (
      .clk_i,
      .rst_i,
      .full_o,
      .push_i,
      .data_i,
      .valid_o(waiting),
      .number_o(number),
      .data_o(next_o),
      .repeated_o(repeated),
      .sent_i(sends),
      .answer_i(intact),
      .expected_i(in.expected),
      .complaint_i(in.complaint),
      .dead_o,
      .busy_o(replay_busy)
  );

  // ---- Out ----

  assign sends = waiting && !hold_i;
  assign repeats_o = sends && repeated;
  assign out = sends || owes_answer_q ? {number, expected_q, complaint_q, sends, 1'b1} : '0;
  assign wire_data_o = sends ? next_o : '0;
  assign wire_frame_o = {out_crc, out};

  wf_link_crc #(
      .DataBits(DataBits + $bits(control_t)),
      .CrcBits(CrcBits),
      .Polynomial(Polynomial)
  ) u_out_crc (
      .valid_i(out.present),
      .data_i ({wire_data_o, out}),
      .crc_o  (out_crc)
  );

  // ---- In ----

  assign {in_crc, in} = wire_frame_i;
  assign arrives = wire_frame_i != '0;
  assign intact = in.present && in_remainder == in_crc;
  assign valid_o = intact && in.has_word && in.number == expected_q;
  assign data_o = wire_data_i;

  wf_link_crc #(
      .DataBits(DataBits + $bits(control_t)),
      .CrcBits(CrcBits),
      .Polynomial(Polynomial)
  ) u_in_crc (
      .valid_i(in.present),
      .data_i ({wire_data_i, in}),
      .crc_o  (in_remainder)
  );

  // A word out of turn is answered too, since the answer to its first copy may have been lost.
  always_ff @(posedge clk_i) begin
    if (valid_o) expected_q <= expected_q + 1'b1;
    owes_answer_q <= arrives && (!intact || in.has_word) && !dead_o;
    complaint_q <= arrives && !intact && !dead_o;
    if (rst_i) begin
      expected_q <= '0;
      owes_answer_q <= 1'b0;
      complaint_q <= 1'b0;
    end
  end

  assign busy_o = replay_busy || owes_answer_q;

endmodule
