module wf_queues_check #(
    parameter int Count = 4,
    parameter int Depth = 4,
    parameter int DataBits = 64,
    parameter int MarkBits = 1,
    localparam int IndexBits = Count > 1 ? $clog2(Count) : 1
) (
    input logic                 clk_i,
    input logic                 rst_i,
    input logic                 push_i,
    input logic [IndexBits-1:0] push_queue_i,
    input logic [ DataBits-1:0] data_i,
    input logic [ MarkBits-1:0] mark_i,
    input logic [    Count-1:0] occupied_o,
    input logic [IndexBits-1:0] read_queue_i,
    input logic [ DataBits-1:0] data_o,
    input logic [ MarkBits-1:0] mark_o,
    input logic                 pop_i
);

  logic [Count-1:0] pushed, popped, some, full;

  assign pushed = push_i ? Count'(1'b1) << push_queue_i : '0;
  assign popped = pop_i ? Count'(1'b1) << read_queue_i : '0;

  wf_order_check #(Count, Depth, MarkBits + DataBits) order (
      clk_i, rst_i, pushed, {mark_i, data_i}, popped, {Count{mark_o, data_o}}, some, full
  );

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      if (push_i) given_push_has_room : assert ((pushed & ~full) != '0);
      if (pop_i) given_pop_has_word : assert ((popped & some) != '0);
      occupied_is_exact : assert (occupied_o == some);
    end
  end

endmodule

bind wf_queues wf_queues_check #(
    .Count(Count),
    .Depth(Depth),
    .DataBits(DataBits),
    .MarkBits(MarkBits)
) u_check (.*);
