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

  // Takes and gives arrive late, so all that can be is worked out from the old count.
  always_ff @(posedge clk_i) begin
    logic [Count-1:0] take, give, up, down;
    logic [Count-1:0] plane, ones_below, zeros_below, several, nearly_all, batch;
    take = take_i;
    give = give_i;
    up = give & ~take;
    down = take & ~give;
    ones_below = '1;
    zeros_below = '1;
    several = '0;
    nearly_all = '1;
    batch = '1;
    for (int b = 0; b < Bits; b++) begin
      plane = plane_q[b] ^ (up & ones_below | down & zeros_below);
      ones_below &= plane_q[b];
      zeros_below &= ~plane_q[b];
      if (b > 0) several |= plane_q[b];
      if (1'((Depth - 1) >> b)) nearly_all &= plane_q[b];
      batch = batch_i[b] ? batch & plane : batch | plane;
      plane_q[b] <= plane;
    end
    any_o   <= up | several | plane_q[0] & ~down;
    batch_o <= batch;
    all_o   <= up & nearly_all | all_o & ~down;
    if (rst_i) begin
      for (int b = 0; b < Bits; b++) plane_q[b] <= {Count{Depth[b]}};
      any_o   <= '1;
      batch_o <= '1;
      all_o   <= '1;
    end
  end

endmodule
