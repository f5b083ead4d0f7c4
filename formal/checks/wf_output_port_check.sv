/* verilator lint_off UNUSEDSIGNAL */
module wf_output_port_check
  import wf_pkg::*;
#(
    parameter int Ports = 5,
    parameter int Vcs = 4,
    parameter int Queues = 32,
    localparam int IndexBits = Vcs > 1 ? $clog2(Vcs) : 1
) (
    input logic                                  clk_i,
    input logic                                  rst_i,
    input logic      [   Queues-1:0]             wanting_i,
    input logic      [   Queues-1:0]             adapting_i,
    input logic      [   Queues-1:0]             started_i,
    input logic      [IndexBits-1:0][Queues-1:0] next_vc_i,
    input logic                                  restricted_i,
    input logic      [      Vcs-1:0][Queues-1:0] vcs_i,
    input logic      [      Vcs-1:0]             can_start_i,
    input logic      [      Vcs-1:0]             can_send_i,
    input logic      [      Vcs-1:0]             empty_i,
    input logic      [      Vcs-1:0]             adaptive_vcs_i,
    input logic                                  paused_i,
    input logic      [   Queues-1:0]             ready_o,
    input logic                                  taken_i,
    input flit_tag_t                             tag_o,
    input logic      [   Queues-1:0]             queue_o
);

  localparam int Stride = 1 << $clog2(Vcs);

  typedef logic [Queues-1:0] set_t;

  localparam set_t Existing = set_t'({Ports{Stride'({Vcs{1'b1}})}});

  set_t ready, barred;
  logic [Vcs-1:0] sent, open;  // open to the queue that sends

  always_comb begin
    set_t on_vc, may_take, may_go;
    ready = '0;
    barred = '0;
    for (int v = 0; v < Vcs; v++) begin
      on_vc = '1;
      for (int b = 0; b < $clog2(Vcs); b++) on_vc &= next_vc_i[b] ~^ {Queues{1'(v >> b)}};
      may_take = adapting_i & {Queues{adaptive_vcs_i[v]}} | ~adapting_i & vcs_i[v];
      may_go = can_send_i[v] ? started_i & on_vc : '0;
      if (can_start_i[v]) may_go |= ~started_i & may_take;
      if (!paused_i) ready |= wanting_i & may_go;
      barred |= wanting_i & ~started_i & ~vcs_i[v];
      open[v] = (queue_o & may_go) != '0;
    end
  end

  assign sent = Vcs'(1'b1) << tag_o.lane.channel;

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      given_queue_exists : assert ((wanting_i & ~Existing) == '0);
      if (!restricted_i) given_restriction_is_known : assert (barred == '0 && adapting_i == '0);
      if (adapting_i != '0) begin
        given_adaptive_vc_exists : assert (adaptive_vcs_i != '0);
        given_adaptive_vc_is_free : assert ((adaptive_vcs_i & ~can_start_i) == '0);
      end
      ready_is_exact : assert (ready_o == ready);
      ready_flit_is_sent : assert (tag_o.packet == (ready != '0 && !taken_i));
      if (tag_o.packet) begin
        one_ready_queue_sends : assert ($countones(queue_o) == 1 && (queue_o & ready) != '0);
        head_comes_after_tail : assert (tag_o.first == ((queue_o & started_i) == '0));
        vc_is_open : assert ((sent & open) != '0);
        if (tag_o.first) bodies_go_first : assert ((ready & started_i) == '0);
        if ((open & empty_i) != '0) empty_vc_goes_first : assert ((sent & empty_i) != '0);
        head_adapts : cover (tag_o.first && (queue_o & adapting_i) != '0);
      end
    end
  end

endmodule
/* verilator lint_on UNUSEDSIGNAL */

bind wf_output_port wf_output_port_check #(
    .Ports(Ports),
    .Vcs(Vcs),
    .Queues(Queues)
) u_check (.*);
