// The router alone, strapped for XY routing on a square mesh, with its probes open.
module wf_mesh_router
  import wf_pkg::*;
#(
    parameter int Vcs = 4,
    parameter int Depth = 4,
    parameter int CoordinateBits = 3,
    // Leads each link's output to the opposite input, as in a row of routers. The router has no
    // output register, so only then does a path run from register to register.
    parameter bit Looped = 0,
    localparam int FlitBits = 64,
    localparam int Links = 4,
    localparam int Ports = Links + 1
) (
    input logic clk_i,
    input logic rst_i,

    input logic [2*CoordinateBits-1:0] address_i,

    /* verilator lint_off UNUSEDSIGNAL */
    input  flit_tag_t [Ports-1:0]               tag_i,
    input  logic      [Ports-1:0][FlitBits-1:0] data_i,
    input  logic      [Links-1:0][     Vcs-1:0] credit_i,
    /* verilator lint_on UNUSEDSIGNAL */
    output flit_tag_t [Ports-1:0]               tag_o,
    output logic      [Ports-1:0][FlitBits-1:0] data_o,
    output logic      [Ports-1:0][     Vcs-1:0] credit_o,
    input  logic                                host_full_i
);

  localparam logic [AddressBits-1:0] X = AddressBits'((1 << CoordinateBits) - 1);
  localparam logic [AddressBits-1:0] Y = X << CoordinateBits;
  localparam dimension_t DimensionX = '{turn: 0, wraps: 0, top: X, mask: X};
  localparam dimension_t DimensionY = '{turn: 1, wraps: 0, top: Y, mask: Y};

  flit_tag_t [Ports-1:0] tag;
  logic [Ports-1:0][FlitBits-1:0] data;
  logic [Links-1:0][Vcs-1:0] credit;

  assign tag[Links]  = tag_i[Links];
  assign data[Links] = data_i[Links];

  for (genvar p = 0; p < Links; p++) begin : g_link
    assign tag[p] = Looped ? tag_o[p^1] : tag_i[p];
    assign data[p] = Looped ? data_o[p^1] : data_i[p];
    assign credit[p] = Looped ? credit_o[p^1] : credit_i[p];
  end

  /* verilator lint_off PINCONNECTEMPTY */
  wf_router #(
      .Vcs(Vcs),
      .Depth(Depth),
      .FlitBits(FlitBits)
  ) u_router (
      .clk_i,
      .rst_i,
      .address_i(AddressBits'(address_i)),
      .dimension_i({DimensionY, DimensionX}),
      .packet_flits_i(PacketFlitsBits'(Depth)),
      .tag_i(tag),
      .data_i(data),
      .credit_o,
      .tag_o,
      .data_o,
      .credit_i(credit),
      .paused_i({host_full_i, Links'(0)}),
      .taken_i('0),
      .wanted_o(),
      .probe_o(),
      .wanted_vcs_o()
  );
  /* verilator lint_on PINCONNECTEMPTY */

endmodule
