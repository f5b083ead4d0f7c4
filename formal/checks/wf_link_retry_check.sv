// One end alone. harnesses/wf_retry_pair.sv has what two ends promise together.
module wf_link_retry_check (
    input logic clk_i,
    input logic rst_i,
    input logic full_o,
    input logic push_i,
    input logic repeats_o,
    input logic dead_o
);

  logic dead_q;

  always_ff @(posedge clk_i) begin
    dead_q <= dead_o && !rst_i;
    if (!rst_i) begin
      given_push_has_room : assert (!(push_i && full_o));
      if (dead_q) dead_link_stays_dead : assert (dead_o && !repeats_o);
    end
  end

endmodule

bind wf_link_retry wf_link_retry_check u_check (.*);
