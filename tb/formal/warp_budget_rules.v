// Load admission keeps its budget: the demand of a charged load, with that of earlier ones that may
// still be on their way, fits the MSHRs that were free a cycle ago, unless nothing was outstanding.
module warp_budget_rules #(
    parameter WARPS = 16
) (
    input wire             clk_i,
    input wire             running_i,
    input wire [WARPS-1:0] loads_i,     // those that issue
    input wire [      7:0] demand_i,
    input wire [WARPS-1:0] reported_i,
    input wire [      7:0] mshr_free_i,
    input wire             mshr_idle_i
);
  `include "warp_count.vh"

  // So that a demand belongs to one load. With one load/store unit, "rules" proves it.
  always @* assume (at_most_one(loads_i));

  reg [WARPS-1:0] in_flight_q;
  reg [7:0] demanded_q, free_q;
  reg was_idle_q;
  wire [7:0] demanded = |in_flight_q ? demanded_q : 8'd0;

  always @(posedge clk_i) begin
    in_flight_q <= running_i ? in_flight_q & ~reported_i | (|demand_i ? loads_i : 0) : 0;
    demanded_q  <= running_i ? demanded + demand_i : 8'd0;
    free_q      <= mshr_free_i;
    was_idle_q  <= mshr_idle_i && !in_flight_q;
  end

  // For the induction: the design's books agree with these.
  (* probe = "dut.throttle.admission.owing_q" *) wire [WARPS-1:0] owing;
  (* probe = "dut.throttle.admission.reserved_q" *) wire [7:0] reserved;
  always @* if (running_i) books_agree : assert (owing == in_flight_q && reserved == demanded_q);

  wire fits = {1'b0, demanded} + demand_i <= free_q;

  always @*
    if (running_i && |demand_i) begin
      only_a_load_is_charged : assert (|loads_i);
      within_budget : assert (fits || was_idle_q);
      two_in_flight : cover (|in_flight_q);
      admitted_beyond_capacity : cover (!fits);
    end
endmodule
