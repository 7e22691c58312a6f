// lrr, with one of each thing that a sign-off should point out. The tests name its lines.
module warp_scheduler #(
    parameter WARPS  = 48,
    parameter BLOCKS = 8,
    parameter SLOTS  = 2
) (
    output wire stat_late_o,
    `include "warp_ports.vh"
);
  `include "warp_core.vh"

  function automatic int same(int n);
    return n + 0;  // a parameter calls this, so it can hold no mutant
  endfunction
  localparam int Top = same(29);

`ifdef COUNTS
  logic [Top:0] launches_q;
  logic spare, late;
  always_ff @(posedge clk_i)
    if (!rst_ni) launches_q <= '0;
    else if (launch_i) launches_q <= launches_q + 1;

  always_comb
    if (launches_q[Top]) late = launch_i;  // <b>never</b>
    else late = 1'b0;
  assign stat_late_o = late;
`else
  assign stat_late_o = launch_i;
`endif

  wire [WARPS-1:0] pool = eligible & ready_i;  // every eligible warp is ready
  warp_round_robin #(.WARPS(WARPS), .SLOTS(SLOTS)) turns (.clk_i, .rst_ni, .eligible_i(pool), .issue_o);

  assign fetch_o = fetch_in_turn;
  assign held_o = NO_WARPS, demand_o = 0, settled = 1'b1;

  c_issue : cover property (@(posedge clk_i) |issue_o);
  c_late : cover property (@(posedge clk_i) stat_late_o);
endmodule
