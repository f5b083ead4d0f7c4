// One input of the router: a queue for each VC, and the choice of which VC bids for the switch.
// A VC bids only if the flit could really leave, so winning the switch also allocates the next VC.
module wf_input_port
  import wf_pkg::*;
#(
    parameter int Outputs = 5,
    parameter int Back = -1,  // a link output that no route from here takes, if there is one
    parameter int Vcs = 4,
    parameter int Depth = 4,
    parameter int FlitBits = 64,
    parameter routing_e Routing = ROUTING_DOR,
    parameter switching_e Switching = SWITCHING_WORMHOLE
) (
    input logic clk_i,
    input logic rst_i,

    // The arriving flit, with its route if it is a head.
    /* verilator lint_off UNUSEDSIGNAL */
    input flit_tag_t                tag_i,
    input route_t                   route_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input logic      [FlitBits-1:0] data_i,

    // The VCs behind each output, and the outputs that are in the middle of a packet.
    input logic [Outputs-1:0][Vcs-1:0] can_start_i,
    input logic [Outputs-1:0][Vcs-1:0] can_send_i,
    input logic [Outputs-1:0][Vcs-1:0] empty_i,
    input logic [Outputs-1:0]          held_i,

    // The bid, and the VC here that it comes from.
    output logic      [ Outputs-1:0] request_o,
    output flit_tag_t                tag_o,
    output logic      [FlitBits-1:0] data_o,
    output logic      [  VcBits-1:0] vc_o,
    input  logic                     grant_i,

    output probe_t                          probe_o,
    output logic   [MaxVcs-1:0][MaxVcs-1:0] wanted_vcs_o
);

  localparam bit Adaptive = Routing == ROUTING_ADAPTIVE;
  localparam int AdaptiveOutputs = Adaptive ? Outputs - 1 : 0;
  localparam int IndexBits = Vcs > 1 ? $clog2(Vcs) : 1;
  localparam int OutputBits = $clog2(Outputs);
  localparam int Host = Outputs - 1;
  localparam int Ways = Back < 0 ? Outputs : Outputs - 1;
  localparam int WayBits = Ways > 1 ? $clog2(Ways) : 1;
  localparam int HostWay = Back < 0 ? Host : Back;
  localparam int PatienceBits = 4;
  localparam int MarkBits = Routing == ROUTING_VALIANT ? AddressBits + 1 : 1;
  localparam int RouteBits = Adaptive ? $bits(route_t) : MaxVcs + PortBits;

  // Ways are the outputs that this input can reach, with the host in the place of Back. That makes
  // four in two dimensions, and a choice among four is one LUT.
  typedef logic [WayBits-1:0] way_t;

  // The packet at the front of each VC. Once its head has left, the route is the one it took.
  logic [Vcs-1:0] routed_q, started_q;
  logic [Vcs-1:0][PortBits-1:0] port_q;  // for the probe alone
  way_t [Vcs-1:0] way_q;
  logic [Vcs-1:0][MaxVcs-1:0] vcs_q;
  logic [Vcs-1:0][IndexBits-1:0] next_vc_q;  // the index of a started packet's one bit in vcs_q
  logic [Vcs-1:0][2**PortBits-1:0] adaptive_ports_q;
  logic [Vcs-1:0] adaptive_vcs_q;  // the same for every packet

  // The VCs that every packet so far could take. This changes no decision, but where the straps
  // allow every VC, synthesis finds it constant and drops vcs_q.
  logic [Vcs-1:0] unbarred_q;

  logic [IndexBits+PatienceBits-1:0] packets_q;

  logic [IndexBits-1:0] in_vc, bidder;
  logic [Vcs-1:0] occupied, has_next_route, whole, ready, favored, chosen;
  logic [Ways*Vcs-1:0] can_start, usable, empty;
  logic [Ways-1:0][VcBits-1:0] free_vc;
  logic [MarkBits-1:0] mark;
  logic [RouteBits-1:0] next_route;
  way_t way;
  logic [IndexBits-1:0] next_vc;
  logic head_waits;

  assign in_vc = IndexBits'(tag_i.lane.channel);

  always_comb begin
    head_waits = 1'b0;
    if (tag_i.first) begin
      head_waits = routed_q[in_vc] &&
          !(grant_i && mark[0] && bidder == in_vc && !has_next_route[in_vc]);
    end
  end

  wf_queues #(
      .Count(Vcs),
      .Depth(Depth),
      .DataBits(FlitBits),
      .MarkBits(MarkBits)
  ) u_flits (
      .clk_i,
      .rst_i,
      .push_i(tag_i.packet),
      .push_queue_i(in_vc),
      .data_i,
      .mark_i(MarkBits'({tag_i.via, tag_i.last})),
      .occupied_o(occupied),
      .read_queue_i(bidder),
      .data_o,
      .mark_o(mark),
      .pop_i(grant_i)
  );

  // Routes of the packets behind the front one.
  /* verilator lint_off PINCONNECTEMPTY */
  wf_queues #(
      .Count(Vcs),
      .Depth(Depth - 1),
      .DataBits(RouteBits)
  ) u_routes (
      .clk_i,
      .rst_i,
      .push_i(head_waits),
      .push_queue_i(in_vc),
      .data_i(RouteBits'(route_i)),
      .mark_i('0),
      .occupied_o(has_next_route),
      .read_queue_i(bidder),
      .data_o(next_route),
      .mark_o(),
      .pop_i(grant_i && mark[0] && has_next_route[bidder])
  );
  /* verilator lint_on PINCONNECTEMPTY */

  if (Switching == SWITCHING_STORE_AND_FORWARD) begin : g_store
    logic [Vcs-1:0] has_tail_q;  // of the newest packet; any older one is whole
    assign whole = has_tail_q | has_next_route;
    always_ff @(posedge clk_i) if (tag_i.packet) has_tail_q[in_vc] <= tag_i.last;
  end else begin : g_stream
    assign whole = '1;
  end

  // ---- Which VC bids ----

  // An adaptive VC must be empty, so that the head is at its front and free to take the escape.
  function automatic logic [Vcs-1:0] usable_adaptively(logic [IndexBits-1:0] vc, int link);
    if (link == Back || !adaptive_ports_q[vc][link]) return '0;
    return adaptive_vcs_q & can_start_i[link] & empty_i[link];
  endfunction

  always_comb begin
    logic [Ways*Vcs-1:0] can_send;
    logic [Vcs-1:0] head_can, body_can;
    logic [Ways-1:0] held;
    can_start = 'x;
    can_send = 'x;
    held = 'x;
    head_can = 'x;
    body_can = 'x;
    favored = 'x;

    if (occupied != '0) begin
      can_start = can_start_i[Ways-1:0];
      can_start[HostWay*Vcs+:Vcs] = can_start_i[Host];
      can_send = can_send_i[Ways-1:0];
      can_send[HostWay*Vcs+:Vcs] = can_send_i[Host];
      for (int v = 0; v < Vcs; v++) begin
        body_can[v] = 1'(Vcs'(can_send >> way_q[v] * Vcs) >> next_vc_q[v]);
        head_can[v] = (Vcs'(can_start >> way_q[v] * Vcs) & (Vcs'(vcs_q[v]) | unbarred_q)) != '0;
        for (int o = 0; o < AdaptiveOutputs; o++) begin
          head_can[v] |= usable_adaptively(IndexBits'(v), o) != '0;
        end
      end
    end
    ready = occupied & whole & (started_q & body_can | ~started_q & head_can);

    // A head that bids for a held output will probably lose, and waste this input's cycle, so other
    // VCs go first. Every so often one VC, each in turn, is put first instead, so none starves.
    if ((ready & (ready - 1'b1)) != '0) begin
      held = Ways'(held_i);
      held[HostWay] = held_i[Host];
      for (int v = 0; v < Vcs; v++) favored[v] = !1'(held >> way_q[v]);
      if (PatienceBits'(packets_q) == '0) favored = Vcs'(1'b1) << (packets_q >> PatienceBits);
      favored |= started_q;
    end
  end

  wf_round_robin #(
      .Count(Vcs)
  ) u_arbiter (
      .clk_i,
      .rst_i,
      .request_i(ready),
      .favored_i(favored),
      .grant_o(chosen),
      .winner_o(bidder),
      .used_i(grant_i),
      .stay_i(!mark[0])
  );

  // ---- Its bid ----

  always_comb begin
    logic [Vcs-1:0] offer, best;
    offer = 'x;
    best = '0;
    way = 'x;
    usable = 'x;
    empty = 'x;
    request_o = '0;
    if (ready != '0) begin
      way = way_q[bidder];

      if (!started_q[bidder]) begin
        // The output with the most empty VCs is the least loaded.
        for (int o = 0; o < AdaptiveOutputs; o++) begin
          offer = usable_adaptively(bidder, o);
          if ($countones(offer) > $countones(best)) begin
            best = offer;
            way  = way_t'(o);
          end
        end
        empty = empty_i[Ways-1:0];
        empty[HostWay*Vcs+:Vcs] = empty_i[Host];
        usable = can_start & {Ways{best != '0 ? best : Vcs'(vcs_q[bidder]) | unbarred_q}};
      end

      // Without a choice of ways, the request need not wait for the bidder's index.
      if (Adaptive) request_o = Outputs'(1'b1) << way;
      for (int v = 0; v < (Adaptive ? 0 : Vcs); v++) begin
        request_o |= Outputs'(1'b1) << way_q[v] & {Outputs{chosen[v]}};
      end
      if (Back >= 0) begin
        request_o[Host] = request_o[HostWay];
        request_o[HostWay] = 1'b0;
      end
    end
  end

  // The next VC is chosen for each way apart. Where a packet may take any VC, that choice does not
  // wait for the bidder, and synthesis shares it among all inputs.
  wf_vc_select #(
      .Vcs  (Vcs),
      .Links(Ways)
  ) u_next_vc (
      .usable_i(usable),
      .empty_i (empty),
      .vc_o    (free_vc)
  );

  assign vc_o = VcBits'(bidder);

  always_comb begin
    tag_o = 'x;
    next_vc = 'x;
    if (ready != '0) begin
      next_vc = next_vc_q[bidder] & {IndexBits{started_q[bidder]}} |
          IndexBits'(free_vc[way]) & {IndexBits{!started_q[bidder]}};
      tag_o = '{
          via: AddressBits'({{AddressBits{1'b0}}, mark} >> 1),
          sender: outlet_t'(0),
          lane: rule_id_t'(next_vc),
          first: !started_q[bidder],
          last: mark[0],
          packet: 1'b1,
          default: '0
      };
    end
  end

  /* verilator lint_off UNUSEDSIGNAL */
  task automatic load_front(logic [IndexBits-1:0] vc, route_t route);
    /* verilator lint_on UNUSEDSIGNAL */
    logic to_host = OutputBits'(route.port) == OutputBits'(Host);
    way_q[vc] <= to_host ? way_t'(HostWay) : way_t'(route.port);
    if (Adaptive) adaptive_ports_q[vc] <= (2 ** PortBits)'(route.adaptive_ports);
    port_q[vc] <= route.port;
    vcs_q[vc]  <= route.vcs;
  endtask

  always_ff @(posedge clk_i) begin
    if (grant_i) begin
      started_q[bidder] <= !mark[0];
      next_vc_q[bidder] <= next_vc;
      vcs_q[bidder] <= MaxVcs'(1'b1) << next_vc;
      if (mark[0]) begin
        // With no packet behind, a head that arrives now is next, or else the route goes unused.
        load_front(bidder, has_next_route[bidder] ? route_t'(next_route) : route_i);
        routed_q[bidder] <= has_next_route[bidder];
        packets_q <= packets_q + 1'b1;
      end else if (Adaptive) begin
        way_q[bidder]  <= way;
        port_q[bidder] <= way == way_t'(HostWay) ? PortBits'(Host) : PortBits'(way);
      end
    end
    if (tag_i.first) begin
      if (!routed_q[in_vc]) load_front(in_vc, route_i);
      routed_q[in_vc] <= 1'b1;
      unbarred_q <= unbarred_q & Vcs'(route_i.vcs);
      if (Adaptive && route_i.adaptive_vcs != '0) adaptive_vcs_q <= Vcs'(route_i.adaptive_vcs);
    end
    if (rst_i) begin
      routed_q  <= '0;
      started_q <= '0;
      packets_q <= '0;
      unbarred_q <= '1;
    end
  end

  assign probe_o = '{wanted_ports: 32'(port_q), ready: MaxVcs'(ready), occupied: MaxVcs'(occupied)};
  assign wanted_vcs_o = (MaxVcs * MaxVcs)'(vcs_q);

endmodule
