// Picks one of the VCs that a packet may take: an empty one if there is one, since a packet queued
// behind another shares its delays.
module wf_vc_select
  import wf_pkg::*;
#(
    parameter int Vcs = 4
) (
    input  logic [   Vcs-1:0] usable_i,
    input  logic [   Vcs-1:0] empty_i,
    output logic [VcBits-1:0] vc_o       // means nothing if none is usable
);

  always_comb begin
    logic [Vcs-1:0] pool, later;
    logic [MaxVcs-1:0] lowest;
    pool = 'x;
    later = 'x;
    lowest = 'x;
    vc_o = 'x;
    if (usable_i != '0) begin
      pool  = usable_i & (empty_i | {Vcs{(usable_i & empty_i) == '0}});
      // Shifts, not `pool & -pool`: synthesis cannot see through a carry chain.
      later = pool << 1;
      for (int s = 0; s < $clog2(Vcs - 1); s++) later |= later << (1 << s);
      lowest = MaxVcs'(Vcs'(pool & ~later));
      vc_o   = {|(lowest & 8'hf0), |(lowest & 8'hcc), |(lowest & 8'haa)};
    end
  end

endmodule
