// Puts one port's flits and credits through wf_link_retry, so that the rest of the node sees a link
// that never errs, takes one cycle more, and sometimes pauses.
//
// Flits wait while the replay buffer is full. Credits cannot, so they have a backlog, which has
// room for one from every buffer slot behind this port.
module wf_link_guard
  import wf_pkg::*;
#(
    parameter int FlitBits = 64,
    parameter int Window = 32,
    parameter int Slots = 16,
    localparam int FrameBits = FrameFixedBits + 2 * $clog2(2 * Window)
) (
    input logic clk_i,
    input logic rst_i,

    input logic [PaceBits-1:0] cycles_per_flit_i,

    output logic                     full_o,
    input  flit_tag_t                tag_i,     // no flit while full_o
    input  logic      [FlitBits-1:0] data_i,
    input  credit_t                  credit_i,
    output flit_tag_t                tag_o,
    output logic      [FlitBits-1:0] data_o,
    output credit_t                  credit_o,

    output logic      [FrameBits-1:0] wire_frame_o,
    output flit_tag_t                 wire_tag_o,
    output logic      [ FlitBits-1:0] wire_data_o,
    output credit_t                   wire_credit_o,
    input  logic      [FrameBits-1:0] wire_frame_i,
    input  flit_tag_t                 wire_tag_i,
    input  logic      [ FlitBits-1:0] wire_data_i,
    input  credit_t                   wire_credit_i,

    output link_status_t status_o,
    output logic         busy_o
);

  localparam int BacklogBits = $clog2(Slots + 1);

  typedef struct packed {
    credit_t credit;
    flit_tag_t tag;
    logic [FlitBits-1:0] data;
  } word_t;

  credit_t backlog_q[1<<BacklogBits];
  logic [BacklogBits-1:0] write_q, read_q;
  logic [PaceBits-1:0] pause_q;
  word_t word, delivered;
  /* verilator lint_off UNUSEDSIGNAL */
  word_t next;
  /* verilator lint_on UNUSEDSIGNAL */
  logic has_credit, has_backlog, pushes, delivers, repeats, dead, retry_busy;

  /* verilator lint_off UNUSEDSIGNAL */
  function automatic logic is_flit(flit_tag_t tag);
    return tag.packet || tag.collective;
  endfunction
  /* verilator lint_on UNUSEDSIGNAL */

  assign has_credit = credit_i.vcs != '0 || credit_i.from_fold.valid || credit_i.from_fan.valid;
  assign has_backlog = read_q != write_q;
  assign pushes = !full_o && (is_flit(tag_i) || has_credit || has_backlog);

  // Fields without their valid bit may be unknown, and must not reach the CRC.
  always_comb begin
    word.credit = has_backlog ? backlog_q[read_q] : credit_i;
    word.tag = tag_i;
    word.data = is_flit(tag_i) ? data_i : '0;
  end

  wf_link_retry #(
      .DataBits($bits(word_t)),
      .Window(Window),
      .Patience(RetryPatience)
  ) u_retry (
      .clk_i,
      .rst_i,
      .full_o,
      .push_i(pushes),
      .data_i(word),
      .valid_o(delivers),
      .data_o(delivered),
      .next_o(next),
      .hold_i(pause_q != '0 && is_flit(next.tag)),
      .wire_frame_o,
      .wire_data_o({wire_credit_o, wire_tag_o, wire_data_o}),
      .wire_frame_i,
      .wire_data_i({wire_credit_i, wire_tag_i, wire_data_i}),
      .repeats_o(repeats),
      .dead_o(dead),
      .busy_o(retry_busy)
  );

  assign tag_o = delivers ? delivered.tag : '0;
  assign data_o = delivered.data;
  assign credit_o = delivers ? delivered.credit : '0;
  assign status_o = '{freed_vcs: credit_i.vcs, delivers: delivers, repeats: repeats, dead: dead};
  assign busy_o = retry_busy || pushes || has_credit || pause_q != '0;

  always_ff @(posedge clk_i) begin
    if (has_credit && (full_o || has_backlog)) begin
      backlog_q[write_q] <= credit_i;
      write_q <= write_q + 1'b1;
    end
    if (has_backlog && !full_o) read_q <= read_q + 1'b1;

    // A repeated flit takes as long on the wires as a new one.
    if (is_flit(wire_tag_o)) pause_q <= cycles_per_flit_i - 1'b1;
    else if (pause_q != '0) pause_q <= pause_q - 1'b1;

    if (rst_i) begin
      write_q <= '0;
      read_q  <= '0;
      pause_q <= '0;
    end
  end

endmodule
