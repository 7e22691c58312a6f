// ccws, cache-conscious warp scheduling: gto, but warps that miss on lines they had brought in gain
// weight, and push the youngest warps out of issuing loads.
module warp_ccws #(
    parameter WARPS = 48,
    parameter BLOCKS = 8,
    parameter SLOTS = 2,
    parameter CCWS_VICTIMS = 16,
    parameter CCWS_K = 8,
    parameter CCWS_DECAY = 2,
    parameter CCWS_PATIENCE = 16384
) (
    `include "warp_ports.vh"
);
  `include "warp_core.vh"

  localparam TAG_BITS = 12;

  wire [WARPS*WARPS-1:0] by_age;
  wire [6*WARPS-1:0] ranks;
  wire [6:0] live_count;
  wire [WARPS-1:0] loser, denied;
  wire lost, victims_settled, jammed;

  // Whether a cycle issues is known too late to reach every score in it.
  reg issued_q;
  always @(posedge clk_i) issued_q <= rst_ni && |eligible;

  age_matrix #(.N(WARPS), .GROUPS(SLOTS)) age (
      .clk_i  (clk_i),
      .move_i (launched),
      .order_o(by_age)
  );

  warp_greedy #(.WARPS(WARPS), .SLOTS(SLOTS)) greedy (
      .order_i  (by_age),
      .last_i   (last),
      .request_i(eligible),
      .grant_o  (issue_o)
  );

  warp_ranks #(.WARPS(WARPS)) ranking (
      .clk_i      (clk_i),
      .rst_ni     (rst_ni),
      .launch_i   (launch_i),
      .launched_i (launched),
      .exit_i     (exit_i),
      .exit_warp_i(event_warp_i),
      .ranks_o    (ranks),
      .count_o    (live_count)
  );

  warp_victim_tags #(.WARPS(WARPS), .VICTIMS(CCWS_VICTIMS), .TAG_BITS(TAG_BITS)) victims (
      .clk_i       (clk_i),
      .rst_ni      (rst_ni),
      .launched_i  (launched),
      .live_i      (live),
      .evict_i     (evict_i),
      .evict_warp_i(evict_warp_i),
      .evict_tag_i (evict_tag_i[TAG_BITS-1:0]),
      .miss_i      (miss_i),
      .miss_warp_i (miss_warp_i),
      .miss_tag_i  (miss_tag_i[TAG_BITS-1:0]),
      .lost_o      (lost),
      .loser_o     (loser),
      .settled_o   (victims_settled)
  );

  warp_locality_scores #(.WARPS(WARPS), .K(CCWS_K), .DECAY(CCWS_DECAY)) throttle (
      .clk_i       (clk_i),
      .rst_ni      (rst_ni),
      .step_i      (issued_q),
      .launched_i  (launched),
      .live_i      (live),
      .waiting_i   (waiting_o),
      .ranks_i     (ranks),
      .live_count_i(live_count),
      .lost_i      (lost),
      .loser_i     (loser),
      .denied_o    (denied),
      .jammed_o    (jammed)
  );

  warp_starvation_guard #(.WARPS(WARPS), .PATIENCE(CCWS_PATIENCE)) guard (
      .clk_i    (clk_i),
      .rst_ni   (rst_ni),
      .exit_i   (exit_i),
      .issuing_i(|eligible),
      .hold_i   (denied & load_i),
      .held_o   (held_o)
  );

  assign fetch_o  = fetch_in_turn;
  assign demand_o = 8'd0;
  assign settled  = victims_settled && !jammed && !issued_q;
endmodule
