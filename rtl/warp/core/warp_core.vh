// What all policies share, for the body of a module with the ports of warp_ports.vh: the live
// warps, the barriers, the units and the round-robin fetch pick.
// It drives waiting_o, released_o and quiet_o.
`include "warp_masks.vh"
`include "warp_slots.vh"

// The policy drives issue_o (one eligible warp from each slot that has any), held_o, fetch_o,
// demand_o and this:
wire settled;  // until an input changes, a clock leaves the policy's state as it is

// The policy may read these.
// verilator lint_off UNUSEDSIGNAL
// Waived: no policy needs them all.
wire [WARPS-1:0] launched = warp_if(launch_i, launch_warp_i);
wire [WARPS-1:0] live;
wire [WARPS-1:0] eligible;        // ready, not waiting, not held, and with a free unit
wire [WARPS-1:0] last;            // the warp that each slot issued most recently
wire [WARPS-1:0] fetch_in_turn;   // the round-robin fetch pick
wire             complete;        // a barrier completes in this cycle
wire [      4:0] complete_block;  // and this is its block
// verilator lint_on UNUSEDSIGNAL

warp_table #(.WARPS(WARPS), .BLOCKS(BLOCKS)) warps (
    .clk_i            (clk_i),
    .rst_ni           (rst_ni),
    .launch_i         (launch_i),
    .launched_i       (launched),
    .launch_last_i    (launch_last_i),
    .launch_block_i   (launch_block_i),
    .launch_barriers_i(launch_barriers_i),
    .exit_i           (exit_i),
    .arrive_i         (arrive_i),
    .event_warp_i     (event_warp_i),
    .event_block_i    (event_block_i),
    .arrive_waits_i   (arrive_waits_i),
    .arrive_barrier_i (arrive_barrier_i),
    .arrive_warps_i   (arrive_warps_i),
    .live_o           (live),
    .waiting_o        (waiting_o),
    .released_o       (released_o),
    .complete_o       (complete),
    .complete_block_o (complete_block)
);

wire [WARPS-1:0] able = ready_i & ~waiting_o & ~held_o;
wire [WARPS-1:0] sp = ~sfu_i & ~lsu_i;
wire [WARPS-1:0] sp_served, sfu_served, lsu_served;
wire sp_settled, sfu_settled, lsu_settled;

warp_unit_class #(.WARPS(WARPS), .SLOTS(SLOTS)) sp_units (
    .clk_i    (clk_i),
    .rst_ni   (rst_ni),
    .free_i   (sp_free_i),
    .request_i(able & sp),
    .served_o (sp_served),
    .settled_o(sp_settled)
);

warp_unit_class #(.WARPS(WARPS), .SLOTS(SLOTS)) sfu_units (
    .clk_i    (clk_i),
    .rst_ni   (rst_ni),
    .free_i   (sfu_free_i),
    .request_i(able & sfu_i),
    .served_o (sfu_served),
    .settled_o(sfu_settled)
);

warp_unit_class #(.WARPS(WARPS), .SLOTS(SLOTS)) lsu_units (
    .clk_i    (clk_i),
    .rst_ni   (rst_ni),
    .free_i   (lsu_free_i),
    .request_i(able & lsu_i),
    .served_o (lsu_served),
    .settled_o(lsu_settled)
);

assign eligible = able & (sp & sp_served | sfu_i & sfu_served | lsu_i & lsu_served);

warp_last #(.WARPS(WARPS), .SLOTS(SLOTS)) history (
    .clk_i     (clk_i),
    .launched_i(launched),
    .eligible_i(eligible),
    .issue_i   (issue_o),
    .last_o    (last)
);

rr_arbiter #(.N(WARPS)) fetch (
    .clk_i    (clk_i),
    .rst_ni   (rst_ni),
    .request_i(fetchable_i),
    .take_i   (|fetchable_i),
    .grant_o  (fetch_in_turn)
);

// An event takes up to two more clocks to reach every register that depends on it.
wire       any_event = launch_i | exit_i | arrive_i;
reg  [1:0] recent_events_q;
always @(posedge clk_i) recent_events_q <= rst_ni ? {recent_events_q[0], any_event} : 2'b00;

assign quiet_o = &{settled, sp_settled, sfu_settled, lsu_settled} &&
                 ~|{eligible, fetchable_i, any_event, recent_events_q};
