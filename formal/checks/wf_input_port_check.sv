module wf_input_port_check
  import wf_pkg::*;
#(
    parameter int Outputs = 5,
    parameter int Back = -1,
    parameter int Vcs = 4,
    parameter int Depth = 4,
    parameter int FlitBits = 64,
    parameter routing_e Routing = ROUTING_DOR
) (
    input logic                             clk_i,
    input logic                             rst_i,
    input flit_tag_t                        tag_i,
    input route_t                           route_i,
    input logic      [FlitBits-1:0]         data_i,
    input logic      [Outputs-1:0][Vcs-1:0] can_start_i,
    input logic      [Outputs-1:0][Vcs-1:0] can_send_i,
    input logic      [Outputs-1:0][Vcs-1:0] empty_i,
    input logic      [Outputs-1:0]          request_o,
    input flit_tag_t                        tag_o,
    input logic      [FlitBits-1:0]         data_o,
    input logic      [VcBits-1:0]           vc_o,
    input logic                             grant_i
);

  typedef logic [Outputs-1:0][Vcs-1:0] far_vcs_t;

  logic [Vcs-1:0] arrives, stored, bidder, freed, started_q;
  far_vcs_t wanted, routed, owned;
  far_vcs_t [Vcs-1:0] owned_q;

  // The flit that is followed.
  logic leaves, first, last;
  route_t route;
  logic [FlitBits-1:0] data;

  assign bidder = Vcs'(1'b1) << vc_o;
  assign freed  = grant_i ? bidder : '0;

  wf_packet_check #(Vcs, Depth) given_link (clk_i, rst_i, tag_i, freed, arrives, stored);

  wf_follower #(
      .Lanes(Vcs),
      .Depth(Depth),
      .Bits (2 + $bits(route_t) + FlitBits)
  ) u_follower (
      .in_i(arrives),
      .word_i({tag_i.first, tag_i.last, route_i, data_i}),
      .out_i(freed),
      .some_o(),
      .full_o(),
      .leaves_o(leaves),
      .word_o({first, last, route, data}),
      .*
  );

  always_comb begin
    owned = '0;
    for (int v = 0; v < Vcs; v++) if (bidder[v]) owned = owned_q[v];
    for (int o = 0; o < Outputs; o++) begin
      wanted[o] = request_o[o] ? Vcs'(1'b1) << tag_o.lane.channel : '0;
      routed[o] = route.port == PortBits'(o) ? Vcs'(route.vcs) : '0;
      // An adaptive VC must be empty, or a head could wait where it cannot reach the escape.
      if (Routing == ROUTING_ADAPTIVE && 1'(route.adaptive_ports >> o)) routed[o] |= empty_i[o];
    end
  end

  always_ff @(posedge clk_i) begin
    started_q <= rst_i ? '0 : tag_o.last ? started_q & ~freed : started_q | freed;
    if (!rst_i) begin
      for (int v = 0; v < Vcs; v++) if (freed[v]) owned_q[v] <= wanted;
      if (tag_i.first) given_route_exists : assert (int'(route_i.port) < Outputs);
      if (grant_i) given_grant_was_requested : assert (request_o != '0);
      if (request_o != '0) begin
        bids_for_one_vc : assert ($countones(wanted) == 1 && $countones(request_o) == 1);
        bid_never_turns_back : assert (Back < 0 || !1'(request_o >> Back));
        bidder_has_flit : assert ((bidder & stored) != '0);
        bid_has_room : assert ((wanted & (tag_o.first ? can_start_i : can_send_i)) != '0);
        bid_is_a_packet_flit : assert (tag_o.packet && !tag_o.collective);
        head_comes_after_tail : assert (tag_o.first == ((bidder & started_q) == '0));
        if (!tag_o.first) body_follows_head : assert (wanted == owned);
      end
      if (leaves) begin
        data_keeps_order : assert ({tag_o.first, tag_o.last, data_o} == {first, last, data});
        if (first) head_takes_its_route : assert ((wanted & routed) != '0);
        body_leaves : cover (!first && stored == '1);
      end
    end
  end

endmodule

bind wf_input_port wf_input_port_check #(
    .Outputs(Outputs),
    .Back(Back),
    .Vcs(Vcs),
    .Depth(Depth),
    .FlitBits(FlitBits),
    .Routing(Routing)
) u_check (.*);
