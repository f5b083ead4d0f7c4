// An input-buffered router for any number of dimensions, at one cycle a hop.
//
//   link -> route -> [VC queues] -> pick a VC -> pick an input -> crossbar -> link
//                     ^ the only register on the way
//
// Every output depends on registers alone, and no output on an input of the same cycle. The last
// port is the host's.
module wf_router
  import wf_pkg::*;
#(
    parameter int Dims = 2,
    parameter bit Hypercube = 0,  // one port for each dimension, not two
    parameter int Vcs = 4,  // more let packets pass a blocked one
    parameter int Depth = 4,  // flits in a VC; full rate needs 2, plus twice the link's delay
    parameter int FlitBits = 64,
    parameter routing_e Routing = ROUTING_DOR,
    parameter switching_e Switching = SWITCHING_WORMHOLE,
    localparam int Links = Hypercube ? Dims : 2 * Dims,
    localparam int Ports = Links + 1
) (
    input logic clk_i,
    input logic rst_i,

    input logic       [    AddressBits-1:0] address_i,
    input dimension_t                       dimension_i   [Dims],
    input logic       [PacketFlitsBits-1:0] packet_flits_i,

    input  flit_tag_t                tag_i         [Ports],
    input  logic      [FlitBits-1:0] data_i        [Ports],
    output logic      [   Ports-1:0] freed_o,                // a slot of this input's VC freed_vc_o
    output logic      [  VcBits-1:0] freed_vc_o    [Ports],

    output flit_tag_t                tag_o         [Ports],
    output logic      [FlitBits-1:0] data_o        [Ports],
    input  logic      [     Vcs-1:0] credit_i      [Links],

    input  logic [Ports-1:0] paused_i,  // the output cannot take a flit, so inputs bid elsewhere
    input  logic [Ports-1:0] taken_i,   // somebody else uses it in this cycle; may arrive late
    output logic [Ports-1:0] wanted_o,

    output probe_t                     probe_o     [Ports],
    output logic   [MaxVcs*MaxVcs-1:0] wanted_vcs_o[Ports]
);

  localparam int IndexBits = $clog2(Ports);

  if (Dims < 1 || Links > MaxDims || Vcs < 1 || Vcs > MaxVcs || Depth < 2) begin : g_bad_shape
    $error("wf_router needs 1 to 12 link ports, 1 to 8 VCs and a depth of at least 2");
  end
  if (Routing != ROUTING_DOR && Vcs < 2) begin : g_too_few_vcs
    $error("this routing needs at least 2 VCs");
  end

  logic [Vcs-1:0] can_start[Ports], can_send[Ports], empty[Ports];
  logic [Ports-1:0] request[Ports], grant[Ports];
  flit_tag_t bid_tag[Ports];
  logic [FlitBits-1:0] bid_data[Ports];

  always_comb begin
    wanted_o = '0;
    for (int i = 0; i < Ports; i++) wanted_o |= request[i];
  end

  always_comb begin
    freed_o = '0;
    for (int o = 0; o < Ports; o++) freed_o |= grant[o];
  end

  for (genvar i = 0; i < Ports; i++) begin : g_input
    route_t route;

    wf_route #(
        .Dims(Dims),
        .Hypercube(Hypercube),
        .Vcs(Vcs),
        .Routing(Routing),
        .InPort(i)
    ) u_route (
        .here_i(address_i),
        .dimension_i,
        .valid_i(tag_i[i].packet && tag_i[i].first),
        .destination_i(data_i[i][AddressBits-1:0]),
        .via_i(tag_i[i].via),
        .vc_i(VcBits'(tag_i[i].lane.channel)),
        .route_o(route)
    );

    wf_input_port #(
        .Outputs(Ports),
        .Vcs(Vcs),
        .Depth(Depth),
        .FlitBits(FlitBits),
        .Routing(Routing),
        .Switching(Switching)
    ) u_port (
        .clk_i,
        .rst_i,
        .tag_i(tag_i[i]),
        .route_i(route),
        .data_i(data_i[i]),
        .can_start_i(can_start),
        .can_send_i(can_send),
        .empty_i(empty),
        .request_o(request[i]),
        .tag_o(bid_tag[i]),
        .data_o(bid_data[i]),
        .vc_o(freed_vc_o[i]),
        .grant_i(freed_o[i]),
        .probe_o(probe_o[i]),
        .wanted_vcs_o(wanted_vcs_o[i])
    );
  end

  for (genvar o = 0; o < Ports; o++) begin : g_output
    logic [Ports-1:0] bids;
    logic [IndexBits-1:0] winner;
    logic [Vcs-1:0] startable, sendable;
    logic sends;

    assign sends = wanted_o[o] && !taken_i[o];

    always_comb begin
      bids = '0;
      if (sends) for (int i = 0; i < Ports; i++) bids[i] = request[i][o];
    end

    // A packet keeps its turn until its tail, which frees buffers sooner than interleaving does.
    wf_arbiter #(
        .Count(Ports)
    ) u_arbiter (
        .clk_i,
        .rst_i,
        .request_i(bids),
        .winner_o(winner),
        .used_i(sends),
        .stay_i(!tag_o[o].last)
    );

    assign grant[o]  = Ports'(sends) << winner;
    assign tag_o[o]  = sends ? bid_tag[winner] : '0;
    assign data_o[o] = bid_data[winner];

    wf_vc_tracker #(
        .Vcs(Vcs),
        .Depth(Depth),
        .Switching(Switching),
        .Buffered(o < Links)
    ) u_vcs (
        .clk_i,
        .rst_i,
        .packet_flits_i,
        .send_i(Vcs'(sends) << tag_o[o].lane.channel),
        .last_i(tag_o[o].last),
        .credit_i(o < Links ? credit_i[o%Links] : '0),
        .can_start_o(startable),
        .can_send_o(sendable),
        .empty_o(empty[o])
    );

    assign can_start[o] = paused_i[o] ? '0 : startable;
    assign can_send[o]  = paused_i[o] ? '0 : sendable;
  end

endmodule
