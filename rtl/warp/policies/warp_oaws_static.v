// oaws-static, occlusion-aware warp scheduling: a divergent load is expected to miss for half of
// its threads, and issues only if that many MSHRs are free.
module warp_oaws_static #(
    parameter WARPS = 48,
    parameter BLOCKS = 8,
    parameter SLOTS = 2,
    parameter OAWS_STATIC_PATIENCE = 16384
) (
    `include "warp_ports.vh"
);
  `include "warp_core.vh"

  localparam [31:0] PATIENCE = OAWS_STATIC_PATIENCE, LINES = 2;
  `include "warp_oaws.vh"

  wire [WARPS-1:0] unused_candidate = candidate;

  assign order     = by_age;
  assign reordered = 1'b0;
  assign cached    = NO_WARPS;
  assign surcharge = 6'd0;
  assign fetch_o   = fetch_in_turn;
endmodule
