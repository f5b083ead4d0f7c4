// A wf_node whose clocks fall again by themselves, so that an edge takes one evaluation, not two.
// Each change of edge_i pulses the clocks that clk_i names.
module wf_pulsed_node
  import wf_pkg::*;
#(
    parameter int Dims = 2,
    parameter bit Hypercube = 0,
    parameter int Vcs = 4,
    parameter int VcDepth = 4,
    parameter int FlitBits = 64,
    parameter int Routing = 0,
    parameter int Switching = 0,
    parameter int Channels = 8,
    parameter int ChannelDepth = 16,
    parameter bit FloatingPoint = 1,
    parameter bit Multipliers = 1,
    parameter int RetryWindow = 0,
    localparam int Links = Hypercube ? Dims : 2 * Dims,
    localparam int FrameBits = RetryWindow == 0 ? 1 : FrameFixedBits + 2 * $clog2(2 * RetryWindow),
    localparam int ProbeSets = int'(PROBE_PORT) + $clog2(Links + 1) + (Vcs > 1 ? $clog2(Vcs) : 1),
    localparam int Queues = (((Links + 1) << $clog2(Vcs)) + 31) / 32 * 32
) (
    input logic edge_i,
    input domains_t clk_i,
    input logic rst_i,
    output domains_t busy_o,
    input straps_t straps_i,
    input dimension_t dimension_i[Dims],
    input flit_tag_t link_tag_i[Links],
    input logic [FlitBits-1:0] link_data_i[Links],
    output credit_t link_credit_o[Links],
    output flit_tag_t link_tag_o[Links],
    output logic [FlitBits-1:0] link_data_o[Links],
    input credit_t link_credit_i[Links],
    input logic [FrameBits-1:0] link_frame_i[Links],
    output logic [FrameBits-1:0] link_frame_o[Links],
    output link_status_t link_status_o[Links],
    input logic awvalid_i,
    output logic awready_o,
    input logic [7:0] awaddr_i,
    input logic wvalid_i,
    output logic wready_o,
    input logic [31:0] wdata_i,
    output logic bvalid_o,
    input logic bready_i,
    output logic [1:0] bresp_o,
    input logic arvalid_i,
    output logic arready_o,
    input logic [7:0] araddr_i,
    output logic rvalid_o,
    input logic rready_i,
    output logic [31:0] rdata_o,
    output logic [1:0] rresp_o,
    input logic command_tvalid_i,
    output logic command_tready_o,
    input transfer_t command_tdata_i,
    input logic send_tvalid_i,
    output logic send_tready_o,
    input logic [FlitBits-1:0] send_tdata_i,
    output logic receive_tvalid_o,
    input logic receive_tready_i,
    output logic [FlitBits-1:0] receive_tdata_o,
    output placement_t receive_tuser_o,
    output logic [Channels-1:0] operand_room_o,
    input logic operand_tvalid_i,
    output logic operand_tready_o,
    input logic [FlitBits-1:0] operand_tdata_i,
    input logic [ChannelBits-1:0] operand_tdest_i,
    input logic operand_tlast_i,
    output logic result_tvalid_o,
    input logic result_tready_i,
    output logic [FlitBits-1:0] result_tdata_o,
    output rule_id_t result_tid_o,
    output logic result_tlast_o,
    output logic [ProbeSets-1:0][Queues-1:0] probe_o,
    output logic [Vcs-1:0][Queues-1:0] probe_wanted_vcs_o
);

  // Copies, since logic that reads an input is evaluated at every edge.
  straps_t straps;
  dimension_t dimension[Dims];
  logic done_q = 1'b0;

  initial begin
    straps = straps_i;
    dimension = dimension_i;
  end

  always_ff @(edge edge_i) done_q <= edge_i;

  wf_node #(
      .Dims(Dims),
      .Hypercube(Hypercube),
      .Vcs(Vcs),
      .VcDepth(VcDepth),
      .FlitBits(FlitBits),
      .Routing(Routing),
      .Switching(Switching),
      .Channels(Channels),
      .ChannelDepth(ChannelDepth),
      .FloatingPoint(FloatingPoint),
      .Multipliers(Multipliers),
      .RetryWindow(RetryWindow)
  ) u_node (
      .clk_i(edge_i != done_q ? clk_i : '0),
      .straps_i(straps),
      .dimension_i(dimension),
      .*
  );

endmodule
