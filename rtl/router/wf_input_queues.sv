// The flits that wait in a router: a queue for each VC of each input. Each input has one RAM, which
// every output that it can reach reads by a port of its own. There is no full flag: whoever pushes
// counts credits.
module wf_input_queues
  import wf_pkg::*;
#(
    parameter int Ports = 5,
    parameter int Vcs = 4,
    parameter int Depth = 4,  // the RAM is rounded up to a power of two
    parameter int FlitBits = 64,
    parameter bit Valiant = 0,  // flits keep their `via`, and may go back by their own link
    parameter bit WholePackets = 0,  // a flit may move only once its packet's tail is here
    parameter int Queues = 32,
    localparam int SlotBits = $clog2(Depth)
) (
    input logic clk_i,
    input logic rst_i,

    /* verilator lint_off UNUSEDSIGNAL */
    input flit_tag_t [Ports-1:0]               tag_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input logic      [Ports-1:0][FlitBits-1:0] data_i,

    output logic [Queues-1:0] occupied_o,
    output logic [Queues-1:0] movable_o,
    output logic [Queues-1:0] alone_o,    // of the occupied: has no flit behind the front one
    output logic [Queues-1:0] at_tail_o,  // of the occupied: the front flit ends its packet

    // Where the next flit will go, and where the one behind the front is.
    output logic [SlotBits-1:0][Queues-1:0] write_slot_o,
    output logic [SlotBits-1:0][Queues-1:0] second_slot_o,

    // Each output reads the front of one queue, or of none.
    input  logic [Ports-1:0]                  reads_i,
    input  logic [Ports-1:0][     Queues-1:0] queue_i,
    output logic [Ports-1:0][   FlitBits-1:0] data_o,
    output logic [Ports-1:0][AddressBits-1:0] via_o,
    input  logic [Queues-1:0]                 pop_i
);

  localparam int Host = Ports - 1;
  localparam int Stride = 1 << $clog2(Vcs);
  localparam int IndexBits = Vcs > 1 ? $clog2(Vcs) : 1;
  localparam int Slots = 1 << SlotBits;

  typedef logic [Queues-1:0] set_t;
  typedef logic [IndexBits+SlotBits-1:0] address_t;

  logic [SlotBits-1:0][Queues-1:0] read_slot_q;
  logic [Slots-1:0][Queues-1:0] is_tail_q;

  function automatic set_t vcs_with_bit(int b);
    for (int q = 0; q < Queues; q++) vcs_with_bit[q] = 1'(q % Stride >> b);
  endfunction

  // An output's rivals are the inputs in order, but for `skipped`.
  function automatic set_t rivals_with_bit(int b, int skipped);
    for (int q = 0; q < Queues; q++) begin
      rivals_with_bit[q] = 1'(q / Stride - int'(q / Stride > skipped) >> b);
    end
  endfunction

  function automatic set_t at_slot(logic [SlotBits-1:0][Queues-1:0] pointer, int slot);
    at_slot = '1;
    for (int b = 0; b < SlotBits; b++) at_slot &= 1'(slot >> b) ? pointer[b] : ~pointer[b];
  endfunction

  always_comb begin
    set_t carry, has_tail;
    carry = '1;
    alone_o = '1;
    for (int b = 0; b < SlotBits; b++) begin
      second_slot_o[b] = read_slot_q[b] ^ carry;
      carry &= read_slot_q[b];
      alone_o &= second_slot_o[b] ~^ write_slot_o[b];
    end

    at_tail_o = '0;
    has_tail  = '0;
    for (int s = 0; s < Slots; s++) begin
      at_tail_o |= is_tail_q[s] & at_slot(read_slot_q, s);
      has_tail |= is_tail_q[s];
    end
    movable_o = WholePackets ? has_tail : occupied_o;
  end

  always_ff @(posedge clk_i) begin
    set_t push, tails, written, kept, carry;
    push  = '0;
    tails = 'x;
    for (int i = 0; i < Ports; i++) begin
      if (tag_i[i].packet) begin
        push[i*Stride+:Stride]  = Stride'(1'b1) << IndexBits'(tag_i[i].lane.channel);
        tails[i*Stride+:Stride] = {Stride{tag_i[i].last}};
      end
    end

    occupied_o <= push | occupied_o & ~(pop_i & alone_o);
    for (int s = 0; s < Slots; s++) begin
      written = push & at_slot(write_slot_o, s);
      kept = WholePackets ? is_tail_q[s] & ~(pop_i & at_slot(read_slot_q, s)) : is_tail_q[s];
      is_tail_q[s] <= WholePackets && rst_i ? '0 : kept & ~written | tails & written;
    end

    carry = push;
    for (int b = 0; b < SlotBits; b++) begin
      write_slot_o[b] <= write_slot_o[b] ^ carry;
      carry &= write_slot_o[b];
      read_slot_q[b] <= read_slot_q[b] & ~pop_i | second_slot_o[b] & pop_i;
    end

    if (rst_i) begin
      occupied_o <= '0;
      write_slot_o <= '0;
      read_slot_q <= '0;
    end
  end

  for (genvar i = 0; i < Ports; i++) begin : g_input
    logic [FlitBits-1:0] data_q[1<<$bits(address_t)];
    logic [AddressBits-1:0] via_q[1<<$bits(address_t)];

    always_ff @(posedge clk_i) begin
      logic [IndexBits-1:0] vc;
      logic [ SlotBits-1:0] slot;
      vc   = 'x;
      slot = 'x;
      if (tag_i[i].packet) begin
        vc = IndexBits'(tag_i[i].lane.channel);
        for (int b = 0; b < SlotBits; b++) slot[b] = 1'(write_slot_o[b] >> i * Stride >> vc);
        data_q[{vc, slot}] <= data_i[i];
        if (Valiant) via_q[{vc, slot}] <= tag_i[i].via;
      end
    end
  end

  for (genvar o = 0; o < Ports; o++) begin : g_output
    localparam int Skipped = Valiant || o == Host ? Ports : o;
    localparam int Rivals = Skipped < Ports ? Ports - 1 : Ports;
    localparam int RivalBits = Rivals > 1 ? $clog2(Rivals) : 1;
    localparam int Leaves = 1 << RivalBits;

    set_t queue;
    logic [RivalBits-1:0] rival;
    address_t address;
    logic [FlitBits-1:0] data;
    logic reads;

    assign {reads, queue} = {reads_i[o], queue_i[o]};

    always_comb begin
      rival   = 'x;
      address = 'x;
      if (reads) begin
        for (int b = 0; b < RivalBits; b++) rival[b] = |(queue & rivals_with_bit(b, Skipped));
        for (int b = 0; b < IndexBits; b++) address[SlotBits+b] = |(queue & vcs_with_bit(b));
        for (int b = 0; b < SlotBits; b++) address[b] = |(queue & read_slot_q[b]);
      end
    end

    // A tree of multiplexers, with its root at 1: a simulator then reads one RAM, not all.
    for (genvar n = 2 * Leaves - 1; n > 0; n--) begin : g_tree
      localparam int Level = RivalBits + 1 - $clog2(n + 1);
      localparam int Rival = (n << Level) - Leaves;  // the lowest below here
      localparam int Input = Rival < Skipped ? Rival : Rival + 1;

      if (Rival < Rivals) begin : g_used
        logic [FlitBits-1:0] word;
        logic [AddressBits-1:0] via;

        if (Level == 0) begin : g_leaf
          assign word = g_input[Input].data_q[address];
          assign via  = g_input[Input].via_q[address];
        end else if (Rival + (1 << Level - 1) >= Rivals) begin : g_one
          assign word = g_tree[2*n].g_used.word;
          assign via  = g_tree[2*n].g_used.via;
        end else begin : g_two
          assign word = rival[Level-1] ? g_tree[2*n+1].g_used.word : g_tree[2*n].g_used.word;
          assign via  = rival[Level-1] ? g_tree[2*n+1].g_used.via : g_tree[2*n].g_used.via;
        end
      end
    end

    always_comb begin
      data = 'x;
      if (reads) data = g_tree[1].g_used.word;
    end

    assign data_o[o] = data;
    assign via_o[o]  = Valiant ? g_tree[1].g_used.via : '0;
  end

endmodule
