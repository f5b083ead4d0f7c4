// An example top: four nodes in a 2x2 mesh, each with a small hardware host, add up one number
// each. It needs no software. `done_o` rises when every host has the sum, which is 1 + 2 + 3 + 4.
//
//   2 --- 3      The sum goes up this tree to node 0 by fold rules, and down again by fan rules.
//   |            Every rule is channel 0 of its engine.
//   0 --- 1
module wf_example
  import wf_pkg::*;
#(
    localparam int Nodes = 4
) (
    input logic clk_i,
    input logic rst_i,

    output logic                   done_o,
    output logic [Nodes-1:0][63:0] sum_o
);

  // Port 2d leads up dimension d, and port 2d + 1 down.
  localparam int East = 0, West = 1, North = 2, South = 3;
  localparam int Parent[Nodes] = '{PortSelf, West, South, West};
  localparam int Child0[Nodes] = '{East, PortNone, East, PortNone};
  localparam int Child1[Nodes] = '{North, PortNone, PortNone, PortNone};

  logic awvalid_i[Nodes], awready_o[Nodes], wvalid_i[Nodes];
  logic [7:0] awaddr_i[Nodes];
  logic [31:0] wdata_i[Nodes];
  logic operand_tvalid_i[Nodes], operand_tready_o[Nodes], operand_tlast_i[Nodes];
  logic result_tvalid_o[Nodes], result_tlast_o[Nodes];
  logic [63:0] operand_tdata_i[Nodes], result_tdata_o[Nodes];
  logic [Nodes-1:0] done;

  // What these hosts do not use is tied off.
  logic low[Nodes], high[Nodes];
  logic [7:0] no_address[Nodes];
  logic [63:0] no_data[Nodes];
  logic [ChannelBits-1:0] channel[Nodes];
  transfer_t no_transfer[Nodes];

  for (genvar n = 0; n < Nodes; n++) begin : g_host
    assign low[n] = 1'b0;
    assign high[n] = 1'b1;
    assign no_address[n] = '0;
    assign no_data[n] = '0;
    assign channel[n] = '0;
    assign no_transfer[n] = '0;
    assign wvalid_i[n] = awvalid_i[n];

    wf_example_host #(
        .Parent(Parent[n]),
        .Child0(Child0[n]),
        .Child1(Child1[n])
    ) u_host (
        .clk_i,
        .rst_i,
        .number_i(64'(n + 1)),
        .write_valid_o(awvalid_i[n]),
        .write_ready_i(awready_o[n]),
        .write_address_o(awaddr_i[n]),
        .write_data_o(wdata_i[n]),
        .operand_valid_o(operand_tvalid_i[n]),
        .operand_ready_i(operand_tready_o[n]),
        .operand_o(operand_tdata_i[n]),
        .operand_last_o(operand_tlast_i[n]),
        .result_valid_i(result_tvalid_o[n]),
        .result_i(result_tdata_o[n]),
        .result_last_i(result_tlast_o[n]),
        .done_o(done[n]),
        .sum_o(sum_o[n])
    );
  end

  assign done_o = done == '1;

  /* verilator lint_off PINCONNECTEMPTY */
  wf_network #(
      .Radix0(2),
      .Radix1(2),
      .Vcs(1),
      .Channels(1),
      .ChannelDepth(4),
      .FloatingPoint(0),
      .Multipliers(0)
  ) u_network (
      .wready_o(),
      .bvalid_o(),
      .bready_i(high),
      .bresp_o(),
      .arvalid_i(low),
      .arready_o(),
      .araddr_i(no_address),
      .rvalid_o(),
      .rready_i(high),
      .rdata_o(),
      .rresp_o(),
      .command_tvalid_i(low),
      .command_tready_o(),
      .command_tdata_i(no_transfer),
      .send_tvalid_i(low),
      .send_tready_o(),
      .send_tdata_i(no_data),
      .receive_tvalid_o(),
      .receive_tready_i(high),
      .receive_tdata_o(),
      .receive_tuser_o(),
      .operand_room_o(),
      .operand_tdest_i(channel),
      .result_tready_i(high),
      .result_tid_o(),
      .*
  );
  /* verilator lint_on PINCONNECTEMPTY */

endmodule
