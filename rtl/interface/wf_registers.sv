// The AXI4-Lite registers, and the one write port of the rule tables, which the host shares with
// configuration packets. Accesses are whole words, and the answer is always OKAY.
module wf_registers
  import wf_pkg::*;
#(
    parameter capabilities_t Capabilities = '0
) (
    input logic clk_i,
    input logic rst_i,

    input logic [NodeBits-1:0] node_i,

    input  logic        awvalid_i,
    output logic        awready_o,
    input  logic [ 7:0] awaddr_i,
    input  logic        wvalid_i,
    output logic        wready_o,
    input  logic [31:0] wdata_i,
    output logic        bvalid_o,
    input  logic        bready_i,
    input  logic        arvalid_i,
    output logic        arready_o,
    input  logic [ 7:0] araddr_i,
    output logic        rvalid_o,
    input  logic        rready_i,
    output logic [31:0] rdata_o,

    input  logic        remote_valid_i,
    output logic        remote_ready_o,
    input  rule_write_t remote_i,

    output logic        rule_valid_o,
    output rule_write_t rule_o,

    output logic [BufferCountBits-1:0] buffers_o,
    input  logic [               31:0] dropped_i
);

  logic writing_q;
  logic [31:0] rule_low_q;

  assign awready_o = writing_q;
  assign wready_o = writing_q;
  assign arready_o = !rvalid_o;
  assign remote_ready_o = !writing_q;

  always_ff @(posedge clk_i) begin
    writing_q <= awvalid_i && wvalid_i && !writing_q && !bvalid_o;
    bvalid_o <= writing_q || (bvalid_o && !bready_i);
    rule_valid_o <= writing_q ? awaddr_i == REG_RULE_HIGH : remote_valid_i;
    if (writing_q) begin
      if (awaddr_i == REG_RULE_LOW) rule_low_q <= wdata_i;
      if (awaddr_i == REG_BUFFERS) buffers_o <= BufferCountBits'(wdata_i);
      rule_o <= $bits(rule_write_t)'({wdata_i, rule_low_q});
    end else if (remote_valid_i) begin
      rule_o <= remote_i;
    end

    rvalid_o <= rvalid_o ? !rready_i : arvalid_i;
    if (arvalid_i && arready_o) begin
      case (araddr_i)
        REG_NODE: rdata_o <= 32'(node_i);
        REG_CAPABILITIES: rdata_o <= 32'(Capabilities);
        REG_DROPPED: rdata_o <= dropped_i;
        default: rdata_o <= '0;
      endcase
    end

    if (rst_i) begin
      writing_q <= 1'b0;
      bvalid_o <= 1'b0;
      rvalid_o <= 1'b0;
      rule_valid_o <= 1'b0;
      buffers_o <= '0;
    end
  end

endmodule
