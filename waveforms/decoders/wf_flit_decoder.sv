// One direction of one port, in words. Only a first flit says where a packet goes or what an
// operation does, so that is kept for the flits behind it. Without a flit, every number is 0.
module wf_flit_decoder
  import wf_pkg::*;
  import wf_decoder_pkg::*;
#(
    parameter int Dims = 2,
    parameter int FlitBits = 64
) (
    /* verilator tracing_off */
    /* verilator lint_off UNUSEDSIGNAL */
    input domains_t                  clk_i,
    input logic                      rst_i,
    input dimension_t [    Dims-1:0] dimension_i,
    input flit_tag_t                 tag_i,
    input logic       [FlitBits-1:0] data_i
);

  logic [2**$bits(rule_id_t)-1:0] in_operation_q;
  operation_t operation_q[2**$bits(rule_id_t)];
  packet_head_t head_q[MaxVcs];
  operation_t operation;
  packet_head_t head;
  logic [VcBits-1:0] vc;
  /* verilator tracing_on */

  kind_e kind;
  lane_e lane;
  opcode_e op;
  data_type_e data_type;
  logic [31:0] bytes;
  logic [NodeBits-1:0] source, destination;
  logic [FlitBits-1:0] data;
  /* verilator lint_on UNUSEDSIGNAL */

  /* verilator tracing_off */
  function automatic logic [NodeBits-1:0] node_at(logic [AddressBits-1:0] address);
    logic [AddressBits-1:0] node = '0, unit;
    for (int d = Dims - 1; d >= 0; d--) begin
      unit = dimension_i[d].mask & ~(dimension_i[d].mask << 1);
      if (unit != '0) begin
        node = node * (dimension_i[d].top / unit + 1'b1) + (address & dimension_i[d].mask) / unit;
      end
    end
    return NodeBits'(node);
  endfunction

  assign vc = VcBits'(tag_i.lane.channel);

  always_comb begin
    kind = idle;
    lane = none;
    head = '0;
    operation = '0;
    data = '0;
    destination = '0;
    if (tag_i.packet) begin
      kind = packet_kind(tag_i.first, tag_i.last);
      lane = vc_lane(vc);
      head = tag_i.first ? HeaderBits'(data_i) : head_q[vc];
      destination = node_at(head.destination);
      data = data_i;
    end else if (tag_i.collective) begin
      kind = collective_kind(!in_operation_q[tag_i.lane], tag_i.last);
      lane = rule_lane(tag_i.lane);
      operation = in_operation_q[tag_i.lane] ? operation_q[tag_i.lane] : HeaderBits'(data_i);
      data = data_i;
    end
  end

  assign source = head.source;
  assign op = opcode_of(operation);
  assign data_type = operation.data_type;
  assign bytes = operation.bytes;

  always_ff @(posedge clk_i.router) if (tag_i.packet) head_q[vc] <= head;

  always_ff @(posedge clk_i.collective) begin
    if (tag_i.collective) begin
      in_operation_q[tag_i.lane] <= !tag_i.last;
      operation_q[tag_i.lane] <= operation;
    end
    if (rst_i) in_operation_q <= '0;
  end

endmodule
