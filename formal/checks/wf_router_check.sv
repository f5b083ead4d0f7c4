/* verilator lint_off UNUSEDSIGNAL */
module wf_router_check
  import wf_pkg::*;
#(
    parameter int Dims = 2,
    parameter bit Hypercube = 0,
    parameter int Vcs = 4,
    parameter int Depth = 4,
    parameter int FlitBits = 64,
    parameter routing_e Routing = ROUTING_DOR,
    localparam int Links = Hypercube ? Dims : 2 * Dims,
    localparam int Ports = Links + 1,
    localparam int Stride = 1 << $clog2(Vcs),
    localparam int Queues = (Ports * Stride + 31) / 32 * 32
) (
    input logic                                 clk_i,
    input logic                                 rst_i,
    input logic       [AddressBits-1:0]         address_i,
    input dimension_t [Dims-1:0]                dimension_i,
    input flit_tag_t  [Ports-1:0]               tag_i,
    input logic       [Ports-1:0][FlitBits-1:0] data_i,
    input logic       [Ports-1:0][Vcs-1:0]      credit_o,
    input flit_tag_t  [Ports-1:0]               tag_o,
    input logic       [Ports-1:0][FlitBits-1:0] data_o,
    input logic       [Links-1:0][Vcs-1:0]      credit_i,
    input logic       [Ports-1:0]               paused_i,
    input logic       [Ports-1:0]               taken_i,
    input logic       [Ports-1:0]               wanted_o,

    // From inside: each arriving head's route, and the queue that each output reads.
    input route_t [Ports-1:0]             route,
    input logic   [Ports-1:0][Queues-1:0] queue
);

  localparam bit TwoPhases = Routing == ROUTING_O1TURN || Routing == ROUTING_VALIANT;

  logic [Ports-1:0][Vcs-1:0] stored, sent, owed, credit;
  logic [Ports-1:0] sends, heads, tails;

  // The place of the goal's coordinate beside this router's, as {lower, higher}.
  function automatic logic [1:0] side(int dim, logic [AddressBits-1:0] goal);
    logic [AddressBits-1:0] mask = Hypercube ? AddressBits'(1) << dim : dimension_i[dim].mask;
    return {(goal & mask) < (address_i & mask), (goal & mask) > (address_i & mask)};
  endfunction

  function automatic int along(int link);
    return (Hypercube ? link : link / 2) % Dims;
  endfunction

  // On a ring, either way does.
  function automatic logic leads_to(int link, logic [AddressBits-1:0] goal);
    logic [1:0] sides = side(along(link), goal);
    return Hypercube || dimension_i[along(link)].wraps ? sides != '0 : sides[link[0]];
  endfunction

  function automatic logic is_adaptive(flit_tag_t tag);
    return Routing == ROUTING_ADAPTIVE && tag.lane.channel > 4'(dimension_i[0].wraps);
  endfunction

  // A head leaves only along a dimension that it still has to correct, and only once those that
  // come before it are right. So it never turns back into one of those.
  function automatic logic is_legal(int port, flit_tag_t tag, packet_head_t head);
    logic later_half = TwoPhases && int'(tag.lane.channel) >= Vcs / 2;
    logic backwards = Routing == ROUTING_O1TURN && later_half;
    logic any_order = is_adaptive(tag);
    logic [AddressBits-1:0] goal = head.destination;
    if (Routing == ROUTING_VALIANT && !later_half && port != Links) goal = tag.via;
    is_legal = port == Links || leads_to(port, goal);
    for (int d = 0; d < Dims; d++) begin
      logic earlier = (dimension_i[d].turn < dimension_i[along(port)].turn) != backwards;
      if (port == Links || (d != along(port) && earlier && !any_order)) begin
        is_legal &= side(d, goal) == '0;
      end
    end
  endfunction

  // Only Valiant routing ever sends a packet back by the link that it came on.
  function automatic logic turns_back(int link, route_t way);
    return Routing != ROUTING_VALIANT && (int'(way.port) == link || 1'(way.adaptive_ports >> link));
  endfunction

  // In dimension order, a packet travels along a dimension only once those before it are right.
  function automatic logic skips_dimension(int link, packet_head_t head);
    skips_dimension = 1'b0;
    for (int d = 0; d < Dims && Routing == ROUTING_DOR; d++) begin
      if (dimension_i[d].turn < dimension_i[along(link)].turn) begin
        skips_dimension |= side(d, head.destination) != '0;
      end
    end
  endfunction

  assign credit = {sent[Links], credit_i};

  for (genvar p = 0; p < Ports; p++) begin : g_port
    logic [Vcs-1:0] arrives;
    logic [Ports-1:0][Vcs-1:0] read;

    assign {sends[p], heads[p], tails[p]} = {tag_o[p].packet, tag_o[p].first, tag_o[p].last};

    always_comb for (int o = 0; o < Ports; o++) read[o] = queue[o][p*Stride+:Vcs];

    wf_packet_check #(Vcs, Depth) given_link (
        clk_i, rst_i, tag_i[p], credit_o[p], arrives, stored[p]
    );
    wf_packet_check #(Vcs, Depth) link (clk_i, rst_i, tag_o[p], credit[p], sent[p], owed[p]);

    wf_way_check #(Ports, Vcs, Depth) ways (
        .arrives_i(arrives),
        .first_i(tag_i[p].first),
        .last_i(tag_i[p].last),
        .route_i(route[p]),
        .freed_i(credit_o[p]),
        .read_i(read),
        .sent_i(sent),
        .heads_i(heads),
        .tails_i(tails),
        .*
    );

    always_ff @(posedge clk_i) begin
      if (!rst_i && tag_i[p].first && p != Links) begin
        given_no_u_turn : assert (!turns_back(p, route[p]));
        given_dimension_order : assert (!skips_dimension(p, HeaderBits'(data_i[p])));
      end
      if (!rst_i && tag_o[p].first) begin
        turn_is_legal : assert (is_legal(p, tag_o[p], HeaderBits'(data_o[p])));
        // Otherwise a head could wait where it cannot reach the escape.
        if (is_adaptive(tag_o[p])) adaptive_vc_is_empty : assert ((sent[p] & owed[p]) == '0);
      end
    end
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      given_credit_was_owed : assert ((credit_i & ~owed[Links-1:0]) == '0);
      credit_was_owed : assert ((credit_o & ~stored) == '0);
      one_credit_for_each_flit : assert ($countones(credit_o) == $countones(sends));
      output_is_open : assert ((sends & (paused_i | taken_i)) == '0);
      open_output_is_used : assert (sends == (wanted_o & ~taken_i));
      all_outputs_send : cover (sends == '1);
    end
  end

endmodule
/* verilator lint_on UNUSEDSIGNAL */

bind wf_router wf_router_check #(
    .Dims(Dims),
    .Hypercube(Hypercube),
    .Vcs(Vcs),
    .Depth(Depth),
    .FlitBits(FlitBits),
    .Routing(Routing)
) u_check (.*);
