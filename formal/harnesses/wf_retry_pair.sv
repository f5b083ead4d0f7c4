// Two ends of a retrying link, for proofs. The wires may lose any frame, or flip any one bit of it.
// Words flow both ways, and those from end 0 to end 1 are followed.
module wf_retry_pair #(
    parameter int DataBits = 1,
    parameter int Window = 2,
    parameter int Delay = 1,
    localparam int FrameBits = 2 * $clog2(2 * Window) + 4,
    localparam int WireBits = FrameBits + DataBits
) (
    input logic clk_i,
    input logic rst_i,

    input logic [1:0]                       push_i,
    input logic [1:0][        DataBits-1:0] data_i,
    input logic [1:0]                       hold_i,
    input logic [1:0]                       lose_i,
    input logic [1:0][$clog2(WireBits):0] flip_i   // past the last bit, it flips none
);

  logic [1:0] full, delivers, repeats;
  logic [1:0][DataBits-1:0] delivered;
  logic [1:0][WireBits-1:0] sent, received;

  for (genvar e = 0; e < 2; e++) begin : g_end
    logic [Delay:0][WireBits-1:0] stage;

    assign stage[0] = sent[1-e];
    for (genvar s = 0; s < Delay; s++) begin : g_stage
      always_ff @(posedge clk_i) stage[s+1] <= rst_i ? '0 : stage[s];
    end
    assign received[e] = lose_i[e] ? '0 : stage[Delay] ^ (WireBits'(1'b1) << flip_i[e]);

    // A one-bit CRC is parity. The protocol rests only on damage being noticed.
    wf_link_retry #(
        .DataBits(DataBits),
        .Window(Window),
        .Patience(4),
        .CrcBits(1),
        .Polynomial(1'b1)
    ) u_end (
        .clk_i,
        .rst_i,
        .full_o(full[e]),
        .push_i(push_i[e] && !full[e]),
        .data_i(data_i[e]),
        .valid_o(delivers[e]),
        .data_o(delivered[e]),
        .next_o(),
        .hold_i(hold_i[e]),
        .wire_frame_o(sent[e][DataBits+:FrameBits]),
        .wire_data_o(sent[e][DataBits-1:0]),
        .wire_frame_i(received[e][DataBits+:FrameBits]),
        .wire_data_i(received[e][DataBits-1:0]),
        .repeats_o(repeats[e]),
        .dead_o(),
        .busy_o()
    );
  end

  if (1) begin : u_check
    logic pushes, under_way, window_full, leaves;
    logic [DataBits-1:0] word;

    assign pushes = push_i[0] && !full[0];

    wf_follower #(
        .Depth(Window),
        .Bits (DataBits)
    ) u_follower (
        .clk_i,
        .rst_i,
        .in_i(pushes),
        .word_i(data_i[0]),
        .out_i(delivers[1]),
        .some_o(under_way),
        .full_o(window_full),
        .leaves_o(leaves),
        .word_o(word)
    );

    always_ff @(posedge clk_i) begin
      if (!rst_i) begin
        if (pushes) undelivered_word_is_kept : assert (!window_full);
        if (delivers[1]) word_arrives_once : assert (under_way);
        if (leaves) data_keeps_order : assert (delivered[1] == word);
        delivers_while_repeating : cover (leaves && repeats[0] && window_full);
      end
    end
  end

endmodule
