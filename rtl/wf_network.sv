// A whole mesh, torus or hypercube. Node x + Radix0 * (y + Radix1 * z) has that element of each
// port; wf_node describes the ports and the parameters that are passed on.
module wf_network
  import wf_pkg::*;
#(
    parameter int Dims = 2,
    parameter bit Hypercube = 0,  // every radix is then 2
    parameter bit Torus = 0,
    parameter int Radix0 = 2,
    parameter int Radix1 = 2,
    parameter int Radix2 = 2,
    parameter int Radix3 = 2,
    parameter int LinkLatency = 0,
    parameter int LinkCyclesPerFlit = 1,
    parameter int PacketFlits = 65,
    parameter int Seed = 1,
    parameter int Vcs = 4,
    parameter int VcDepth = 4,
    parameter int FlitBits = 64,
    parameter int Routing = 0,
    parameter int Switching = 0,
    parameter int Channels = 8,
    parameter int ChannelDepth = 16,
    parameter bit FloatingPoint = 1,
    parameter bit Multipliers = 1,
    parameter int RetryWindow = 0,
    localparam int Nodes = stride(Dims)
) (
    input logic clk_i,
    input logic rst_i,

    input  logic                   awvalid_i       [Nodes],
    output logic                   awready_o       [Nodes],
    input  logic [7:0]             awaddr_i        [Nodes],
    input  logic                   wvalid_i        [Nodes],
    output logic                   wready_o        [Nodes],
    input  logic [31:0]            wdata_i         [Nodes],
    output logic                   bvalid_o        [Nodes],
    input  logic                   bready_i        [Nodes],
    output logic [1:0]             bresp_o         [Nodes],
    input  logic                   arvalid_i       [Nodes],
    output logic                   arready_o       [Nodes],
    input  logic [7:0]             araddr_i        [Nodes],
    output logic                   rvalid_o        [Nodes],
    input  logic                   rready_i        [Nodes],
    output logic [31:0]            rdata_o         [Nodes],
    output logic [1:0]             rresp_o         [Nodes],

    input  logic                   command_tvalid_i[Nodes],
    output logic                   command_tready_o[Nodes],
    input  transfer_t              command_tdata_i [Nodes],
    input  logic                   send_tvalid_i   [Nodes],
    output logic                   send_tready_o   [Nodes],
    input  logic [FlitBits-1:0]    send_tdata_i    [Nodes],
    output logic                   receive_tvalid_o[Nodes],
    input  logic                   receive_tready_i[Nodes],
    output logic [FlitBits-1:0]    receive_tdata_o [Nodes],
    output placement_t             receive_tuser_o [Nodes],

    output logic [Channels-1:0]    operand_room_o  [Nodes],
    input  logic                   operand_tvalid_i[Nodes],
    output logic                   operand_tready_o[Nodes],
    input  logic [FlitBits-1:0]    operand_tdata_i [Nodes],
    input  logic [ChannelBits-1:0] operand_tdest_i [Nodes],
    input  logic                   operand_tlast_i [Nodes],
    output logic                   result_tvalid_o [Nodes],
    input  logic                   result_tready_i [Nodes],
    output logic [FlitBits-1:0]    result_tdata_o  [Nodes],
    output rule_id_t               result_tid_o    [Nodes],
    output logic                   result_tlast_o  [Nodes]
);

  localparam int Links = Hypercube ? Dims : 2 * Dims;
  localparam int FrameBits = RetryWindow == 0 ? 1 : FrameFixedBits + 2 * $clog2(2 * RetryWindow);

  function automatic int radix(int dim);
    if (Hypercube) return 2;
    return dim == 0 ? Radix0 : dim == 1 ? Radix1 : dim == 2 ? Radix2 : Radix3;
  endfunction

  function automatic int stride(int dim);
    stride = 1;
    for (int d = 0; d < dim; d++) stride *= radix(d);
  endfunction

  function automatic int address_shift(int dim);
    address_shift = 0;
    for (int d = 0; d < dim; d++) address_shift += $clog2(radix(d));
  endfunction

  function automatic int coordinate(int node, int dim);
    return node / stride(dim) % radix(dim);
  endfunction

  function automatic int address(int node);
    address = 0;
    for (int d = 0; d < Dims; d++) address |= coordinate(node, d) << address_shift(d);
  endfunction

  // -1 where there is no link.
  function automatic int neighbor(int node, int port);
    int dim, next;
    if (Hypercube) return node ^ (1 << port);
    dim  = port / 2;
    next = coordinate(node, dim) + (port % 2 == 0 ? 1 : -1);
    if (radix(dim) == 1 || (!Torus && (next < 0 || next == radix(dim)))) return -1;
    return node + ((next + radix(dim)) % radix(dim) - coordinate(node, dim)) * stride(dim);
  endfunction

  // Classes that keep rings, and then the routing's phases or its escape, free of deadlock.
  localparam int RingClasses = Torus ? 2 : 1;
  localparam int LeastVcs = routing_e'(Routing) == ROUTING_DOR ? RingClasses :
      routing_e'(Routing) == ROUTING_ADAPTIVE ? RingClasses + 1 : 2 * RingClasses;

  if ((!Hypercube && Dims > 4) || (Hypercube && Torus) || Nodes > 1 << NodeBits) begin : g_bad_shape
    $error("a mesh or torus has up to 4 dimensions, and any network up to 8192 nodes");
  end
  if (Vcs < LeastVcs) begin : g_too_few_vcs
    $error("this routing needs more VCs on this topology");
  end
  if (PacketFlits < 2 || (Switching != 0 && PacketFlits > VcDepth)) begin : g_bad_packets
    $error("a packet has at least 2 flits, and must fit a VC unless switching is wormhole");
  end

  dimension_t dimension[Dims];

  for (genvar d = 0; d < Dims; d++) begin : g_dimension
    localparam int Top = (radix(d) - 1) << address_shift(d);
    localparam int Mask = (1 << address_shift(d + 1)) - (1 << address_shift(d));
    assign dimension[d] = '{
            turn: d,
            wraps: Torus,
            top: AddressBits'(Top),
            mask: AddressBits'(Mask)
        };
  end

  for (genvar n = 0; n < Nodes; n++) begin : g_node
    localparam straps_t Straps = '{
        seed: 16'(Seed + n * SeedStride),
        link_cycles_per_flit: PaceBits'(LinkCyclesPerFlit),
        packet_flits: PacketFlitsBits'(PacketFlits),
        node: n,
        address: AddressBits'(address(n))
    };

    flit_tag_t tag_in[Links];
    logic [FlitBits-1:0] data_in[Links];
    credit_t credit_in[Links];
    logic [FrameBits-1:0] frame_in[Links];
    // Ports at the edge of a mesh lead nowhere.
    /* verilator lint_off UNUSEDSIGNAL */
    flit_tag_t tag_out[Links];
    logic [FlitBits-1:0] data_out[Links];
    credit_t credit_out[Links];
    logic [FrameBits-1:0] frame_out[Links];
    /* verilator lint_on UNUSEDSIGNAL */

    for (genvar p = 0; p < Links; p++) begin : g_port
      localparam int From = neighbor(n, p);
      localparam int Back = Hypercube ? p : p ^ 1;

      if (From < 0) begin : g_edge
        assign tag_in[p] = '0;
        assign data_in[p] = '0;
        assign credit_in[p] = '0;
        assign frame_in[p] = '0;
      end else begin : g_link
        wf_link #(
            .FlitBits(FlitBits),
            .FrameBits(FrameBits),
            .Delay(LinkLatency + LinkCyclesPerFlit - 1)
        ) u_link (
            .clk_i,
            .rst_i,
            .tag_i(g_node[From].tag_out[Back]),
            .data_i(g_node[From].data_out[Back]),
            .credit_i(g_node[From].credit_out[Back]),
            .frame_i(g_node[From].frame_out[Back]),
            .tag_o(tag_in[p]),
            .data_o(data_in[p]),
            .credit_o(credit_in[p]),
            .frame_o(frame_in[p])
        );
      end
    end

    /* verilator lint_off PINCONNECTEMPTY */
    wf_node #(
        .Dims(Dims),
        .Hypercube(Hypercube),
        .Vcs(Vcs),
        .VcDepth(VcDepth),
        .FlitBits(FlitBits),
        .Routing(Routing),
        .Switching(Switching),
        .Channels(Channels),
        .ChannelDepth(ChannelDepth),
        .FloatingPoint(FloatingPoint),
        .Multipliers(Multipliers),
        .RetryWindow(RetryWindow)
    ) u_node (
        .clk_i({$bits(domains_t) {clk_i}}),
        .rst_i,
        .busy_o(),
        .straps_i(Straps),
        .dimension_i(dimension),
        .link_tag_i(tag_in),
        .link_data_i(data_in),
        .link_credit_o(credit_out),
        .link_tag_o(tag_out),
        .link_data_o(data_out),
        .link_credit_i(credit_in),
        .link_frame_i(frame_in),
        .link_frame_o(frame_out),
        .link_status_o(),
        .probe_o(),
        .probe_wanted_vcs_o(),
        .awvalid_i(awvalid_i[n]),
        .awready_o(awready_o[n]),
        .awaddr_i(awaddr_i[n]),
        .wvalid_i(wvalid_i[n]),
        .wready_o(wready_o[n]),
        .wdata_i(wdata_i[n]),
        .bvalid_o(bvalid_o[n]),
        .bready_i(bready_i[n]),
        .bresp_o(bresp_o[n]),
        .arvalid_i(arvalid_i[n]),
        .arready_o(arready_o[n]),
        .araddr_i(araddr_i[n]),
        .rvalid_o(rvalid_o[n]),
        .rready_i(rready_i[n]),
        .rdata_o(rdata_o[n]),
        .rresp_o(rresp_o[n]),
        .command_tvalid_i(command_tvalid_i[n]),
        .command_tready_o(command_tready_o[n]),
        .command_tdata_i(command_tdata_i[n]),
        .send_tvalid_i(send_tvalid_i[n]),
        .send_tready_o(send_tready_o[n]),
        .send_tdata_i(send_tdata_i[n]),
        .receive_tvalid_o(receive_tvalid_o[n]),
        .receive_tready_i(receive_tready_i[n]),
        .receive_tdata_o(receive_tdata_o[n]),
        .receive_tuser_o(receive_tuser_o[n]),
        .operand_room_o(operand_room_o[n]),
        .operand_tvalid_i(operand_tvalid_i[n]),
        .operand_tready_o(operand_tready_o[n]),
        .operand_tdata_i(operand_tdata_i[n]),
        .operand_tdest_i(operand_tdest_i[n]),
        .operand_tlast_i(operand_tlast_i[n]),
        .result_tvalid_o(result_tvalid_o[n]),
        .result_tready_i(result_tready_i[n]),
        .result_tdata_o(result_tdata_o[n]),
        .result_tid_o(result_tid_o[n]),
        .result_tlast_o(result_tlast_o[n])
    );
    /* verilator lint_on PINCONNECTEMPTY */
  end

endmodule
