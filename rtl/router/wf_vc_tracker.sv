// The sender's view of the VCs at the far ends of links: which belong to a packet, and which have
// room. A VC is free for the next packet as soon as the tail has been sent.
module wf_vc_tracker
  import wf_pkg::*;
#(
    parameter int Vcs = 4,
    parameter int Depth = 4,
    parameter switching_e Switching = SWITCHING_WORMHOLE
) (
    input logic clk_i,
    input logic rst_i,

    /* verilator lint_off UNUSEDSIGNAL */
    input logic [PacketFlitsBits-1:0] packet_flits_i,  // at most Depth, unless wormhole
    /* verilator lint_on UNUSEDSIGNAL */

    input logic [Vcs-1:0] send_i,
    input logic [Vcs-1:0] last_i,  // those of send_i that carry a tail
    input logic [Vcs-1:0] credit_i,

    output logic [Vcs-1:0] can_start_o,
    output logic [Vcs-1:0] can_send_o,
    output logic [Vcs-1:0] empty_o
);

  logic [Vcs-1:0] owned_q, fits_packet;

  wf_credits #(
      .Count(Vcs),
      .Depth(Depth)
  ) u_credits (
      .clk_i,
      .rst_i,
      .take_i (send_i),
      .give_i (credit_i),
      .batch_i(packet_flits_i[$clog2(Depth+1)-1:0]),
      .any_o  (can_send_o),
      .batch_o(fits_packet),
      .all_o  (empty_o)
  );

  assign can_start_o = ~owned_q & (Switching == SWITCHING_WORMHOLE ? can_send_o : fits_packet);

  always_ff @(posedge clk_i) begin
    owned_q <= (owned_q | send_i) & ~last_i;
    if (rst_i) owned_q <= '0;
  end

endmodule
