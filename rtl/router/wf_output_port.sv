// One output of the router: which of all the input queues it serves, and on which VC. A queue is
// ready only if its flit could really leave, so winning the output also allocates the next VC.
module wf_output_port
  import wf_pkg::*;
#(
    parameter int Ports = 5,
    parameter int Vcs = 4,
    parameter int Queues = 32,
    localparam int IndexBits = Vcs > 1 ? $clog2(Vcs) : 1
) (
    input logic clk_i,
    input logic rst_i,

    input logic [Queues-1:0] wanting_i,   // the queues that have a flit for this output
    input logic [Queues-1:0] adapting_i,  // heads among them that take one of adaptive_vcs_i

    // From wf_input_queues and wf_front_packets.
    input logic [   Queues-1:0]             at_tail_i,
    input logic [   Queues-1:0]             started_i,
    input logic [IndexBits-1:0][Queues-1:0] next_vc_i,
    input logic                             restricted_i,
    input logic [      Vcs-1:0][Queues-1:0] vcs_i,

    // The VCs at the far end.
    input logic [Vcs-1:0] can_start_i,
    input logic [Vcs-1:0] can_send_i,
    input logic [Vcs-1:0] empty_i,
    input logic [Vcs-1:0] adaptive_vcs_i,

    input  logic                   paused_i,  // the link cannot take a flit
    output logic      [Queues-1:0] ready_o,
    output logic                   wanted_o,
    input  logic                   taken_i,   // somebody else uses it in this cycle
    output flit_tag_t              tag_o,
    output logic      [Queues-1:0] queue_o    // the one that sends, if any does
);

  typedef logic [Queues-1:0] set_t;

  set_t bodies, rivals, head;
  logic [Vcs-1:0] usable;
  logic [VcBits-1:0] free_vc;

  always_comb begin
    set_t heads, fits, on_vc;
    heads = 'x;
    fits = 'x;
    on_vc = 'x;
    bodies = 'x;
    rivals = 'x;
    ready_o = '0;
    wanted_o = 1'b0;
    if (wanting_i != '0) begin
      fits = '0;
      for (int v = 0; v < Vcs; v++) begin
        on_vc = {Queues{can_send_i[v]}};
        for (int b = 0; b < $clog2(Vcs); b++) on_vc &= 1'(v >> b) ? next_vc_i[b] : ~next_vc_i[b];
        fits |= on_vc;
      end
      bodies = wanting_i & started_i & fits;

      heads = wanting_i & ~started_i;
      if (restricted_i) begin
        fits = adapting_i;
        for (int v = 0; v < Vcs; v++) fits |= vcs_i[v] & {Queues{can_start_i[v]}};
        heads &= fits;
      end

      if (!paused_i) begin
        ready_o  = can_start_i != '0 ? bodies | heads : bodies;
        wanted_o = bodies != '0 || (heads != '0 && can_start_i != '0);
      end
      if (bodies == '0 && can_start_i != '0) rivals = heads;
    end
  end

  wf_head_arbiter #(
      .Ports (Ports),
      .Vcs   (Vcs),
      .Queues(Queues)
  ) u_heads (
      .clk_i,
      .rst_i,
      .heads_i(rivals),
      .wanting_i,
      .grant_o(head),
      .used_i(tag_o.first),
      .sends_i(tag_o.packet)
  );

  always_comb begin
    usable = 'x;
    if (rivals != '0) begin
      usable = can_start_i;
      if (restricted_i) begin
        for (int v = 0; v < Vcs; v++) usable[v] &= (head & vcs_i[v]) != '0;
        if ((head & adapting_i) != '0) usable = adaptive_vcs_i;
      end
    end
  end

  wf_vc_select #(
      .Vcs(Vcs)
  ) u_free_vc (
      .usable_i(usable),
      .empty_i,
      .vc_o(free_vc)
  );

  always_comb begin
    logic [VcBits-1:0] vc;
    vc = 'x;
    queue_o = 'x;
    tag_o = '0;
    if (wanted_o && !taken_i) begin
      queue_o = head;
      vc = free_vc;
      // Packets that have started go first, which frees buffers sooner than interleaving does. They
      // need no turns: no new one starts while one of them could move.
      if (bodies != '0) begin
        queue_o = bodies & -bodies;
        vc = '0;
        for (int b = 0; b < $clog2(Vcs); b++) vc[b] = |(queue_o & next_vc_i[b]);
      end
      tag_o = '{
          sender: outlet_t'(0),
          lane: rule_id_t'(vc),
          first: bodies == '0,
          last: |(queue_o & at_tail_i),
          packet: 1'b1,
          default: '0
      };
    end
  end

endmodule
