// The host's ring of buffers for multicast datagrams. The host moves its tail, and each datagram
// takes the buffer at its head, or is dropped if there is none.
module wf_datagram_buffers
  import wf_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input  logic [BufferCountBits-1:0] posted_i,
    output logic                       has_buffer_o,
    input  logic                       datagram_i,
    output logic [               31:0] dropped_o
);

  logic [BufferCountBits-1:0] used_q;

  assign has_buffer_o = used_q != posted_i;

  always_ff @(posedge clk_i) begin
    if (datagram_i) begin
      if (has_buffer_o) used_q <= used_q + 1'b1;
      else dropped_o <= dropped_o + 1'b1;
    end
    if (rst_i) begin
      used_q <= '0;
      dropped_o <= '0;
    end
  end

endmodule
