// Picks one of the VCs that a packet may take: an empty one if there is one, since a packet queued
// behind another shares its delays.
module wf_vc_select
  import wf_pkg::*;
#(
    parameter int Vcs = 4
) (
    input  logic [   Vcs-1:0] usable_i,
    input  logic [   Vcs-1:0] empty_i,
    output logic [VcBits-1:0] vc_o
);

  function automatic logic [VcBits-1:0] first_of(logic [Vcs-1:0] pool);
    logic [MaxVcs-1:0] lowest = MaxVcs'(Vcs'(pool & ~(pool - 1'b1)));
    return {|(lowest & 8'hf0), |(lowest & 8'hcc), |(lowest & 8'haa)};
  endfunction

  always_comb begin
    vc_o = 'x;
    if (usable_i != '0) vc_o = first_of((usable_i & empty_i) != '0 ? usable_i & empty_i : usable_i);
  end

endmodule
