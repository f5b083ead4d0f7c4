// Which port and which VCs a head flit may take next. docs/router.md has the argument that each
// choice is free of deadlock.
//
//   DOR       corrects one dimension after another: XY on a mesh, e-cube on a hypercube.
//   O1TURN    does so forwards on the lower half of the VCs, or backwards on the upper half.
//   VALIANT   does so twice: to a random node on the lower half, then home on the upper half.
//   ADAPTIVE  offers every shortest way, and DOR on the lowest VCs as the escape.
//
// On a ring, each such set of VCs splits again into a class before the wrap-around link and a
// class after it.
module wf_route
  import wf_pkg::*;
#(
    parameter int Dims = 2,
    parameter bit Hypercube = 0,
    parameter int Vcs = 4,
    parameter routing_e Routing = ROUTING_DOR,
    parameter int InPort = 0
) (
    // Each routing and each kind of network reads only its own part of these.
    /* verilator lint_off UNUSEDSIGNAL */
    input logic       [AddressBits-1:0] here_i,
    input dimension_t [       Dims-1:0] dimension_i,

    input  flit_tag_t    tag_i,   // O1TURN takes its order from the lowest bit of via
    input  packet_head_t head_i,
    /* verilator lint_on UNUSEDSIGNAL */
    output route_t       route_o  // if the flit is a head
);

  localparam int HostPort = Hypercube ? Dims : 2 * Dims;
  localparam bit TwoPhases = Routing == ROUTING_O1TURN || Routing == ROUTING_VALIANT;
  localparam int Split = TwoPhases ? Vcs / 2 : Vcs;

  typedef logic [MaxVcs-1:0] vcs_t;

  function automatic vcs_t vc_range(int from, int to);
    return vcs_t'((1 << to) - (1 << from));
  endfunction

  localparam vcs_t AllVcs = vc_range(0, Vcs);
  localparam vcs_t FirstPhase = vc_range(0, Split);
  localparam vcs_t BeforeWrap = vc_range(0, Split / 2) | vc_range(Split, (Split + Vcs) / 2);

  typedef struct packed {
    logic needed;
    logic down;
    logic wrap_ahead;  // the way crosses the wrap-around link, now or later
    logic wrap_now;
    logic wrap_behind;  // whoever arrives moving this way has just crossed it
  } step_t;

  /* verilator lint_off UNUSEDSIGNAL */
  function automatic step_t step_in(dimension_t dimension, logic [AddressBits-1:0] goal);
    /* verilator lint_on UNUSEDSIGNAL */
    logic [AddressBits-1:0] from, to, unit;
    logic [AddressBits:0] twice_direct, radix;
    from = here_i & dimension.mask;
    to = goal & dimension.mask;
    step_in = '{needed: from != to, down: to < from, default: '0};
    if (dimension.wraps) begin
      unit = dimension.mask & ~(dimension.mask << 1);
      radix = {1'b0, dimension.top} + {1'b0, unit};
      twice_direct = {step_in.down ? from - to : to - from, 1'b0};
      step_in.wrap_ahead = twice_direct == radix ? step_in.down != head_i.ties_go_down :
                                                   twice_direct > radix;
      step_in.down ^= step_in.wrap_ahead;
      step_in.wrap_now = from == (step_in.down ? '0 : dimension.top);
      step_in.wrap_behind = from == (step_in.down ? dimension.top : '0);
    end
  endfunction

  // A packet that never crosses the wrap-around link may use either class, but not go back from
  // the later class to the earlier one.
  /* verilator lint_off UNUSEDSIGNAL */
  function automatic vcs_t ring_class(step_t step, logic goes_straight);
    /* verilator lint_on UNUSEDSIGNAL */
    logic is_later = step.wrap_behind || !BeforeWrap[VcBits'(tag_i.lane.channel)];
    if (step.wrap_ahead) return step.wrap_now ? AllVcs : BeforeWrap;
    return goes_straight && is_later ? AllVcs & ~BeforeWrap : AllVcs;
  endfunction

  function automatic route_t route();
    logic came_in_second, second, backwards, found, has_rings;
    logic [AddressBits-1:0] goal;
    logic [PortBits-1:0] port, turn;
    step_t step;

    came_in_second = TwoPhases && InPort != HostPort && !FirstPhase[VcBits'(tag_i.lane.channel)];
    second = came_in_second;
    if (Routing == ROUTING_O1TURN && InPort == HostPort) second = tag_i.via[0];
    if (Routing == ROUTING_VALIANT && tag_i.via == here_i) second = 1'b1;
    backwards = Routing == ROUTING_O1TURN && second;
    goal = Routing == ROUTING_VALIANT && !second ? tag_i.via : head_i.destination;

    route = '{port: PortBits'(HostPort), vcs: AllVcs, default: '0};
    found = 1'b0;
    has_rings = 1'b0;
    turn = '0;
    for (int d = 0; d < Dims; d++) begin
      if (Hypercube) step = '{needed: goal[d] != here_i[d], default: '0};
      else step = step_in(dimension_i[d], goal);
      has_rings |= !Hypercube && dimension_i[d].wraps;
      port = PortBits'(Hypercube ? d : 2 * d + int'(step.down));
      if (Routing == ROUTING_ADAPTIVE && step.needed) begin
        route.adaptive_ports[port] = 1'b1;
        route.adaptive_vcs = AllVcs & ~vc_range(0, dimension_i[0].wraps ? 2 : 1);
      end
      if (step.needed && (!found || (dimension_i[d].turn < turn) != backwards)) begin
        found = 1'b1;
        turn = dimension_i[d].turn;
        route.port = port;
        route.vcs = second ? AllVcs & ~FirstPhase : FirstPhase;
        if (Routing == ROUTING_ADAPTIVE) route.vcs = vcs_t'(1'b1) << step.wrap_ahead;
        else if (!Hypercube && dimension_i[d].wraps)
          route.vcs &= ring_class(step, InPort / 2 == d && second == came_in_second);
      end
    end
    // True already, but said here and below so that synthesis sees a constant and stores nothing.
    if (Routing == ROUTING_DOR && !has_rings) route.vcs = AllVcs;
  endfunction

  always_comb begin
    route_o = 'x;
    route_o.vcs = AllVcs;
    if (tag_i.first) route_o = route();
  end

endmodule
