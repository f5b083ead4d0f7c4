// AXI4-Lite.
module wf_registers_check (
    input logic        clk_i,
    input logic        rst_i,
    input logic        awvalid_i,
    input logic        awready_o,
    input logic [ 7:0] awaddr_i,
    input logic        wvalid_i,
    input logic        wready_o,
    input logic [31:0] wdata_i,
    input logic        bvalid_o,
    input logic        bready_i,
    input logic        arvalid_i,
    input logic        arready_o,
    input logic [ 7:0] araddr_i,
    input logic        rvalid_o,
    input logic        rready_i,
    input logic [31:0] rdata_o
);

  logic [2:0] asks, answered, unanswered;  // {write address, write data, read address}

  wf_stream_check #(8) given_aw (clk_i, rst_i, awvalid_i, awready_o, awaddr_i);
  wf_stream_check #(32) given_w (clk_i, rst_i, wvalid_i, wready_o, wdata_i);
  wf_stream_check #(8) given_ar (clk_i, rst_i, arvalid_i, arready_o, araddr_i);
  wf_stream_check #(1) b (clk_i, rst_i, bvalid_o, bready_i, 1'b0);
  wf_stream_check #(32) r (clk_i, rst_i, rvalid_o, rready_i, rdata_o);

  assign asks = {awvalid_i && awready_o, wvalid_i && wready_o, arvalid_i && arready_o};
  assign answered = {{2{bvalid_o && bready_i}}, rvalid_o && rready_i};

  always_ff @(posedge clk_i) begin
    unanswered <= rst_i ? '0 : unanswered & ~answered | asks;
    if (!rst_i) begin
      one_access_at_a_time : assert ((asks & unanswered) == '0);
      each_access_has_one_answer : assert ({bvalid_o, bvalid_o, rvalid_o} == unanswered);
    end
  end

endmodule

bind wf_registers wf_registers_check u_check (.*);
