/* verilator lint_off PINNOCONNECT */
module wf_packetizer_check
  import wf_pkg::*;
#(
    parameter int Vcs = 4,
    parameter int Depth = 4,
    parameter int FlitBits = 64
) (
    input logic                     clk_i,
    input logic                     rst_i,
    input logic                     command_valid_i,
    input logic                     command_ready_o,
    input transfer_t                command_i,
    input logic                     data_valid_i,
    input logic                     data_ready_o,
    input logic      [FlitBits-1:0] data_i,
    input flit_tag_t                tag_o,
    input logic      [     Vcs-1:0] credit_i
);

  logic [Vcs-1:0] owed;

  wf_stream_check #($bits(transfer_t))
      given_command (clk_i, rst_i, command_valid_i, command_ready_o, command_i);
  wf_stream_check #(FlitBits) given_data (clk_i, rst_i, data_valid_i, data_ready_o, data_i);
  wf_packet_check #(Vcs, Depth) link (clk_i, rst_i, tag_o, credit_i, , owed);

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      given_credit_was_owed : assert ((credit_i & ~owed) == '0);
      takes_one_stream : assert (!(command_ready_o && data_ready_o));
    end
  end

endmodule
/* verilator lint_on PINNOCONNECT */

bind wf_packetizer wf_packetizer_check #(
    .Vcs(Vcs),
    .Depth(Depth),
    .FlitBits(FlitBits)
) u_check (.*);
