// What one SM has free of each resource (see sm_needs.vh), and whether that covers wanted_i.
// The amounts come from sm_ledger, which works each out once for all the SMs.
// Synthesis keeps it whole, and so maps it once for all its copies.
(* keep_hierarchy *)
module sm_account #(
    parameter SM_BLOCKS    = 8,
    parameter SM_WARPS     = 48,
    parameter SM_REGISTERS = 32768,
    parameter SM_SHARED    = 49152,
    parameter NW           = 47
) (
    input  wire          clk_i,
    input  wire          rst_ni,
    input  wire          picked_i,
    input  wire          done_i,
    input  wire [NW-1:0] taken_i,     // is added for picked_i alone, and so is negative
    input  wire [NW-1:0] returned_i,  // for done_i alone
    input  wire [NW-1:0] traded_i,    // for both
    input  wire          ask_i,
    input  wire [NW-1:0] wanted_i,
    output reg           fits_o,      // undefined without ask_i
    output reg  [NW-1:0] free_o
);
  `include "sm_needs.vh"
  localparam [NW-1:0] CAPACITY = {
    SM_BLOCKS[BLOCKS_W-1:0],
    SM_BARRIERS[BARRIERS_W-1:0],
    SM_WARPS[WARPS_W-1:0],
    SM_REGISTERS[REGISTERS_W-1:0],
    SM_SHARED[SHARED_W-1:0]
  };

  wire [NW-1:0] change = !done_i ? taken_i : picked_i ? traded_i : returned_i;

  always @(posedge clk_i)
    if (!rst_ni) free_o <= CAPACITY;
    else if (picked_i || done_i) free_o <= `HEDDLE_EACH_NEED(free_o, +, change);

  // This saves a simulator the comparisons. ask_i comes late, so synthesis is left free to ignore it.
  always @*
    if (ask_i) fits_o = &`HEDDLE_EACH_NEED(free_o, >=, wanted_i);
    else fits_o = 1'bx;
endmodule
