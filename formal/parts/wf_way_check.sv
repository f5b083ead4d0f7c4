// The flits of one input of a router leave by the right way: a head by its own route, and a body
// by the port and VC that its head took.
/* verilator lint_off PINCONNECTEMPTY */
module wf_way_check
  import wf_pkg::*;
#(
    parameter int Ports = 5,
    parameter int Vcs   = 4,
    parameter int Depth = 4
) (
    input logic clk_i,
    input logic rst_i,

    // The arriving flit.
    input logic   [Vcs-1:0] arrives_i,
    input logic             first_i,
    input logic             last_i,
    input route_t           route_i,
    input logic   [Vcs-1:0] freed_i,

    // For each output: the VCs here that it reads, the VC that it sends on, and the flit's marks.
    input logic [Ports-1:0][Vcs-1:0] read_i,
    input logic [Ports-1:0][Vcs-1:0] sent_i,
    input logic [Ports-1:0]          heads_i,
    input logic [Ports-1:0]          tails_i
);

  typedef logic [Ports-1:0][Vcs-1:0] far_vcs_t;

  // The flit that is followed.
  logic [Vcs-1:0] leaves;
  logic first, last;
  route_t route;
  far_vcs_t routed;

  wf_follower #(Vcs, Depth, 2 + $bits(route_t)) u_follower (
      .in_i(arrives_i),
      .word_i({first_i, last_i, route_i}),
      .out_i(freed_i),
      .some_o(),
      .full_o(),
      .leaves_o(leaves),
      .word_o({first, last, route}),
      .*
  );

  always_comb begin
    for (int o = 0; o < Ports; o++) begin
      routed[o] = route.port == PortBits'(o) ? Vcs'(route.vcs) : '0;
      if (1'(route.adaptive_ports >> o)) routed[o] |= Vcs'(route.adaptive_vcs);
    end
  end

  for (genvar v = 0; v < Vcs; v++) begin : g_vc
    logic [Ports-1:0] readers;
    far_vcs_t way, owned_q;
    logic is_head;

    always_comb begin
      for (int o = 0; o < Ports; o++) begin
        readers[o] = sent_i[o] != '0 && read_i[o][v];
        way[o] = readers[o] ? sent_i[o] : '0;
      end
      is_head = (readers & heads_i) != '0;
    end

    always_ff @(posedge clk_i) begin
      if (is_head) owned_q <= way;
      if (!rst_i) begin
        flit_leaves_once : assert ($countones(readers) == 32'(freed_i[v]));
        if (freed_i[v] && !is_head) body_follows_head : assert (way == owned_q);
        if (leaves[v]) begin
          marks_keep_order : assert (is_head == first && ((readers & tails_i) != '0) == last);
          if (first) head_takes_its_route : assert ((way & routed) != '0);
        end
      end
    end
  end

endmodule
/* verilator lint_on PINCONNECTEMPTY */
