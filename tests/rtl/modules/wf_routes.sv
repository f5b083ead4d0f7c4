// wf_route for every routing and input port, so that one model answers for a whole router.
module wf_routes
  import wf_pkg::*;
#(
    parameter int Dims = 2,
    parameter bit Hypercube = 0,
    parameter int Vcs = 4,
    localparam int Ports = (Hypercube ? Dims : 2 * Dims) + 1
) (
    input  logic         [            1:0] routing_i,
    input  logic         [   PortBits-1:0] port_i,
    input  logic         [AddressBits-1:0] here_i,
    input  dimension_t   [       Dims-1:0] dimension_i,
    input  flit_tag_t                      tag_i,
    input  packet_head_t                   head_i,
    output route_t                         route_o
);

  localparam int Routings = Vcs > 1 ? 4 : 1;

  route_t route[Routings*Ports];

  for (genvar i = 0; i < Routings * Ports; i++) begin : g_route
    wf_route #(
        .Dims(Dims),
        .Hypercube(Hypercube),
        .Vcs(Vcs),
        .Routing(routing_e'(i / Ports)),
        .InPort(i % Ports)
    ) u_route (
        .tag_i  (i == routing_i * Ports + port_i ? tag_i : '0),
        .route_o(route[i]),
        .*
    );
  end

  assign route_o = route[routing_i*Ports+port_i];

endmodule
