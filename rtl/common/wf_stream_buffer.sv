// Two registers in front of an AXI4-Stream output. The spare one keeps TREADY out of the producer's
// timing at full rate.
module wf_stream_buffer #(
    parameter int DataBits = 64,
    parameter int UserBits = 1
) (
    input logic clk_i,
    input logic rst_i,

    output logic                full_o,
    input  logic                push_i,  // never while full_o
    input  logic [DataBits-1:0] data_i,
    input  logic [UserBits-1:0] user_i,

    output logic                valid_o,
    input  logic                ready_i,
    output logic [DataBits-1:0] data_o,
    output logic [UserBits-1:0] user_o
);

  logic [DataBits-1:0] spare_data_q;
  logic [UserBits-1:0] spare_user_q;

  always_ff @(posedge clk_i) begin
    if (valid_o && !ready_i) begin
      if (push_i) begin
        full_o <= 1'b1;
        spare_data_q <= data_i;
        spare_user_q <= user_i;
      end
    end else if (full_o) begin
      full_o <= 1'b0;
      data_o <= spare_data_q;
      user_o <= spare_user_q;
    end else begin
      valid_o <= push_i;
      if (push_i) begin
        data_o <= data_i;
        user_o <= user_i;
      end
    end
    if (rst_i) begin
      valid_o <= 1'b0;
      full_o  <= 1'b0;
    end
  end

endmodule
