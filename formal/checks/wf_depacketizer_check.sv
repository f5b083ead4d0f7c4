/* verilator lint_off PINNOCONNECT */
module wf_depacketizer_check
  import wf_pkg::*;
#(
    parameter int Vcs = 4,
    parameter int FlitBits = 64
) (
    input logic                      clk_i,
    input logic                      rst_i,
    input flit_tag_t                 tag_i,
    input logic                      full_o,
    input logic                      host_valid_o,
    input logic                      host_ready_i,
    input logic                      rule_valid_o,
    input logic                      rule_ready_i,
    input logic       [FlitBits-1:0] data_o,
    input placement_t                placement_o
);

  logic [Vcs-1:0] arrives;

  wf_packet_check #(Vcs, 1) given_link (clk_i, rst_i, tag_i, arrives, arrives,);
  wf_stream_check #($bits(placement_t) + FlitBits)
      host (clk_i, rst_i, host_valid_o, host_ready_i, {placement_o, data_o});
  wf_stream_check #(FlitBits) rule (clk_i, rst_i, rule_valid_o, rule_ready_i, data_o);

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      given_flit_has_room : assert (!(tag_i.packet && full_o));
      flit_has_one_receiver : assert (!(host_valid_o && rule_valid_o));
    end
  end

endmodule
/* verilator lint_on PINNOCONNECT */

bind wf_depacketizer wf_depacketizer_check #(
    .Vcs(Vcs),
    .FlitBits(FlitBits)
) u_check (.*);
