// steal: as flip, and an SM that has run out takes blocks from another, and keeps them.
module dispatch_steal #(
    parameter SMS          = 15,
    parameter SM_BLOCKS    = 8,
    parameter SM_WARPS     = 48,
    parameter SM_REGISTERS = 32768,
    parameter SM_SHARED    = 49152,
    parameter STEAL_QUEUE  = 32
) (
    `include "block_ports.vh"
);
  localparam ROTATE = 0, FLIP = 1, QUEUE = STEAL_QUEUE;

  `include "dispatch_ranges.vh"
endmodule
