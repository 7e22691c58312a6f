// chunk: one contiguous range for each SM. Range 0 goes to the SM after the one that finished last.
module dispatch_chunk #(
    parameter SMS          = 15,
    parameter SM_BLOCKS    = 8,
    parameter SM_WARPS     = 48,
    parameter SM_REGISTERS = 32768,
    parameter SM_SHARED    = 49152
) (
    `include "block_ports.vh"
);
  localparam ROTATE = 1, FLIP = 0, QUEUE = 0;

  `include "dispatch_ranges.vh"
endmodule
