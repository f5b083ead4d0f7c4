// Cuts a transfer into packets. A command starts the transfer and sends its first head; the data
// follows on its own stream.
module wf_packetizer
  import wf_pkg::*;
#(
    parameter int Dims = 2,
    parameter int Vcs = 4,
    parameter int Depth = 4,
    parameter int FlitBits = 64,
    parameter routing_e Routing = ROUTING_DOR,
    parameter switching_e Switching = SWITCHING_WORMHOLE
) (
    input logic clk_i,
    input logic rst_i,

    /* verilator lint_off UNUSEDSIGNAL */
    input straps_t               straps_i,
    input dimension_t [Dims-1:0] dimension_i,  // for randomized routing
    /* verilator lint_on UNUSEDSIGNAL */

    input  logic                     command_valid_i,
    output logic                     command_ready_o,
    input  transfer_t                command_i,
    input  logic                     data_valid_i,
    output logic                     data_ready_o,
    input  logic      [FlitBits-1:0] data_i,

    output flit_tag_t                tag_o,
    output logic      [FlitBits-1:0] data_o,
    input  logic      [     Vcs-1:0] credit_i,

    output logic busy_o
);

  transfer_t rest_q;  // its flits are those in no packet yet
  logic [OffsetBits-1:0] offset_q;
  logic [PacketFlitsBits-1:0] payload_q;  // flits that the open packet still needs
  logic valid_q, first_q, last_q, ties_go_down_q;
  logic [VcBits-1:0] vc_q, free_vc, vc;
  logic [Vcs-1:0] can_start, can_send, empty;
  logic [AddressBits-1:0] via;
  logic sends, has_room, needs_head;

  wf_vc_tracker #(
      .Vcs(Vcs),
      .Depth(Depth),
      .Switching(Switching)
  ) u_vcs (
      .clk_i,
      .rst_i,
      .packet_flits_i(straps_i.packet_flits),
      .send_i(Vcs'(sends) << vc),
      .last_i(Vcs'(sends && last_q) << vc),
      .credit_i,
      .can_start_o(can_start),
      .can_send_o(can_send),
      .empty_o(empty)
  );

  wf_vc_select #(
      .Vcs(Vcs)
  ) u_free_vc (
      .usable_i(can_start),
      .empty_i (empty),
      .vc_o    (free_vc)
  );

  if (Routing == ROUTING_O1TURN || Routing == ROUTING_VALIANT) begin : g_random
    wf_random_node #(
        .Dims(Dims),
        .CoinOnly(Routing == ROUTING_O1TURN)
    ) u_via (
        .clk_i,
        .rst_i,
        .seed_i(straps_i.seed),
        .here_i(straps_i.address),
        .dimension_i,
        .next_i(sends && first_q),
        .address_o(via)
    );
  end else begin : g_fixed
    assign via = '0;
  end

  assign vc = first_q ? free_vc : vc_q;
  assign sends = valid_q && (first_q ? can_start != '0 : 1'(can_send >> vc_q));
  assign has_room = !valid_q || sends;
  assign needs_head = has_room && payload_q == '0 && rest_q.flits != '0;
  assign command_ready_o = has_room && payload_q == '0 && rest_q.flits == '0;
  assign data_ready_o = has_room && payload_q != '0;
  assign busy_o = sends || needs_head;
  assign tag_o = '{
          via: via,
          sender: outlet_t'(0),
          lane: rule_id_t'(vc),
          first: sends && first_q,
          last: last_q,
          packet: sends,
          default: '0
      };

  task automatic open_packet(transfer_t transfer, logic [OffsetBits-1:0] offset);
    logic [OffsetBits:0] most, payload;
    packet_head_t head;
    most = (OffsetBits + 1)'(straps_i.packet_flits) - 1'b1;
    payload = transfer.flits < most ? transfer.flits : most;
    head = '{
        configure: transfer.configure,
        ends_transfer: transfer.flits <= most,
        offset: offset,
        key: transfer.key,
        source: straps_i.node,
        ties_go_down: ties_go_down_q,
        destination: transfer.destination
    };
    ties_go_down_q <= !ties_go_down_q;
    rest_q <= transfer;
    rest_q.flits <= transfer.flits - payload;
    offset_q <= offset + OffsetBits'(payload);
    payload_q <= PacketFlitsBits'(payload);
    valid_q <= 1'b1;
    first_q <= 1'b1;
    last_q <= payload == '0;
    data_o <= FlitBits'(head);
  endtask

  always_ff @(posedge clk_i) begin
    if (sends) begin
      valid_q <= 1'b0;
      vc_q <= vc;
    end
    if (data_valid_i && data_ready_o) begin
      payload_q <= payload_q - 1'b1;
      valid_q <= 1'b1;
      first_q <= 1'b0;
      last_q <= payload_q == 1;
      data_o <= data_i;
    end else if (needs_head || (command_valid_i && command_ready_o)) begin
      open_packet(needs_head ? rest_q : command_i, needs_head ? offset_q : '0);
    end
    if (rst_i) begin
      valid_q <= 1'b0;
      ties_go_down_q <= straps_i.node[0];
      payload_q <= '0;
      rest_q.flits <= '0;
    end
  end

endmodule
