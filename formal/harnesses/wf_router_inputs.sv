// A router's queues and their routes, for proofs. Heads may bring any route, any flits may leave,
// and an adaptive head may take any way. The assertions speak of input 1.
module wf_router_inputs
  import wf_pkg::*;
#(
    parameter int Vcs = 2,
    parameter int Depth = 2,
    parameter bit Adaptive = 0,
    localparam int Ports = 3,
    localparam int Queues = Ports * Vcs  // so Vcs is 1 or 2
) (
    input logic clk_i,
    input logic rst_i,

    input flit_tag_t [ Ports-1:0]             tag_i,
    input route_t    [ Ports-1:0]             route_i,
    input logic      [Queues-1:0]             pop_i,
    input logic      [       1:0][Queues-1:0] taken_port_i,
    input logic      [Queues-1:0]             taken_vc_i
);

  logic [Queues-1:0] occupied, alone, at_tail, started, next_vc;
  logic [$clog2(Depth)-1:0][Queues-1:0] write_slot, second_slot;
  logic [1:0][Queues-1:0] port, adaptive_ports;
  logic [Vcs-1:0][Queues-1:0] vcs;
  logic restricted;

  wf_input_queues #(
      .Ports(Ports),
      .Vcs(Vcs),
      .Depth(Depth),
      .FlitBits(1),
      .Queues(Queues)
  ) u_flits (
      .data_i('0),
      .occupied_o(occupied),
      .movable_o(),
      .alone_o(alone),
      .at_tail_o(at_tail),
      .write_slot_o(write_slot),
      .second_slot_o(second_slot),
      .reads_i('0),
      .queue_i('0),
      .data_o(),
      .via_o(),
      .*
  );

  wf_front_packets #(
      .Ports(Ports),
      .Vcs(Vcs),
      .Depth(Depth),
      .Adaptive(Adaptive),
      .Queues(Queues)
  ) u_fronts (
      .occupied_i(occupied),
      .alone_i(alone),
      .at_tail_i(at_tail),
      .write_slot_i(write_slot),
      .second_slot_i(second_slot),
      .started_o(started),
      .port_o(port),
      .next_vc_o(next_vc),
      .restricted_o(restricted),
      .vcs_o(vcs),
      .adaptive_ports_o(adaptive_ports),
      .adaptive_vcs_o(),
      .*
  );

  if (1) begin : u_check
    logic [Vcs-1:0] arrives, stored, popped, leaves;
    logic first;
    route_t route;

    assign popped = pop_i[Vcs+:Vcs];

    wf_packet_check #(Vcs, Depth) given_link (clk_i, rst_i, tag_i[1], popped, arrives, stored);

    wf_follower #(Vcs, Depth, 1 + $bits(route_t)) u_follower (
        .in_i(arrives),
        .word_i({tag_i[1].first, route_i[1]}),
        .out_i(popped),
        .some_o(),
        .full_o(),
        .leaves_o(leaves),
        .word_o({first, route}),
        .*
    );

    for (genvar v = 0; v < Vcs; v++) begin : g_vc
      localparam int Q = Vcs + v;

      logic [1:0] front_port, taken_port, front_links;
      logic [Vcs-1:0] front_vcs;
      logic [2:0] owned_q;

      assign front_port  = {port[1][Q], port[0][Q]};
      assign taken_port  = Adaptive ? {taken_port_i[1][Q], taken_port_i[0][Q]} : front_port;
      assign front_links = {adaptive_ports[1][Q], adaptive_ports[0][Q]};
      always_comb for (int far = 0; far < Vcs; far++) front_vcs[far] = vcs[far][Q];

      always_ff @(posedge clk_i) begin
        if (popped[v] && !started[Q]) owned_q <= {taken_port, taken_vc_i[Q]};
        if (!rst_i) begin
          if (popped[v]) given_pop_has_word : assert (stored[v]);
          if (started[Q]) body_follows_head : assert ({front_port, next_vc[Q]} == owned_q);
          if (leaves[v]) head_comes_after_tail : assert (first != started[Q]);
          if (leaves[v] && first) begin
            head_keeps_its_port : assert (front_port == 2'(route.port));
            head_keeps_its_vcs : assert (front_vcs == Vcs'(route.vcs));
            if (Adaptive) head_keeps_its_links : assert (front_links == 2'(route.adaptive_ports));
            restriction_is_known : assert (restricted || front_vcs == '1);
            leaves_before_another : cover (at_tail[Q] && !alone[Q]);
          end
        end
      end
    end
  end

endmodule
