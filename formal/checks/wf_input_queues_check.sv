/* verilator lint_off UNUSEDSIGNAL */
/* verilator lint_off PINCONNECTEMPTY */
module wf_input_queues_check
  import wf_pkg::*;
#(
    parameter int Ports = 5,
    parameter int Vcs = 4,
    parameter int Depth = 4,
    parameter int FlitBits = 64,
    parameter bit Valiant = 0,
    parameter bit WholePackets = 0,
    parameter int Queues = 32
) (
    input logic                                   clk_i,
    input logic                                   rst_i,
    input flit_tag_t [Ports-1:0]                  tag_i,
    input logic      [Ports-1:0][FlitBits-1:0]    data_i,
    input logic      [Queues-1:0]                 occupied_o,
    input logic      [Queues-1:0]                 movable_o,
    input logic      [Queues-1:0]                 alone_o,
    input logic      [Queues-1:0]                 at_tail_o,
    input logic      [Ports-1:0]                  reads_i,
    input logic      [Ports-1:0][Queues-1:0]      queue_i,
    input logic      [Ports-1:0][FlitBits-1:0]    data_o,
    input logic      [Ports-1:0][AddressBits-1:0] via_o,
    input logic      [Queues-1:0]                 pop_i
);

  localparam int Stride = 1 << $clog2(Vcs);
  localparam int Bits = AddressBits + 1 + FlitBits;

  logic [Queues-1:0] read;

  always_comb begin
    read = '0;
    for (int o = 0; o < Ports; o++) if (reads_i[o]) read |= queue_i[o];
  end

  always_ff @(posedge clk_i) if (!rst_i) given_pop_is_read : assert (pop_i == read);

  for (genvar p = 0; p < Ports; p++) begin : g_port
    localparam int First = p * Stride;

    logic [Vcs-1:0] pushed, popped, some, full, has_tail, alone;
    logic [Vcs-1:0][$clog2(Depth+1)-1:0] count;
    logic [Vcs-1:0][Bits-1:0] front;

    assign pushed = tag_i[p].packet ? Vcs'(1'b1) << tag_i[p].lane.channel : '0;
    assign popped = pop_i[First+:Vcs];

    always_comb begin
      front = '0;
      for (int v = 0; v < Vcs; v++) begin
        alone[v] = count[v] == 1;
        for (int o = 0; o < Ports; o++) begin
          if (reads_i[o] && queue_i[o][First+v]) begin
            front[v] = {via_o[o], at_tail_o[First+v], data_o[o]};
          end
        end
      end
    end

    wf_order_check #(Vcs, Depth, Bits) order (
        .in_i(pushed),
        .word_i({Valiant ? tag_i[p].via : AddressBits'(0), tag_i[p].last, data_i[p]}),
        .out_i(popped),
        .front_i(front),
        .some_o(some),
        .full_o(full),
        .*
    );

    wf_tally #(Vcs, Depth) u_flits (
        .in_i(pushed),
        .out_i(popped),
        .count_o(count),
        .some_o(),
        .full_o(),
        .*
    );
    wf_tally #(Vcs, Depth) u_tails (
        .in_i(tag_i[p].last ? pushed : '0),
        .out_i(popped & at_tail_o[First+:Vcs]),
        .count_o(),
        .some_o(has_tail),
        .full_o(),
        .*
    );

    always_ff @(posedge clk_i) begin
      if (!rst_i) begin
        if (tag_i[p].packet) given_push_has_room : assert ((pushed & ~full) != '0);
        given_pop_has_word : assert ((pop_i[First+:Stride] & ~Stride'(some)) == '0);
        if (reads_i[p]) given_output_reads_one_queue : assert ($countones(queue_i[p]) == 1);
        if (reads_i[p] && !Valiant && p != Ports - 1) begin
          given_no_u_turn : assert (queue_i[p][First+:Vcs] == '0);
        end
        occupied_is_exact : assert (occupied_o[First+:Vcs] == some);
        alone_is_exact : assert ((alone_o[First+:Vcs] & some) == alone);
        movable_is_exact : assert (movable_o[First+:Vcs] == (WholePackets ? has_tail : some));
      end
    end
  end

endmodule
/* verilator lint_on UNUSEDSIGNAL */
/* verilator lint_on PINCONNECTEMPTY */

bind wf_input_queues wf_input_queues_check #(
    .Ports(Ports),
    .Vcs(Vcs),
    .Depth(Depth),
    .FlitBits(FlitBits),
    .Valiant(Valiant),
    .WholePackets(WholePackets),
    .Queues(Queues)
) u_check (.*);
