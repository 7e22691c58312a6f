// gty: the last warp while it can issue, then the youngest. Fetch follows the same order.
module warp_gty #(
    parameter WARPS = 48,
    parameter BLOCKS = 8,
    parameter SLOTS = 2
) (
    `include "warp_ports.vh"
);
  `include "warp_core.vh"

  wire [WARPS*WARPS-1:0] by_age;
  wire [WARPS*WARPS-1:0] by_youth = ~by_age;  // an arbiter reads only the bits that order a pair
  wire [WARPS-1:0] favourites, one_favourite;

  age_matrix #(.N(WARPS), .GROUPS(SLOTS)) age (
      .clk_i  (clk_i),
      .move_i (launched),
      .order_o(by_age)
  );

  warp_greedy #(.WARPS(WARPS), .SLOTS(SLOTS)) issue_pick (
      .order_i  (by_youth),
      .last_i   (last),
      .request_i(eligible),
      .grant_o  (issue_o)
  );

  warp_greedy #(.WARPS(WARPS), .SLOTS(SLOTS)) fetch_pick (
      .order_i  (by_youth),
      .last_i   (last),
      .request_i(fetchable_i),
      .grant_o  (favourites)
  );

  warp_turns #(.WARPS(WARPS), .SLOTS(SLOTS)) fetch_turns (
      .clk_i       (clk_i),
      .rst_ni      (rst_ni),
      .request_i   (fetchable_i),
      .favourites_i(favourites),
      .pass_i      (|fetchable_i),
      .grant_o     (one_favourite)
  );

  assign fetch_o  = slot_fetch_i ? favourites : one_favourite;
  assign held_o   = NO_WARPS;
  assign demand_o = 8'd0;
  assign settled  = 1'b1;
endmodule
