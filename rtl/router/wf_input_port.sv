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

    // The VCs behind each output.
    input logic [Vcs-1:0] can_start_i[Outputs],
    input logic [Vcs-1:0] can_send_i [Outputs],
    input logic [Vcs-1:0] empty_i    [Outputs],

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
  localparam int MarkBits = Routing == ROUTING_VALIANT ? AddressBits + 1 : 1;
  localparam int RouteBits = Adaptive ? $bits(route_t) : MaxVcs + PortBits;

  // The packet at the front of each VC. Once its head has left, the route is the one it took.
  logic [Vcs-1:0] routed_q, started_q;
  logic [Vcs-1:0][PortBits-1:0] port_q;
  logic [Vcs-1:0][MaxVcs-1:0] vcs_q;
  logic [Vcs-1:0][MaxDims-1:0] adaptive_ports_q;
  logic [Vcs-1:0] adaptive_vcs_q;  // the same for every packet

  logic [IndexBits-1:0] in_vc, bidder;
  logic [Vcs-1:0] occupied, has_next_route, whole, ready, usable, empty;
  logic [MarkBits-1:0] mark;
  logic [RouteBits-1:0] next_route;
  logic [OutputBits-1:0] port;
  logic [VcBits-1:0] next_vc;
  logic tail_leaves, head_arrives, head_is_front;

  assign in_vc = IndexBits'(tag_i.lane.channel);
  assign tail_leaves = grant_i && mark[0];
  assign head_arrives = tag_i.packet && tag_i.first;
  assign head_is_front = !routed_q[in_vc] ||
      (tail_leaves && bidder == in_vc && !has_next_route[in_vc]);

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
      .push_i(head_arrives && !head_is_front),
      .push_queue_i(in_vc),
      .data_i(RouteBits'(route_i)),
      .mark_i('0),
      .occupied_o(has_next_route),
      .read_queue_i(bidder),
      .data_o(next_route),
      .mark_o(),
      .pop_i(tail_leaves && has_next_route[bidder])
  );
  /* verilator lint_on PINCONNECTEMPTY */

  if (Switching == SWITCHING_STORE_AND_FORWARD) begin : g_store
    logic [Vcs-1:0] has_tail_q;  // of the newest packet; any older one is whole
    assign whole = has_tail_q | has_next_route;
    always_ff @(posedge clk_i) if (tag_i.packet) has_tail_q[in_vc] <= tag_i.last;
  end else begin : g_stream
    assign whole = '1;
  end

  function automatic logic [Vcs-1:0] usable_on_route(logic [IndexBits-1:0] vc);
    logic [OutputBits-1:0] to = OutputBits'(port_q[vc]);
    return Vcs'(vcs_q[vc]) & (started_q[vc] ? can_send_i[to] : can_start_i[to]);
  endfunction

  // An adaptive VC must be empty, so that the head is at its front and free to take the escape.
  function automatic logic [Vcs-1:0] usable_adaptively(logic [IndexBits-1:0] vc,
                                                       logic [OutputBits-1:0] to);
    if (started_q[vc] || !adaptive_ports_q[vc][PortBits'(to)]) return '0;
    return adaptive_vcs_q & can_start_i[to] & empty_i[to];
  endfunction

  always_comb begin
    ready = '0;
    if (occupied != '0) begin
      for (int v = 0; v < Vcs; v++) begin
        ready[v] = usable_on_route(IndexBits'(v)) != '0;
        for (int o = 0; o < AdaptiveOutputs; o++) begin
          ready[v] |= usable_adaptively(IndexBits'(v), OutputBits'(o)) != '0;
        end
      end
      ready &= occupied & whole;
    end
  end

  wf_arbiter #(
      .Count(Vcs)
  ) u_arbiter (
      .clk_i,
      .rst_i,
      .request_i(ready),
      .winner_o(bidder),
      .used_i(grant_i),
      .stay_i(!mark[0])
  );

  always_comb begin
    logic [Vcs-1:0] offer, best;
    offer = '0;
    best = '0;
    port = '0;
    usable = '0;
    empty = '0;
    request_o = '0;
    if (ready != '0) begin
      port   = OutputBits'(port_q[bidder]);
      usable = usable_on_route(bidder);
      // The output with the most empty VCs is the least loaded.
      for (int o = 0; o < AdaptiveOutputs; o++) begin
        offer = usable_adaptively(bidder, OutputBits'(o));
        if ($countones(offer) > $countones(best)) begin
          best   = offer;
          usable = offer;
          port   = OutputBits'(o);
        end
      end
      empty = empty_i[port];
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
  assign tag_o = '{
          via: AddressBits'({{AddressBits{1'b0}}, mark} >> 1),
          lane: rule_id_t'(next_vc),
          first: !started_q[bidder],
          last: mark[0],
          packet: 1'b1,
          default: '0
      };

  task automatic load_front(logic [IndexBits-1:0] vc, route_t route);
    routed_q[vc] <= 1'b1;
    port_q[vc] <= route.port;
    vcs_q[vc] <= route.vcs;
    adaptive_ports_q[vc] <= route.adaptive_ports;
    if (route.adaptive_vcs != '0) adaptive_vcs_q <= Vcs'(route.adaptive_vcs);
  endtask

  always_ff @(posedge clk_i) begin
    if (grant_i) begin
      started_q[bidder] <= !mark[0];
      routed_q[bidder] <= !mark[0];
      port_q[bidder] <= PortBits'(port);
      vcs_q[bidder] <= MaxVcs'(1'b1) << next_vc;
      if (mark[0] && has_next_route[bidder]) load_front(bidder, route_t'(next_route));
    end
    if (head_arrives && head_is_front) load_front(in_vc, route_i);
    if (rst_i) begin
      routed_q  <= '0;
      started_q <= '0;
    end
  end

  assign probe_o = '{wanted_ports: 32'(port_q), ready: MaxVcs'(ready), occupied: MaxVcs'(occupied)};
  assign wanted_vcs_o = (MaxVcs * MaxVcs)'(vcs_q);

endmodule
