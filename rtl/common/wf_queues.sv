// Several FIFOs in one RAM, with one push and one pop a cycle. There is no full flag: whoever
// pushes counts credits.
module wf_queues #(
    parameter int Count = 4,
    parameter int Depth = 4,  // the RAM is rounded up to a power of two
    parameter int DataBits = 64,
    parameter int MarkBits = 1,  // apart from the data, since words over 64 bits simulate slowly
    localparam int IndexBits = Count > 1 ? $clog2(Count) : 1
) (
    input logic clk_i,
    input logic rst_i,

    input logic                 push_i,
    input logic [IndexBits-1:0] push_queue_i,
    input logic [ DataBits-1:0] data_i,
    input logic [ MarkBits-1:0] mark_i,

    output logic [    Count-1:0] occupied_o,
    input  logic [IndexBits-1:0] read_queue_i,
    output logic [ DataBits-1:0] data_o,
    output logic [ MarkBits-1:0] mark_o,
    input  logic                 pop_i
);

  localparam int SlotBits = Depth > 1 ? $clog2(Depth) : 1;
  localparam int Words = 1 << (IndexBits + SlotBits);

  logic [DataBits-1:0] data_q[Words];
  logic [MarkBits-1:0] mark_q[Words];
  logic [Count-1:0][SlotBits-1:0] write_q, read_q;

  always_comb begin
    data_o = 'x;
    mark_o = 'x;
    if (occupied_o != '0) begin
      data_o = data_q[{read_queue_i, read_q[read_queue_i]}];
      mark_o = mark_q[{read_queue_i, read_q[read_queue_i]}];
    end
  end

  always_ff @(posedge clk_i) begin
    if (pop_i) begin
      read_q[read_queue_i] <= read_q[read_queue_i] + 1'b1;
      occupied_o[read_queue_i] <= read_q[read_queue_i] + 1'b1 != write_q[read_queue_i];
    end
    if (push_i) begin
      data_q[{push_queue_i, write_q[push_queue_i]}] <= data_i;
      mark_q[{push_queue_i, write_q[push_queue_i]}] <= mark_i;
      write_q[push_queue_i] <= write_q[push_queue_i] + 1'b1;
      occupied_o[push_queue_i] <= 1'b1;
    end
    if (rst_i) begin
      write_q <= '0;
      read_q <= '0;
      occupied_o <= '0;
    end
  end

endmodule
