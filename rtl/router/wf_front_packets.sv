// Where the packet at the front of each input queue is going, and the routes of those behind it.
module wf_front_packets
  import wf_pkg::*;
#(
    parameter int Ports = 5,
    parameter int Vcs = 4,
    parameter int Depth = 4,
    parameter bit Adaptive = 0,
    parameter int Queues = 32,
    localparam int SlotBits = $clog2(Depth),
    localparam int OutputBits = $clog2(Ports),
    localparam int IndexBits = Vcs > 1 ? $clog2(Vcs) : 1
) (
    input logic clk_i,
    input logic rst_i,

    // The arriving flits, each with its route if it is a head.
    /* verilator lint_off UNUSEDSIGNAL */
    input flit_tag_t [Ports-1:0] tag_i,
    input route_t    [Ports-1:0] route_i,

    // From wf_input_queues.
    input logic [  Queues-1:0]             occupied_i,
    input logic [  Queues-1:0]             alone_i,
    input logic [  Queues-1:0]             at_tail_i,
    input logic [SlotBits-1:0][Queues-1:0] write_slot_i,
    input logic [SlotBits-1:0][Queues-1:0] second_slot_i,

    // The flits that leave, and which way those that are heads take.
    input logic [    Queues-1:0]             pop_i,
    input logic [OutputBits-1:0][Queues-1:0] taken_port_i,  // read only if Adaptive
    input logic [ IndexBits-1:0][Queues-1:0] taken_vc_i,
    /* verilator lint_on UNUSEDSIGNAL */

    output logic [    Queues-1:0]             started_o,  // its head has left
    output logic [OutputBits-1:0][Queues-1:0] port_o,
    output logic [ IndexBits-1:0][Queues-1:0] next_vc_o,  // once started

    // What a head may take. restricted_o rises with the first that may not take every VC. Where the
    // straps rule that out, synthesis finds it constant, and stores no vcs_o.
    output logic                         restricted_o,
    output logic [  Vcs-1:0][Queues-1:0] vcs_o,
    output logic [Ports-2:0][Queues-1:0] adaptive_ports_o,
    output logic [  Vcs-1:0]             adaptive_vcs_o     // the same for every packet
);

  localparam int Links = Ports - 1;
  localparam int Stride = 1 << $clog2(Vcs);
  localparam int RouteBits = OutputBits + Vcs + (Adaptive ? Links : 0);

  typedef logic [Queues-1:0] set_t;

  typedef logic [RouteBits-1:0] stored_t;

  set_t promoted;  // a tail leaves, and a head is behind it
  stored_t [Vcs-1:0] second[Ports];

  /* verilator lint_off UNUSEDSIGNAL */
  function automatic stored_t stored(route_t route);
    return stored_t'({Links'(route.adaptive_ports), Vcs'(route.vcs), OutputBits'(route.port)});
  endfunction
  /* verilator lint_on UNUSEDSIGNAL */

  function automatic set_t merged(set_t old, set_t where, set_t fresh);
    return old & ~where | fresh & where;
  endfunction

  assign promoted = pop_i & at_tail_i & ~alone_i;

  for (genvar i = 0; i < Ports; i++) begin : g_input
    stored_t route_q[1<<(IndexBits+SlotBits)];  // each in its head's slot

    always_ff @(posedge clk_i) begin
      logic [IndexBits-1:0] vc;
      logic [ SlotBits-1:0] slot;
      vc   = 'x;
      slot = 'x;
      if (tag_i[i].first) begin
        vc = IndexBits'(tag_i[i].lane.channel);
        for (int b = 0; b < SlotBits; b++) slot[b] = 1'(write_slot_i[b] >> i * Stride >> vc);
        route_q[{vc, slot}] <= stored(route_i[i]);
      end
    end

    always_comb begin
      logic [SlotBits-1:0] slot;
      slot = 'x;
      second[i] = 'x;
      if (promoted[i*Stride+:Vcs] != '0) begin
        for (int v = 0; v < Vcs; v++) begin
          for (int b = 0; b < SlotBits; b++) slot[b] = second_slot_i[b][i*Stride+v];
          second[i][v] = route_q[{IndexBits'(v), slot}];
        end
      end
    end
  end

  always_ff @(posedge clk_i) begin
    logic [RouteBits-1:0][Queues-1:0] fresh, behind;
    set_t started, replaced, port;
    stored_t route;
    logic restricted;
    fresh = 'x;
    behind = 'x;
    route = 'x;
    restricted = restricted_o;

    for (int i = 0; i < Ports; i++) begin
      if (tag_i[i].first) begin
        route = stored(route_i[i]);
        for (int b = 0; b < RouteBits; b++) fresh[b][i*Stride+:Stride] = {Stride{route[b]}};
        restricted |= route[OutputBits+:Vcs] != '1;
        if (Adaptive && route_i[i].adaptive_vcs != '0) begin
          adaptive_vcs_o <= Vcs'(route_i[i].adaptive_vcs);
        end
      end
      if (promoted[i*Stride+:Vcs] != '0) begin
        for (int v = 0; v < Vcs; v++) begin
          if (promoted[i*Stride+v]) begin
            for (int b = 0; b < RouteBits; b++) behind[b][i*Stride+v] = second[i][v][b];
          end
        end
      end
    end

    // A queue that is left without a packet takes the route of any head that reaches its input.
    started  = merged(started_o, pop_i, ~at_tail_i);
    replaced = pop_i & at_tail_i | ~started_o & ~occupied_i;
    for (int b = 0; b < RouteBits; b++) begin
      fresh[b] = merged(fresh[b], occupied_i & ~alone_i, behind[b]);
    end
    for (int b = 0; b < OutputBits; b++) begin
      port = Adaptive ? merged(port_o[b], pop_i & ~started_o, taken_port_i[b]) : port_o[b];
      port_o[b] <= merged(port, replaced, fresh[b]);
    end
    if (restricted) begin
      for (int v = 0; v < Vcs; v++) vcs_o[v] <= merged(vcs_o[v], replaced, fresh[OutputBits+v]);
    end
    for (int l = 0; l < (Adaptive ? Links : 0); l++) begin
      adaptive_ports_o[l] <= merged(adaptive_ports_o[l], replaced, fresh[OutputBits+Vcs+l]);
    end
    for (int b = 0; b < IndexBits; b++) begin
      next_vc_o[b] <= merged(taken_vc_i[b], started_o, next_vc_o[b]);
    end
    started_o <= started;
    restricted_o <= restricted;

    if (rst_i) begin
      started_o <= '0;
      restricted_o <= 1'b0;
      vcs_o <= '1;
      adaptive_ports_o <= '0;
    end
  end

endmodule
