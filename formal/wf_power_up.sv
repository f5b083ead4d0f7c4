// For proofs only: the first cycle is a reset. Registers start with any value, and later resets may
// come at any time.
module wf_power_up (
    input logic clk_i,
    input logic rst_i
);

  logic running_q = 1'b0;

  always_ff @(posedge clk_i) begin
    running_q <= 1'b1;
    assume (running_q || rst_i);
  end

endmodule

bind `WF_PROOF_TOP wf_power_up u_power_up (.*);
