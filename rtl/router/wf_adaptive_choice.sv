// Sends each waiting head to the output with the most empty adaptive VCs among those on its
// shortest paths, since that is the least loaded. Of equals, one that no packet is crossing wins,
// and then the lowest.
module wf_adaptive_choice #(
    parameter int Links = 4,
    parameter int Vcs = 4,
    parameter int Queues = 32
) (
    input  logic [Queues-1:0]             heads_i,
    input  logic [ Links-1:0][Queues-1:0] ports_i,     // the heads that may take each link
    input  logic [ Links-1:0][   Vcs-1:0] open_i,
    input  logic [ Links-1:0][   Vcs-1:0] crossing_i,  // has room, but is not free to start on
    output logic [ Links-1:0][Queues-1:0] chosen_o,
    output logic [Queues-1:0]             adapting_o   // the rest ask for their escape
);

  always_comb begin
    logic [Links-1:0][$clog2(Vcs+1):0] score;
    logic better;
    score = 'x;
    better = 'x;
    chosen_o = '0;
    adapting_o = '0;
    if (heads_i != '0) begin
      for (int l = 0; l < Links; l++) begin
        score[l] = {$clog2(Vcs + 1)'($countones(open_i[l])), crossing_i[l] == '0};
      end
      for (int l = 0; l < Links; l++) begin
        chosen_o[l] = heads_i & ports_i[l] & {Queues{open_i[l] != '0}};
        adapting_o |= chosen_o[l];
        for (int rival = 0; rival < Links; rival++) begin
          better = rival < l ? score[rival] >= score[l] : score[rival] > score[l];
          chosen_o[l] &= ~(ports_i[rival] & {Queues{better}});
        end
      end
    end
  end

endmodule
