// Joins packets into transfers: drops the heads, and labels each flit with its place in its
// transfer. Packets on different VCs arrive interleaved, so each VC keeps its own place.
module wf_depacketizer
  import wf_pkg::*;
#(
    parameter int Vcs = 4,
    parameter int FlitBits = 64
) (
    input logic clk_i,
    input logic rst_i,

    /* verilator lint_off UNUSEDSIGNAL */
    input  flit_tag_t                tag_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input  logic      [FlitBits-1:0] data_i,
    output logic                     full_o,

    // One stream, to the host or, for a configuration packet, to the rule tables.
    output logic                      host_valid_o,
    input  logic                      host_ready_i,
    output logic                      rule_valid_o,
    input  logic                      rule_ready_i,
    output logic       [FlitBits-1:0] data_o,
    output placement_t                placement_o
);

  localparam int IndexBits = Vcs > 1 ? $clog2(Vcs) : 1;

  packet_head_t place_q[1<<IndexBits];
  /* verilator lint_off UNUSEDSIGNAL */
  packet_head_t place;  // the routing fields have done their job
  /* verilator lint_on UNUSEDSIGNAL */
  placement_t placement;
  logic [IndexBits-1:0] vc;
  logic valid, configures;

  assign vc = IndexBits'(tag_i.lane.channel);

  always_comb begin
    place = '0;
    placement = '0;
    if (tag_i.packet) begin
      place = tag_i.first ? data_i[HeaderBits-1:0] : place_q[vc];
      placement = '{
          empty: tag_i.first,
          ends_transfer: place.ends_transfer && tag_i.last,
          offset: place.offset,
          key: place.key,
          source: place.source
      };
    end
  end

  always_ff @(posedge clk_i) begin
    if (tag_i.packet) begin
      packet_head_t next;
      next = place;
      next.offset += OffsetBits'(!tag_i.first);
      place_q[vc] <= next;
    end
  end

  wf_stream_buffer #(
      .DataBits(FlitBits),
      .UserBits($bits(placement_t) + 1)
  ) u_buffer (
      .clk_i,
      .rst_i,
      .full_o,
      .push_i(tag_i.packet && (!tag_i.first || (tag_i.last && !place.configure))),
      .data_i,
      .user_i({place.configure, placement}),
      .valid_o(valid),
      .ready_i(configures ? rule_ready_i : host_ready_i),
      .data_o,
      .user_o({configures, placement_o})
  );

  assign host_valid_o = valid && !configures;
  assign rule_valid_o = valid && configures;

endmodule
