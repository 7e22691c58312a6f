// Round robin is fair: while one entry keeps asking, no other of its group is granted twice.
module fair_turns #(
    parameter N = 1,
    parameter GROUPS = 1
) (
    input logic clk_i, rst_ni,
    input logic [N-1:0] request_i, grant_i,
    input logic [N-1:0] after_i  // the entries above the previous grant
);
  logic [N-1:0] patient, rival;
  two_of_a_group #(N, GROUPS) chosen (.clk_i, .rst_ni, .a_o(patient), .b_o(rival), .group_o());

  wire is_passed_over = |(request_i & ~grant_i & patient);
  logic rival_was_served_q;
  always_ff @(posedge clk_i) rival_was_served_q <= rst_ni && is_passed_over && (rival_was_served_q || |(grant_i & rival));

  wire patient_is_after = |(after_i & patient), rival_is_after = |(after_i & rival);

  always_comb
    if (rival_was_served_q)
      the_patient_is_next : assert (patient_is_after != rival_is_after ? patient_is_after : chosen.a_q < chosen.b_q);

`ifdef BUILT_IN
  if (N > GROUPS) begin : claims
    always_comb begin
      turns_are_fair : assert (!(is_passed_over && rival_was_served_q && |(grant_i & rival)));
      a_turn_comes_round : cover (rival_was_served_q && |(request_i & rival) && |(grant_i & patient));
    end
  end
`endif
endmodule
