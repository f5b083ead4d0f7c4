/* verilator lint_off UNUSEDSIGNAL */
module wf_link_guard_check
  import wf_pkg::*;
(
    input logic      clk_i,
    input logic      rst_i,
    input logic      full_o,
    input flit_tag_t tag_i
);

  always_ff @(posedge clk_i) begin
    if (!rst_i && full_o) given_flit_has_room : assert (!tag_i.packet && !tag_i.collective);
  end

endmodule
/* verilator lint_on UNUSEDSIGNAL */

bind wf_link_guard wf_link_guard_check u_check (.*);
