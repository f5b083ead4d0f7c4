// The sender's view of the VCs at the far end of a link: which belong to a packet, and which have
// room. A VC is free for the next packet as soon as the tail has been sent.
module wf_vc_tracker
  import wf_pkg::*;
#(
    parameter int Vcs = 4,
    parameter int Depth = 4,
    parameter switching_e Switching = SWITCHING_WORMHOLE,
    parameter bit Buffered = 1  // if not, the far end takes whatever it is sent
) (
    input logic clk_i,
    input logic rst_i,

    /* verilator lint_off UNUSEDSIGNAL */
    input logic [PacketFlitsBits-1:0] packet_flits_i,  // at most Depth, unless wormhole
    /* verilator lint_on UNUSEDSIGNAL */

    input logic [Vcs-1:0] send_i,
    input logic           last_i,
    input logic [Vcs-1:0] credit_i,

    output logic [Vcs-1:0] can_start_o,
    output logic [Vcs-1:0] can_send_o,
    output logic [Vcs-1:0] empty_o
);

  logic [Vcs-1:0] owned_q, has_slot, fits_packet, empty;

  wf_credits #(
      .Count(Vcs),
      .Depth(Depth)
  ) u_credits (
      .clk_i,
      .rst_i,
      .take_i (send_i),
      .give_i (credit_i),
      .batch_i(packet_flits_i[$clog2(Depth+1)-1:0]),
      .any_o  (has_slot),
      .batch_o(fits_packet),
      .all_o  (empty)
  );

  assign can_send_o = Buffered ? has_slot : '1;
  assign empty_o = Buffered ? empty : '1;
  assign can_start_o = ~owned_q &
      (Buffered && Switching != SWITCHING_WORMHOLE ? fits_packet : can_send_o);

  always_ff @(posedge clk_i) begin
    owned_q <= last_i ? owned_q & ~send_i : owned_q | send_i;
    if (rst_i) owned_q <= '0;
  end

endmodule
