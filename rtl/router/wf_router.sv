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
    input dimension_t [           Dims-1:0] dimension_i,
    input logic       [PacketFlitsBits-1:0] packet_flits_i,

    input  flit_tag_t [Ports-1:0]               tag_i,
    input  logic      [Ports-1:0][FlitBits-1:0] data_i,
    output logic      [Ports-1:0]               freed_o,     // a slot of this input's VC freed_vc_o
    output logic      [Ports-1:0][  VcBits-1:0] freed_vc_o,

    output flit_tag_t [Ports-1:0]               tag_o,
    output logic      [Ports-1:0][FlitBits-1:0] data_o,
    input  logic      [Links-1:0][     Vcs-1:0] credit_i,

    input  logic [Ports-1:0] paused_i,  // the output cannot take a flit, so inputs bid elsewhere
    input  logic [Ports-1:0] taken_i,   // somebody else uses it in this cycle; may arrive late
    output logic [Ports-1:0] wanted_o,

    output probe_t [Ports-1:0]                    probe_o,
    output logic   [Ports-1:0][MaxVcs*MaxVcs-1:0] wanted_vcs_o
);

  // Only Valiant routing may send a packet back over the link that brought it.
  function automatic bit turns_back(int port);
    return port == Links || Routing == ROUTING_VALIANT;
  endfunction

  if (Dims < 1 || Links > MaxDims || Vcs < 1 || Vcs > MaxVcs || Depth < 2) begin : g_bad_shape
    $error("wf_router needs 1 to 12 link ports, 1 to 8 VCs and a depth of at least 2");
  end
  if (Routing != ROUTING_DOR && Vcs < 2) begin : g_too_few_vcs
    $error("this routing needs at least 2 VCs");
  end

  logic [Ports-1:0][Vcs-1:0] startable, sendable, can_start, can_send, empty, sent, sent_last;
  logic [Ports-1:0] held_q, sends, sends_last;
  logic [Ports-1:0] request[Ports], granted[Ports];
  flit_tag_t bid_tag[Ports], won_tag[Ports];
  logic [FlitBits-1:0] bid_data[Ports], won_data[Ports];

  // The host takes whatever it is sent while it is not paused, so its credits come straight back.
  wf_vc_tracker #(
      .Vcs(Ports * Vcs),
      .Depth(Depth),
      .Switching(Switching)
  ) u_vcs (
      .clk_i,
      .rst_i,
      .packet_flits_i,
      .send_i(sent),
      .last_i(sent_last),
      .credit_i({sent[Links], credit_i}),
      .can_start_o(startable),
      .can_send_o(sendable),
      .empty_o(empty)
  );

  always_comb begin
    can_start = startable;
    can_send  = sendable;
    if (paused_i != '0) begin
      for (int o = 0; o < Ports; o++) begin
        can_start[o] &= {Vcs{!paused_i[o]}};
        can_send[o] &= {Vcs{!paused_i[o]}};
      end
    end
  end

  always_comb begin
    wanted_o = '0;
    for (int i = 0; i < Ports; i++) wanted_o |= request[i];
  end

  assign sends = wanted_o & ~taken_i;

  always_ff @(posedge clk_i) held_q <= rst_i ? '0 : (held_q | sends) & ~sends_last;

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
        .tag_i(tag_i[i]),
        .head_i(data_i[i][HeaderBits-1:0]),
        .route_o(route)
    );

    wf_input_port #(
        .Outputs(Ports),
        .Back(turns_back(i) ? -1 : i),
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
        .held_i(held_q),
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
    // The inputs that can reach this output: all, or all but the one with its own number.
    localparam int Rivals = turns_back(o) ? Ports : Ports - 1;
    localparam int Skipped = turns_back(o) ? Ports : o;
    localparam int RivalBits = Rivals > 1 ? $clog2(Rivals) : 1;
    localparam logic [Ports-1:0] Below = Ports'((1 << Skipped) - 1);

    logic [Rivals-1:0] bids, won;
    logic [RivalBits-1:0] winner;

    always_comb for (int r = 0; r < Rivals; r++) bids[r] = request[r+int'(r>=Skipped)][o];

    // A packet keeps its turn until its tail, which frees buffers sooner than interleaving does.
    wf_round_robin #(
        .Count(Rivals)
    ) u_arbiter (
        .clk_i,
        .rst_i,
        .request_i(bids),
        .favored_i('1),
        .grant_o(won),
        .winner_o(winner),
        .used_i(sends[o]),
        .stay_i(!sends_last[o])
    );

    function automatic logic [FlitBits-1:0] winners_data();
      logic [FlitBits-1:0] data[2**RivalBits];
      for (int r = 0; r < Rivals; r++) data[r] = bid_data[r+int'(r>=Skipped)];
      return data[winner];
    endfunction

    always_comb begin
      won_tag[o]  = '0;
      won_data[o] = 'x;
      granted[o]  = '0;
      if (sends[o]) begin
        for (int r = 0; r < Rivals; r++) begin
          won_tag[o] |= bid_tag[r+int'(r>=Skipped)] & {$bits(flit_tag_t) {won[r]}};
        end
        won_data[o] = winners_data();
        granted[o]  = Ports'(won) & Below | Ports'(won) << 1 & ~Below << 1;
      end
    end

    assign tag_o[o]  = won_tag[o];
    assign data_o[o] = won_data[o];
  end

  always_comb begin
    freed_o = '0;
    for (int o = 0; o < Ports; o++) begin
      freed_o |= granted[o];
      sends_last[o] = won_tag[o].last;
      sent[o] = Vcs'(sends[o]) << won_tag[o].lane.channel;
      sent_last[o] = sent[o] & {Vcs{sends_last[o]}};
    end
  end

endmodule
