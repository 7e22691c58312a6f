// The port list of a warp scheduler, version 1; docs/warp-port.md defines each signal.
// The module that includes it has the parameters WARPS, BLOCKS and SLOTS.
// verilator lint_off UNUSEDSIGNAL
// Waived: the port serves every policy, and each reads only a part of it.
input wire clk_i,
input wire rst_ni,

// Each warp's next instruction, and the units that could take it.
input wire [   WARPS-1:0] ready_i,
input wire [   WARPS-1:0] sfu_i,
input wire [   WARPS-1:0] lsu_i,
input wire [   WARPS-1:0] load_i,
input wire [   WARPS-1:0] long_wait_i,
input wire [WARPS*16-1:0] pc_i,
input wire [ WARPS*6-1:0] threads_i,
input wire [   WARPS-1:0] fetchable_i,
input wire [         2:0] sp_free_i,
input wire [         2:0] sfu_free_i,
input wire [         2:0] lsu_free_i,

// Launches, exits and barriers.
input wire       launch_i,
input wire       launch_last_i,
input wire [5:0] launch_warp_i,
input wire [4:0] launch_block_i,
input wire [(BLOCKS < 8 ? 16 : 2 * BLOCKS)-1:0] launch_barriers_i,
input wire       exit_i,
input wire       arrive_i,
input wire [5:0] event_warp_i,
input wire [4:0] event_block_i,
input wire       arrive_waits_i,
input wire [5:0] arrive_barrier_i,
input wire [5:0] arrive_warps_i,

// The L1.
input wire [ 7:0] mshr_free_i,
input wire        mshr_idle_i,
input wire        miss_i,
input wire [ 5:0] miss_warp_i,
input wire [15:0] miss_tag_i,
input wire        evict_i,
input wire [ 5:0] evict_warp_i,
input wire [15:0] evict_tag_i,
input wire        load_done_i,
input wire [ 5:0] load_warp_i,
input wire [ 5:0] load_lines_i,
input wire [ 5:0] load_hits_i,
input wire [ 5:0] load_sets_i,
input wire [15:0] load_pc_i,
// verilator lint_on UNUSEDSIGNAL

output wire [WARPS-1:0] issue_o,
output wire [WARPS-1:0] fetch_o,
output wire [WARPS-1:0] waiting_o,
output wire [WARPS-1:0] released_o,
output wire [WARPS-1:0] held_o,
output wire [      7:0] demand_o,
output wire             quiet_o
