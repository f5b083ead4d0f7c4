// The sender's side of a link that carries packets: each VC runs head, body, tail, and no flit goes
// without a credit.
/* verilator lint_off UNUSEDSIGNAL */
/* verilator lint_off PINCONNECTEMPTY */
module wf_packet_check
  import wf_pkg::*;
#(
    parameter int Vcs   = 4,
    parameter int Depth = 4
) (
    input logic clk_i,
    input logic rst_i,

    input  flit_tag_t           tag_i,
    input  logic      [Vcs-1:0] credit_i,
    output logic      [Vcs-1:0] sent_o,
    output logic      [Vcs-1:0] owed_o     // the receiver holds a flit, and so owes a credit
);

  logic [Vcs-1:0] full, open_q;

  assign sent_o = tag_i.packet ? Vcs'(1'b1) << tag_i.lane.channel : '0;

  wf_tally #(
      .Lanes(Vcs),
      .Depth(Depth)
  ) u_tally (
      .in_i(sent_o),
      .out_i(credit_i),
      .count_o(),
      .some_o(owed_o),
      .full_o(full),
      .*
  );

  always_ff @(posedge clk_i) begin
    open_q <= rst_i ? '0 : tag_i.last ? open_q & ~sent_o : open_q | sent_o;
    if (!rst_i) begin
      head_is_a_packet_flit : assert (tag_i.packet || !tag_i.first);
      if (tag_i.packet) begin
        one_kind_of_flit : assert (!tag_i.collective);
        vc_exists : assert (sent_o != '0);
        flit_has_credit : assert ((sent_o & full) == '0);
        if (tag_i.first) head_takes_free_vc : assert ((sent_o & open_q) == '0);
        if (!tag_i.first) body_comes_after_head : assert ((sent_o & ~open_q) == '0);
        tail_is_sent : cover (tag_i.last && !tag_i.first);
      end
    end
  end

endmodule
/* verilator lint_on UNUSEDSIGNAL */
/* verilator lint_on PINCONNECTEMPTY */
