// An input-buffered router for any number of dimensions, at one cycle a hop.
//
//   link -> route -> [VC queues] -> each output picks a queue -> crossbar -> link
//                     ^ the only register on the way
//
// No output depends on a link's input of the same cycle. The last port is the host's.
//
// State is kept in sets of queues, padded to whole words, with VC v of input i at bit
// i * Stride + v. Where each queue has a number, each bit of it is a set. These are the same gates
// as a register for each queue, but a simulator steps them all with a few word operations.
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
    localparam int Ports = Links + 1,
    localparam int Stride = 1 << $clog2(Vcs),
    localparam int OutputBits = $clog2(Ports),
    localparam int IndexBits = Vcs > 1 ? $clog2(Vcs) : 1,
    localparam int ProbeSets = int'(PROBE_PORT) + OutputBits + IndexBits,
    localparam int Queues = (Ports * Stride + 31) / 32 * 32
) (
    input logic clk_i,
    input logic rst_i,

    input logic       [    AddressBits-1:0] address_i,
    input dimension_t [           Dims-1:0] dimension_i,
    input logic       [PacketFlitsBits-1:0] packet_flits_i,

    input  flit_tag_t [Ports-1:0]               tag_i,
    input  logic      [Ports-1:0][FlitBits-1:0] data_i,
    output logic      [Ports-1:0][     Vcs-1:0] credit_o,  // each of these VCs has freed a slot

    output flit_tag_t [Ports-1:0]               tag_o,
    output logic      [Ports-1:0][FlitBits-1:0] data_o,
    input  logic      [Links-1:0][     Vcs-1:0] credit_i,

    input  logic [Ports-1:0] paused_i,  // the output cannot take a flit
    input  logic [Ports-1:0] taken_i,   // somebody else uses it in this cycle; may arrive late
    output logic [Ports-1:0] wanted_o,

    output logic [ProbeSets-1:0][Queues-1:0] probe_o,      // by probe_e
    output logic [      Vcs-1:0][Queues-1:0] wanted_vcs_o  // the heads that may take each VC
);

  localparam int Host = Links;
  localparam int SlotBits = $clog2(Depth);
  localparam bit Adaptive = Routing == ROUTING_ADAPTIVE;
  localparam bit Valiant = Routing == ROUTING_VALIANT;

  typedef logic [Queues-1:0] set_t;

  localparam set_t FirstInput = set_t'({Vcs{1'b1}});
  localparam set_t AllInputs = set_t'({Ports{Stride'(FirstInput)}});

  if (Dims < 1 || Links > MaxDims || Vcs < 1 || Vcs > MaxVcs || Depth < 2) begin : g_bad_shape
    $error("wf_router needs 1 to 12 link ports, 1 to 8 VCs and a depth of at least 2");
  end
  if (Routing != ROUTING_DOR && Vcs < 2) begin : g_too_few_vcs
    $error("this routing needs at least 2 VCs");
  end

  route_t [Ports-1:0] route;
  set_t occupied, alone, at_tail, started, movable, adapting, ready, pop;
  logic [SlotBits-1:0][Queues-1:0] write_slot, second_slot;
  logic [OutputBits-1:0][Queues-1:0] port, taken_port;
  logic [IndexBits-1:0][Queues-1:0] next_vc, taken_vc;
  logic [Ports-1:0][Queues-1:0] adapting_to, queue;
  logic [Ports-1:0][AddressBits-1:0] via;
  /* verilator lint_off UNUSEDSIGNAL */
  logic [Links-1:0][Queues-1:0] adaptive_ports;
  logic [Vcs-1:0] adaptive_vcs;
  /* verilator lint_on UNUSEDSIGNAL */
  logic [Ports-1:0][Vcs-1:0] can_start, can_send, empty, open, sent, sent_last;
  logic [Ports-1:0] sends;
  set_t ready_at[Ports], queue_at[Ports];
  flit_tag_t tag_at[Ports];
  logic restricted;

  for (genvar i = 0; i < Ports; i++) begin : g_input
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
        .route_o(route[i])
    );

    assign credit_o[i] = pop[i*Stride+:Vcs];
  end

  wf_input_queues #(
      .Ports(Ports),
      .Vcs(Vcs),
      .Depth(Depth),
      .FlitBits(FlitBits),
      .Valiant(Valiant),
      .WholePackets(Switching == SWITCHING_STORE_AND_FORWARD),
      .Queues(Queues)
  ) u_flits (
      .clk_i,
      .rst_i,
      .tag_i,
      .data_i,
      .occupied_o(occupied),
      .alone_o(alone),
      .at_tail_o(at_tail),
      .movable_o(movable),
      .write_slot_o(write_slot),
      .second_slot_o(second_slot),
      .reads_i(sends),
      .queue_i(queue),
      .data_o,
      .via_o(via),
      .pop_i(pop)
  );

  wf_front_packets #(
      .Ports(Ports),
      .Vcs(Vcs),
      .Depth(Depth),
      .Adaptive(Adaptive),
      .Queues(Queues)
  ) u_fronts (
      .clk_i,
      .rst_i,
      .tag_i,
      .route_i(route),
      .occupied_i(occupied),
      .alone_i(alone),
      .at_tail_i(at_tail),
      .write_slot_i(write_slot),
      .second_slot_i(second_slot),
      .pop_i(pop),
      .taken_port_i(taken_port),
      .taken_vc_i(taken_vc),
      .started_o(started),
      .port_o(port),
      .vcs_o(wanted_vcs_o),
      .next_vc_o(next_vc),
      .adaptive_ports_o(adaptive_ports),
      .adaptive_vcs_o(adaptive_vcs),
      .restricted_o(restricted)
  );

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
      .credit_i({sent[Host], credit_i}),
      .can_start_o(can_start),
      .can_send_o(can_send),
      .empty_o(empty)
  );

  if (Adaptive) begin : g_adaptive
    // An adaptive VC must be empty, so that the head is at its front and free to take the escape.
    for (genvar o = 0; o < Ports; o++) begin : g_open
      assign open[o] = paused_i[o] ? '0 : can_start[o] & empty[o] & adaptive_vcs;
    end
    assign adapting_to[Host] = '0;

    wf_adaptive_choice #(
        .Links (Links),
        .Vcs   (Vcs),
        .Queues(Queues)
    ) u_choice (
        .heads_i(movable & ~started),
        .ports_i(adaptive_ports),
        .open_i(open[Links-1:0]),
        .crossing_i(can_send[Links-1:0] & ~can_start[Links-1:0]),
        .chosen_o(adapting_to[Links-1:0]),
        .adapting_o(adapting)
    );
  end else begin : g_fixed
    assign {open, adapting_to, adapting} = '0;
  end

  // The queues that can ever want an output. No route changes by this, but with constant straps
  // synthesis drops the paths that it rules out.
  function automatic set_t rivals_for(int o);
    rivals_for = AllInputs;
    for (int i = 0; i < Links && o != Host; i++) begin
      logic goes_back = i == o && !Valiant;
      logic is_late = Routing == ROUTING_DOR &&
          dimension_i[Hypercube?i : i/2].turn > dimension_i[Hypercube?o : o/2%Dims].turn;
      if (goes_back || is_late) rivals_for &= ~(FirstInput << i * Stride);
    end
  endfunction

  for (genvar o = 0; o < Ports; o++) begin : g_output
    set_t rivals_q, routed;
    flit_tag_t tag;

    always_ff @(posedge clk_i) if (rst_i) rivals_q <= rivals_for(o);

    always_comb begin
      routed = movable & ~adapting;
      for (int b = 0; b < OutputBits; b++) routed &= 1'(o >> b) ? port[b] : ~port[b];
    end

    wf_output_port #(
        .Ports(Ports),
        .Vcs(Vcs),
        .Queues(Queues)
    ) u_port (
        .clk_i,
        .rst_i,
        .wanting_i((routed | adapting_to[o]) & rivals_q),
        .adapting_i(adapting_to[o]),
        .at_tail_i(at_tail),
        .started_i(started),
        .next_vc_i(next_vc),
        .restricted_i(restricted),
        .vcs_i(wanted_vcs_o),
        .can_start_i(can_start[o]),
        .can_send_i(can_send[o]),
        .empty_i(empty[o]),
        .adaptive_vcs_i(open[o]),
        .paused_i(paused_i[o]),
        .ready_o(ready_at[o]),
        .wanted_o(wanted_o[o]),
        .taken_i(taken_i[o]),
        .queue_o(queue_at[o]),
        .tag_o(tag_at[o])
    );

    always_comb begin
      tag = tag_at[o];
      if (Valiant && tag.packet) tag.via = via[o];
    end

    assign sends[o] = tag_at[o].packet;
    assign queue[o] = queue_at[o];
    assign tag_o[o] = tag;
  end

  always_comb begin
    ready = '0;
    pop = '0;
    sent = '0;
    sent_last = '0;
    for (int o = 0; o < Ports; o++) begin
      ready |= ready_at[o];
      if (tag_at[o].packet) begin
        pop |= queue_at[o];
        sent[o] = Vcs'(1'b1) << IndexBits'(tag_at[o].lane.channel);
        sent_last[o] = sent[o] & {Vcs{tag_at[o].last}};
      end
    end

    taken_port = 'x;
    taken_vc = 'x;
    if ((pop & ~started) != '0) begin
      taken_port = '0;
      taken_vc = '0;
      for (int o = 0; o < Ports; o++) begin
        if (tag_at[o].first) begin
          for (int b = 0; b < OutputBits; b++) taken_port[b] |= queue_at[o] & {Queues{1'(o >> b)}};
          for (int b = 0; b < IndexBits; b++) begin
            taken_vc[b] |= queue_at[o] & {Queues{tag_at[o].lane.channel[b]}};
          end
        end
      end
    end
  end

  assign probe_o = {next_vc, port, started, ready, occupied};

endmodule
