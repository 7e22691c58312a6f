// The way in to warp_core, for the body of a module with the ports of warp_ports.vh.
// It drives waiting_o, released_o and quiet_o.
`include "warp_masks.vh"
`include "warp_slots.vh"

// The policy drives issue_o (one eligible warp from each slot that has any), held_o, fetch_o,
// demand_o and this:
wire settled;  // until an input changes, a clock leaves the policy's state as it is

// The policy may read these.
// verilator lint_off UNUSEDSIGNAL
// Waived: no policy needs them all.
wire [WARPS-1:0] launched;        // the warp that starts in this cycle
wire [WARPS-1:0] live;
wire [WARPS-1:0] able;            // ready, not waiting and not held
wire [WARPS-1:0] eligible;        // able, and with a free unit
wire [WARPS-1:0] last;            // the warp that each slot issued most recently
wire [WARPS-1:0] fetch_in_turn;   // the round-robin fetch pick; one in each slot with slot_fetch_i
wire             complete;        // a barrier completes in this cycle
wire [      4:0] complete_block;  // and this is its block
// verilator lint_on UNUSEDSIGNAL

warp_core #(.WARPS(WARPS), .BLOCKS(BLOCKS), .SLOTS(SLOTS)) warp_core (
    .clk_i            (clk_i),
    .rst_ni           (rst_ni),
    .ready_i          (ready_i),
    .sfu_i            (sfu_i),
    .lsu_i            (lsu_i),
    .fetchable_i      (fetchable_i),
    .sp_free_i        (sp_free_i),
    .sfu_free_i       (sfu_free_i),
    .lsu_free_i       (lsu_free_i),
`ifdef HEDDLE_all_warp_ports
    .slot_fetch_i     (slot_fetch_i),
`else  // the module lists its ports by hand, and may lack this one
    .slot_fetch_i     (1'b0),
`endif
    .launch_i         (launch_i),
    .launch_last_i    (launch_last_i),
    .launch_warp_i    (launch_warp_i),
    .launch_block_i   (launch_block_i),
    .launch_barriers_i(launch_barriers_i),
    .exit_i           (exit_i),
    .arrive_i         (arrive_i),
    .event_warp_i     (event_warp_i),
    .event_block_i    (event_block_i),
    .arrive_waits_i   (arrive_waits_i),
    .arrive_barrier_i (arrive_barrier_i),
    .arrive_warps_i   (arrive_warps_i),
    .waiting_o        (waiting_o),
    .released_o       (released_o),
    .quiet_o          (quiet_o),
    .held_i           (held_o),
    .issue_i          (issue_o),
    .settled_i        (settled),
    .launched_o       (launched),
    .live_o           (live),
    .able_o           (able),
    .eligible_o       (eligible),
    .last_o           (last),
    .fetch_in_turn_o  (fetch_in_turn),
    .complete_o       (complete),
    .complete_block_o (complete_block)
);
