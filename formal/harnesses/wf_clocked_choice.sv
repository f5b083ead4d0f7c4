// wf_adaptive_choice for one queue, with the clock that a proof needs.
module wf_clocked_choice #(
    parameter int Links = 4,
    parameter int Vcs   = 4
) (
    input logic clk_i,
    input logic rst_i,

    input logic                      heads_i,
    input logic [Links-1:0]          ports_i,
    input logic [Links-1:0][Vcs-1:0] open_i,
    input logic [Links-1:0][Vcs-1:0] crossing_i
);

  logic [Links-1:0] chosen;
  logic adapting;

  wf_adaptive_choice #(
      .Links (Links),
      .Vcs   (Vcs),
      .Queues(1)
  ) u_choice (
      .chosen_o  (chosen),
      .adapting_o(adapting),
      .*
  );

  if (1) begin : u_check
    logic [Links-1:0] best;

    always_comb begin
      int most, halves;  // a link that nobody crosses counts as half a VC more
      most = 1;
      best = '0;
      for (int l = 0; l < Links; l++) begin
        halves = 2 * $countones(open_i[l]) + int'(crossing_i[l] == '0);
        if (heads_i && ports_i[l] && halves > most) begin
          most = halves;
          best = Links'(1'b1) << l;
        end
      end
    end

    always_ff @(posedge clk_i) begin
      if (!rst_i) begin
        emptiest_link_is_chosen : assert (chosen == best);
        escape_is_the_last_resort : assert (adapting == (best != '0));
        last_link_beats_all : cover (chosen[Links-1] && ports_i == '1);
      end
    end
  end

endmodule
