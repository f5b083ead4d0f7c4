// The sender's side of a valid/ready handshake, as in AXI: an offer stands until it is taken.
module wf_stream_check #(
    parameter int Bits = 1
) (
    input logic clk_i,
    input logic rst_i,

    input logic            valid_i,
    input logic            ready_i,
    input logic [Bits-1:0] payload_i
);

  logic stalled_q;
  logic [Bits-1:0] payload_q;

  always_ff @(posedge clk_i) begin
    stalled_q <= !rst_i && valid_i && !ready_i;
    payload_q <= payload_i;
    if (!rst_i && stalled_q) begin
      valid_holds : assert (valid_i);
      payload_holds : assert (payload_i == payload_q);
      taken_after_stall : cover (ready_i);
    end
  end

endmodule
