// Counts the free slots of several far queues. The counters are stored by bit plane: the same
// gates as separate counters, but a simulator steps them all with a few word operations.
module wf_credits #(
    parameter int Count = 4,
    parameter int Depth = 4,
    localparam int Bits = $clog2(Depth + 1)
) (
    input logic clk_i,
    input logic rst_i,

    input logic [Count-1:0] take_i,
    input logic [Count-1:0] give_i,

    input  logic [ Bits-1:0] batch_i,  // 1 to Depth, and constant
    output logic [Count-1:0] any_o,    // has a free slot
    output logic [Count-1:0] batch_o,  // has batch_i free slots
    output logic [Count-1:0] all_o     // is empty
);

  logic [Bits-1:0][Count-1:0] plane_q;

  task automatic count();
    logic [Count-1:0] carry = take_i ^ give_i;
    logic [Count-1:0] plane, any = '0, batch = '1, all = '1;
    for (int b = 0; b < Bits; b++) begin
      plane = plane_q[b] ^ carry;
      carry &= plane_q[b] ^ take_i;
      any |= plane;
      batch = batch_i[b] ? batch & plane : batch | plane;
      if (Depth[b]) all &= plane;
      plane_q[b] <= plane;
    end
    any_o   <= any;
    batch_o <= batch;
    all_o   <= all;
  endtask

  always_ff @(posedge clk_i) begin
    count();
    if (rst_i) begin
      for (int b = 0; b < Bits; b++) plane_q[b] <= {Count{Depth[b]}};
      any_o   <= '1;
      batch_o <= '1;
      all_o   <= '1;
    end
  end

endmodule
