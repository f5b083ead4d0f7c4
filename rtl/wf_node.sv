// One node: router, collective unit and network interface. Its place and the network's shape are
// straps, so one build serves every network with that many ports.
//
// All four clocks are the same clock. Each may be gated in a cycle in which its busy bit is low and
// nothing is offered to its part, and the node then behaves exactly as if it had run.
module wf_node
  import wf_pkg::*;
#(
    parameter int Dims = 2,  // of the network
    parameter bit Hypercube = 0,  // one link for each dimension, not two
    parameter int Vcs = 4,  // virtual channels on each link, 1 to 8
    parameter int VcDepth = 4,  // flits in each, at least 2
    parameter int FlitBits = 64,  // a multiple of 64, up to 512
    parameter int Routing = 0,  // routing_e
    parameter int Switching = 0,  // switching_e
    parameter int Channels = 8,  // groups that can pass through this node
    parameter int ChannelDepth = 16,  // flits in each collective queue
    parameter bit FloatingPoint = 1,  // 0 leaves out the floating-point units
    parameter bit Multipliers = 1,  // 0 leaves out OP_PROD
    parameter int RetryWindow = 0,  // words that each link keeps for retry; 0 trusts the wires
    localparam int Links = Hypercube ? Dims : 2 * Dims,
    localparam int FrameBits = RetryWindow == 0 ? 1 : FrameFixedBits + 2 * $clog2(2 * RetryWindow),
    localparam int ProbeSets = int'(PROBE_PORT) + $clog2(Links + 1) + (Vcs > 1 ? $clog2(Vcs) : 1),
    localparam int Queues = (((Links + 1) << $clog2(Vcs)) + 31) / 32 * 32
) (
    input  domains_t clk_i,
    input  logic     rst_i,
    output domains_t busy_o,

    input straps_t    straps_i,
    input dimension_t dimension_i[Dims],

    input  flit_tag_t                link_tag_i   [Links],
    input  logic      [FlitBits-1:0] link_data_i  [Links],
    output credit_t                  link_credit_o[Links],
    output flit_tag_t                link_tag_o   [Links],
    output logic      [FlitBits-1:0] link_data_o  [Links],
    input  credit_t                  link_credit_i[Links],

    // With retry, a frame travels beside each link's flit and credit. Without, these may be open.
    /* verilator lint_off UNUSEDSIGNAL */
    input  logic         [FrameBits-1:0] link_frame_i [Links],
    /* verilator lint_on UNUSEDSIGNAL */
    output logic         [FrameBits-1:0] link_frame_o [Links],
    output link_status_t                 link_status_o[Links],

    // AXI4-Lite: registers.
    input  logic        awvalid_i,
    output logic        awready_o,
    input  logic [ 7:0] awaddr_i,
    input  logic        wvalid_i,
    output logic        wready_o,
    input  logic [31:0] wdata_i,
    output logic        bvalid_o,
    input  logic        bready_i,
    output logic [ 1:0] bresp_o,
    input  logic        arvalid_i,
    output logic        arready_o,
    input  logic [ 7:0] araddr_i,
    output logic        rvalid_o,
    input  logic        rready_i,
    output logic [31:0] rdata_o,
    output logic [ 1:0] rresp_o,

    // AXI4-Stream: transfers to send, their data, and received data.
    input  logic                      command_tvalid_i,
    output logic                      command_tready_o,
    input  transfer_t                 command_tdata_i,
    input  logic                      send_tvalid_i,
    output logic                      send_tready_o,
    input  logic       [FlitBits-1:0] send_tdata_i,
    output logic                      receive_tvalid_o,
    input  logic                      receive_tready_i,
    output logic       [FlitBits-1:0] receive_tdata_o,
    output placement_t                receive_tuser_o,

    // AXI4-Stream: operands and results. Offer only channels with room, and one group that cannot
    // move never holds up another.
    output logic     [   Channels-1:0] operand_room_o,
    input  logic                       operand_tvalid_i,
    output logic                       operand_tready_o,
    input  logic     [   FlitBits-1:0] operand_tdata_i,
    input  logic     [ChannelBits-1:0] operand_tdest_i,
    input  logic                       operand_tlast_i,
    output logic                       result_tvalid_o,
    input  logic                       result_tready_i,
    output logic     [   FlitBits-1:0] result_tdata_o,
    output rule_id_t                   result_tid_o,
    output logic                       result_tlast_o,

    // Sets of wf_router's queues, for counters and deadlock reports. They may be left open.
    output logic [ProbeSets-1:0][Queues-1:0] probe_o,
    output logic [      Vcs-1:0][Queues-1:0] probe_wanted_vcs_o
);

  localparam int Ports = Links + 1;
  localparam int Host = Links;

  if (FlitBits < HeaderBits || FlitBits > 512 || FlitBits % 64 != 0) begin : g_bad_width
    $error("FlitBits must be a multiple of 64, up to 512");
  end
  if (Routing < 0 || Routing > 3 || Switching < 0 || Switching > 2) begin : g_bad_mode
    $error("Routing must be a routing_e, and Switching a switching_e");
  end

  dimension_t [Dims-1:0] dimension;
  flit_tag_t injected_tag;
  flit_tag_t [Links-1:0] in_tag, collective_tag;
  flit_tag_t [Ports-1:0] packet_tag;
  logic [FlitBits-1:0] injected_data;
  logic [Links-1:0][FlitBits-1:0] in_data, collective_data;
  logic [Ports-1:0][FlitBits-1:0] packet_data;
  credit_t in_credit[Links];
  logic [Links-1:0][Vcs-1:0] vc_credit;
  rule_credit_t [Links-1:0] fold_credit, fan_credit;
  logic [Ports-1:0] router_wants;
  logic [Ports-1:0][Vcs-1:0] freed;
  logic [Links-1:0] paused, collective_may, collective_sends, replay_full, retry_busy;
  logic receive_full, remote_valid, remote_ready, rule_valid, packetizer_busy, share_busy;
  rule_write_t rule_write;
  logic [BufferCountBits-1:0] buffers;
  logic [31:0] dropped;
  logic datagram, has_buffer;

  for (genvar d = 0; d < Dims; d++) begin : g_dimension
    assign dimension[d] = dimension_i[d];
  end

  for (genvar p = 0; p < Links; p++) begin : g_link
    flit_tag_t out_tag;
    logic [FlitBits-1:0] out_data;
    credit_t out_credit, credit;

    assign in_credit[p] = credit;
    assign vc_credit[p] = Vcs'(credit.vcs);
    assign out_tag = collective_tag[p] | packet_tag[p];
    assign out_data = collective_sends[p] ? collective_data[p] : packet_data[p];
    assign out_credit = '{
            from_fan: fan_credit[p],
            from_fold: fold_credit[p],
            vcs: MaxVcs'(freed[p])
        };

    if (RetryWindow == 0) begin : g_bare
      assign in_tag[p] = link_tag_i[p];
      assign in_data[p] = link_data_i[p];
      assign credit = link_credit_i[p];
      assign link_tag_o[p] = out_tag;
      assign link_data_o[p] = out_data;
      assign link_credit_o[p] = out_credit;
      assign link_frame_o[p] = '0;
      assign link_status_o[p] = '0;
      assign replay_full[p] = 1'b0;
      assign retry_busy[p] = 1'b0;
    end else begin : g_retry
      wf_link_guard #(
          .FlitBits(FlitBits),
          .Window(RetryWindow),
          .Slots(Vcs * VcDepth + 2 * Channels * ChannelDepth)
      ) u_guard (
          .clk_i(clk_i.links),
          .rst_i,
          .cycles_per_flit_i(straps_i.link_cycles_per_flit),
          .full_o(replay_full[p]),
          .tag_i(out_tag),
          .data_i(out_data),
          .credit_i(out_credit),
          .tag_o(in_tag[p]),
          .data_o(in_data[p]),
          .credit_o(credit),
          .wire_frame_o(link_frame_o[p]),
          .wire_tag_o(link_tag_o[p]),
          .wire_data_o(link_data_o[p]),
          .wire_credit_o(link_credit_o[p]),
          .wire_frame_i(link_frame_i[p]),
          .wire_tag_i(link_tag_i[p]),
          .wire_data_i(link_data_i[p]),
          .wire_credit_i(link_credit_i[p]),
          .status_o(link_status_o[p]),
          .busy_o(retry_busy[p])
      );
    end
  end

  wf_router #(
      .Dims(Dims),
      .Hypercube(Hypercube),
      .Vcs(Vcs),
      .Depth(VcDepth),
      .FlitBits(FlitBits),
      .Routing(routing_e'(Routing)),
      .Switching(switching_e'(Switching))
  ) u_router (
      .clk_i(clk_i.router),
      .rst_i,
      .address_i(straps_i.address),
      .dimension_i(dimension),
      .packet_flits_i(straps_i.packet_flits),
      .tag_i({injected_tag, in_tag}),
      .data_i({injected_data, in_data}),
      .credit_o(freed),
      .tag_o(packet_tag),
      .data_o(packet_data),
      .credit_i(vc_credit),
      .paused_i({receive_full, paused | replay_full}),
      .taken_i({1'b0, collective_sends}),
      .wanted_o(router_wants),
      .probe_o,
      .wanted_vcs_o(probe_wanted_vcs_o)
  );

  wf_link_share #(
      .Links(Links)
  ) u_links (
      .clk_i(clk_i.links),
      .rst_i,
      .cycles_per_flit_i(straps_i.link_cycles_per_flit),
      .paused_o(paused),
      .router_wants_i(Links'(router_wants)),
      .collective_may_o(collective_may),
      .collective_sends_i(collective_sends),
      .busy_o(share_busy)
  );

  wf_packetizer #(
      .Dims(Dims),
      .Vcs(Vcs),
      .Depth(VcDepth),
      .FlitBits(FlitBits),
      .Routing(routing_e'(Routing)),
      .Switching(switching_e'(Switching))
  ) u_packetizer (
      .clk_i(clk_i.host),
      .rst_i,
      .straps_i,
      .dimension_i(dimension),
      .command_valid_i(command_tvalid_i),
      .command_ready_o(command_tready_o),
      .command_i(command_tdata_i),
      .data_valid_i(send_tvalid_i),
      .data_ready_o(send_tready_o),
      .data_i(send_tdata_i),
      .tag_o(injected_tag),
      .data_o(injected_data),
      .credit_i(freed[Host]),
      .busy_o(packetizer_busy)
  );

  wf_depacketizer #(
      .Vcs(Vcs),
      .FlitBits(FlitBits)
  ) u_depacketizer (
      .clk_i(clk_i.host),
      .rst_i,
      .tag_i(packet_tag[Host]),
      .data_i(packet_data[Host]),
      .full_o(receive_full),
      .host_valid_o(receive_tvalid_o),
      .host_ready_i(receive_tready_i),
      .rule_valid_o(remote_valid),
      .rule_ready_i(remote_ready),
      .data_o(receive_tdata_o),
      .placement_o(receive_tuser_o)
  );

  wf_registers #(
      .Capabilities({Multipliers, FloatingPoint, 5'(Channels), 7'(FlitBits / 8)})
  ) u_registers (
      .clk_i(clk_i.host),
      .node_i(straps_i.node),
      .remote_valid_i(remote_valid),
      .remote_ready_o(remote_ready),
      .remote_i(receive_tdata_o[$bits(rule_write_t)-1:0]),
      .rule_valid_o(rule_valid),
      .rule_o(rule_write),
      .buffers_o(buffers),
      .dropped_i(dropped),
      .*
  );

  wf_datagram_buffers u_buffers (
      .clk_i(clk_i.collective),
      .rst_i,
      .posted_i(buffers),
      .has_buffer_o(has_buffer),
      .datagram_i(datagram),
      .dropped_o(dropped)
  );

  wf_collective #(
      .Links(Links),
      .Channels(Channels),
      .Depth(ChannelDepth),
      .FlitBits(FlitBits),
      .FloatingPoint(FloatingPoint),
      .Multipliers(Multipliers)
  ) u_collective (
      .clk_i(clk_i.collective),
      .rst_i,
      .rule_valid_i(rule_valid),
      .rule_i(rule_write),
      .tag_i(in_tag),
      .data_i(in_data),
      .fold_credit_o(fold_credit),
      .fan_credit_o(fan_credit),
      .open_i(collective_may & ~replay_full),
      .sends_o(collective_sends),
      .tag_o(collective_tag),
      .data_o(collective_data),
      .credit_i(in_credit),
      .operand_room_o,
      .operand_push_i(operand_tvalid_i && operand_tready_o),
      .operand_channel_i(operand_tdest_i),
      .operand_i(operand_tdata_i),
      .operand_last_i(operand_tlast_i),
      .result_valid_o(result_tvalid_o),
      .result_ready_i(result_tready_i),
      .result_rule_o(result_tid_o),
      .result_o(result_tdata_o),
      .result_last_o(result_tlast_o),
      .datagram_o(datagram),
      .has_buffer_i(has_buffer),
      .busy_o(busy_o.collective)
  );

  assign bresp_o = '0;
  assign rresp_o = '0;
  assign operand_tready_o = 1'(operand_room_o >> operand_tdest_i);
  assign busy_o.links = share_busy || retry_busy != '0;
  assign busy_o.router = router_wants != '0 || injected_tag.packet;
  assign busy_o.host = packetizer_busy || freed[Host] != '0 || router_wants[Host] ||
      remote_valid || rule_valid;

endmodule
