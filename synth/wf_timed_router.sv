// A small router to place and route. Its links are looped, so that the slowest path is a whole hop,
// and its host port lies between registers, which need only one pin each way.
module wf_timed_router
  import wf_pkg::*;
(
    input  logic clk_i,
    input  logic rst_i,
    input  logic serial_i,
    output logic serial_o
);

  localparam int Vcs = 2;
  localparam int Host = 4;

  struct packed {
    logic [5:0] address;
    logic host_full;
    flit_tag_t tag;
    logic [63:0] data;
  } in_q;

  /* verilator lint_off UNUSEDSIGNAL */
  flit_tag_t [Host:0] tag;
  logic [Host:0][63:0] data;
  logic [Host:0][Vcs-1:0] credit;
  /* verilator lint_on UNUSEDSIGNAL */
  logic [$bits(flit_tag_t)+64+Vcs-1:0] out_q;
  logic rst_q;

  always_ff @(posedge clk_i) begin
    rst_q <= rst_i;
    in_q <= $bits(in_q)'({in_q, serial_i});
    out_q <= {tag[Host], data[Host], credit[Host]};
    serial_o <= ^out_q;
  end

  wf_mesh_router #(
      .Vcs(Vcs),
      .Depth(2),
      .Looped(1)
  ) u_router (
      .clk_i,
      .rst_i(rst_q),
      .address_i(in_q.address),
      .tag_i({(Host + 1) {in_q.tag}}),
      .data_i({(Host + 1) {in_q.data}}),
      .credit_i('0),
      .tag_o(tag),
      .data_o(data),
      .credit_o(credit),
      .host_full_i(in_q.host_full)
  );

endmodule
