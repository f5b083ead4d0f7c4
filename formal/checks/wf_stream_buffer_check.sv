module wf_stream_buffer_check #(
    parameter int DataBits = 64,
    parameter int UserBits = 1
) (
    input logic                clk_i,
    input logic                rst_i,
    input logic                full_o,
    input logic                push_i,
    input logic [DataBits-1:0] data_i,
    input logic [UserBits-1:0] user_i,
    input logic                valid_o,
    input logic                ready_i,
    input logic [DataBits-1:0] data_o,
    input logic [UserBits-1:0] user_o
);

  localparam int Bits = UserBits + DataBits;

  logic some, full;

  wf_stream_check #(Bits) stream (clk_i, rst_i, valid_o, ready_i, {user_o, data_o});
  wf_order_check #(1, 2, Bits) order (
      clk_i, rst_i, push_i, {user_i, data_i}, valid_o && ready_i, {user_o, data_o}, some, full
  );

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      given_push_has_room : assert (!(push_i && full_o));
      flags_are_exact : assert (valid_o == some && full_o == full);
    end
  end

endmodule

bind wf_stream_buffer wf_stream_buffer_check #(
    .DataBits(DataBits),
    .UserBits(UserBits)
) u_check (.*);
