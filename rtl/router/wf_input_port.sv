// One input of the router: a queue for each VC, and the choice of which VC bids for the switch.
// A VC bids only if the flit could really leave, so winning the switch also allocates the next VC.
module wf_input_port
  import wf_pkg::*;
#(
    parameter int Outputs = 5,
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
  localparam int PatienceBits = 4;
  localparam int MarkBits = Routing == ROUTING_VALIANT ? AddressBits + 1 : 1;
  localparam int RouteBits = Adaptive ? $bits(route_t) : MaxVcs + PortBits;

  // The packet at the front of each VC. Once its head has left, the route is the one it took.
  logic [Vcs-1:0] routed_q, started_q;
  logic [Vcs-1:0][PortBits-1:0] port_q;
  logic [Vcs-1:0][MaxVcs-1:0] vcs_q;
  logic [Vcs-1:0][2**PortBits-1:0] adaptive_ports_q;
  logic [Vcs-1:0] adaptive_vcs_q;  // the same for every packet

  logic [IndexBits+PatienceBits-1:0] packets_q;

  logic [IndexBits-1:0] in_vc, bidder;
  logic [Vcs-1:0] occupied, has_next_route, whole, ready, candidates, usable, empty;
  logic [MarkBits-1:0] mark;
  logic [RouteBits-1:0] next_route;
  logic [OutputBits-1:0] port;
  logic [VcBits-1:0] next_vc;
  logic head_is_front, head_waits;

  assign in_vc = IndexBits'(tag_i.lane.channel);

  always_comb begin
    head_is_front = 1'b0;
    head_waits = 1'b0;
    if (tag_i.first) begin
      head_is_front = !routed_q[in_vc] ||
          (grant_i && mark[0] && bidder == in_vc && !has_next_route[in_vc]);
      head_waits = !head_is_front;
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

  function automatic logic [Vcs-1:0] behind(logic [Outputs*Vcs-1:0] all, logic [OutputBits-1:0] to);
    return Vcs'(all >> (to * Vcs));
  endfunction

  function automatic logic [Vcs-1:0] usable_on_route(logic [IndexBits-1:0] vc);
    return Vcs'(vcs_q[vc]) & behind(started_q[vc] ? can_send_i : can_start_i, OutputBits'(port_q[vc]));
  endfunction

  // An adaptive VC must be empty, so that the head is at its front and free to take the escape.
  function automatic logic [Vcs-1:0] usable_adaptively(logic [IndexBits-1:0] vc,
                                                       logic [OutputBits-1:0] to);
    if (started_q[vc] || !adaptive_ports_q[vc][PortBits'(to)]) return '0;
    return adaptive_vcs_q & behind(can_start_i & empty_i, to);
  endfunction

  function automatic logic [Vcs-1:0] ready_vcs();
    for (int v = 0; v < Vcs; v++) begin
      ready_vcs[v] = usable_on_route(IndexBits'(v)) != '0;
      for (int o = 0; o < AdaptiveOutputs; o++) begin
        ready_vcs[v] |= usable_adaptively(IndexBits'(v), OutputBits'(o)) != '0;
      end
    end
  endfunction

  // A head that bids for a held output will probably lose, and waste this input's cycle, so other
  // VCs go first. Every so often one VC, each in turn, is put first instead, so that none starves.
  function automatic logic [Vcs-1:0] favored_vcs();
    for (int v = 0; v < Vcs; v++) favored_vcs[v] = !1'(held_i >> OutputBits'(port_q[v]));
    if (PatienceBits'(packets_q) == '0) favored_vcs = Vcs'(1'b1) << (packets_q >> PatienceBits);
    return favored_vcs | started_q;
  endfunction

  always_comb begin
    ready = '0;
    candidates = '0;
    if (occupied != '0) begin
      ready = ready_vcs() & occupied & whole;
      candidates = ready;
      if ((ready & (ready - 1'b1)) != '0) begin
        candidates &= favored_vcs();
        if (candidates == '0) candidates = ready;
      end
    end
  end

  wf_arbiter #(
      .Count(Vcs)
  ) u_arbiter (
      .clk_i,
      .rst_i,
      .request_i(candidates),
      .winner_o(bidder),
      .used_i(grant_i),
      .stay_i(!mark[0])
  );

  // The output with the most empty VCs is the least loaded.
  function automatic logic [OutputBits-1:0] best_port(output logic [Vcs-1:0] vcs);
    logic [Vcs-1:0] offer, best = '0;
    best_port = OutputBits'(port_q[bidder]);
    for (int o = 0; o < AdaptiveOutputs; o++) begin
      offer = usable_adaptively(bidder, OutputBits'(o));
      if ($countones(offer) > $countones(best)) begin
        best = offer;
        best_port = OutputBits'(o);
      end
    end
    vcs = Adaptive && best != '0 ? best : usable_on_route(bidder);
  endfunction

  always_comb begin
    port = 'x;
    usable = '0;
    empty = 'x;
    request_o = '0;
    if (ready != '0) begin
      port = best_port(usable);
      empty = behind(empty_i, port);
      request_o = Outputs'(1'b1) << port;
    end
  end

  wf_vc_select #(
      .Vcs(Vcs)
  ) u_next_vc (
      .usable_i(usable),
      .empty_i (empty),
      .vc_o    (next_vc)
  );

  assign vc_o = VcBits'(bidder);

  always_comb begin
    tag_o = 'x;
    if (ready != '0) begin
      tag_o = '{
          via: AddressBits'({{AddressBits{1'b0}}, mark} >> 1),
          lane: rule_id_t'(next_vc),
          first: !started_q[bidder],
          last: mark[0],
          packet: 1'b1,
          default: '0
      };
    end
  end

  task automatic load_front(logic [IndexBits-1:0] vc, route_t route);
    routed_q[vc] <= 1'b1;
    port_q[vc] <= route.port;
    vcs_q[vc] <= route.vcs;
    if (Adaptive) begin
      adaptive_ports_q[vc] <= (2 ** PortBits)'(route.adaptive_ports);
      if (route.adaptive_vcs != '0) adaptive_vcs_q <= Vcs'(route.adaptive_vcs);
    end
  endtask

  always_ff @(posedge clk_i) begin
    if (grant_i) begin
      if (mark[0]) packets_q <= packets_q + 1'b1;
      started_q[bidder] <= !mark[0];
      routed_q[bidder] <= !mark[0];
      port_q[bidder] <= PortBits'(port);
      vcs_q[bidder] <= MaxVcs'(1'b1) << next_vc;
      if (mark[0] && has_next_route[bidder]) load_front(bidder, route_t'(next_route));
    end
    if (head_is_front) load_front(in_vc, route_i);
    if (rst_i) begin
      routed_q  <= '0;
      started_q <= '0;
      packets_q <= '0;
    end
  end

  assign probe_o = '{wanted_ports: 32'(port_q), ready: MaxVcs'(ready), occupied: MaxVcs'(occupied)};
  assign wanted_vcs_o = (MaxVcs * MaxVcs)'(vcs_q);

endmodule
