// flip: as reset, and every other launch runs backward.
module dispatch_flip #(
    parameter SMS          = 15,
    parameter SM_BLOCKS    = 8,
    parameter SM_WARPS     = 48,
    parameter SM_REGISTERS = 32768,
    parameter SM_SHARED    = 49152
) (
    `include "block_ports.vh"
);
  localparam ROTATE = 0, FLIP = 1, QUEUE = 0;

  `include "dispatch_ranges.vh"
endmodule
