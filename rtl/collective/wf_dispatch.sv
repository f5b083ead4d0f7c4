// Gives the two engines' flits their ways out. Each way is served as soon as it is open, and an
// engine is done when all of its ways are. Engines that want the same way take turns.
module wf_dispatch
  import wf_pkg::*;
#(
    parameter int Links = 4,
    // After the links come the way from the fold engine to the fan engine, and the host.
    localparam int Exits = Links + 2
) (
    input logic clk_i,
    input logic rst_i,

    input  logic   fold_valid_i,
    input  offer_t fold_i,
    output logic   fold_done_o,
    input  logic   fan_valid_i,
    input  offer_t fan_i,
    output logic   fan_done_o,

    input  logic      [Exits-1:0] open_i,
    output logic      [Exits-1:0] fold_exits_o,
    output logic      [Exits-1:0] fan_exits_o,
    output flit_tag_t [Exits-1:0] tag_o
);

  typedef logic [Exits-1:0] exits_t;

  localparam int Host = Links + 1;

  exits_t fold_served_q, fan_served_q, fold_wants, fan_wants, contested;
  logic fan_first_q;

  function automatic exits_t exit_of(logic wanted, logic [PortBits-1:0] port);
    return exits_t'(wanted) << (port == PortBits'(PortSelf) ? PortBits'(Links) : port);
  endfunction

  /* verilator lint_off UNUSEDSIGNAL */
  function automatic exits_t exits_of(offer_t offer);
    return exit_of(offer.wanted[0], offer.target0.port) |
        exit_of(offer.wanted[1], offer.target1.port) | (exits_t'(offer.wanted[2]) << Host);
  endfunction

  function automatic flit_tag_t tag_of(offer_t offer, engine_e engine, int exit);
    logic second;
    second = engine == ENGINE_FAN && offer.target1.port == PortBits'(exit);
    tag_of = '0;
    tag_of.collective = 1'b1;
    tag_of.sender = {second, engine, offer.channel};
    tag_of.lane = second ? offer.target1.rule : offer.target0.rule;
    tag_of.last = exit == Host ? offer.last[2] : second ? offer.last[1] : offer.last[0];
  endfunction
  /* verilator lint_on UNUSEDSIGNAL */

  always_comb begin
    fold_wants = '0;
    fan_wants  = '0;
    if (fold_valid_i) fold_wants = exits_of(fold_i) & ~fold_served_q;
    if (fan_valid_i) fan_wants = exits_of(fan_i) & ~fan_served_q;
  end

  assign contested = fold_wants & fan_wants & open_i;
  assign fold_exits_o = fold_wants & open_i & ~(fan_first_q ? contested : '0);
  assign fan_exits_o = fan_wants & open_i & ~fold_exits_o;
  assign fold_done_o = fold_valid_i && fold_exits_o == fold_wants;
  assign fan_done_o = fan_valid_i && fan_exits_o == fan_wants;

  always_comb begin
    for (int e = 0; e < Exits; e++) begin
      tag_o[e] = '0;
      if (fold_exits_o[e]) tag_o[e] = tag_of(fold_i, ENGINE_FOLD, e);
      else if (fan_exits_o[e]) tag_o[e] = tag_of(fan_i, ENGINE_FAN, e);
    end
  end

  always_ff @(posedge clk_i) begin
    fold_served_q <= fold_done_o ? '0 : fold_served_q | fold_exits_o;
    fan_served_q  <= fan_done_o ? '0 : fan_served_q | fan_exits_o;
    if (contested != '0) fan_first_q <= !fan_first_q;
    if (rst_i) begin
      fold_served_q <= '0;
      fan_served_q  <= '0;
      fan_first_q   <= 1'b0;
    end
  end

endmodule
