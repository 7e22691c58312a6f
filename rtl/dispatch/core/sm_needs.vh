// Amounts of an SM's five resources side by side in one vector, each as wide as its capacity. For
// the body of a module that has the SM_ parameters.
localparam SM_BARRIERS = SM_BLOCKS < 8 ? 16 : 2 * SM_BLOCKS;
localparam SHARED_W = $clog2((SM_SHARED | 1) + 1), SHARED_AT = 0;
localparam REGISTERS_W = $clog2((SM_REGISTERS | 1) + 1), REGISTERS_AT = SHARED_AT + SHARED_W;
localparam WARPS_W = $clog2(SM_WARPS + 1), WARPS_AT = REGISTERS_AT + REGISTERS_W;
localparam BARRIERS_W = $clog2(SM_BARRIERS + 1), BARRIERS_AT = WARPS_AT + WARPS_W;
localparam BLOCKS_W = $clog2(SM_BLOCKS + 1), BLOCKS_AT = BARRIERS_AT + BARRIERS_W;

// `HEDDLE_EACH_NEED(a, +, b): the five sums side by side; with >=, the five answers.
`ifndef HEDDLE_EACH_NEED
`define HEDDLE_EACH_NEED(a, operator, b) \
  {a[BLOCKS_AT+:BLOCKS_W] operator b[BLOCKS_AT+:BLOCKS_W], \
   a[BARRIERS_AT+:BARRIERS_W] operator b[BARRIERS_AT+:BARRIERS_W], \
   a[WARPS_AT+:WARPS_W] operator b[WARPS_AT+:WARPS_W], \
   a[REGISTERS_AT+:REGISTERS_W] operator b[REGISTERS_AT+:REGISTERS_W], \
   a[SHARED_AT+:SHARED_W] operator b[SHARED_AT+:SHARED_W]}
`endif
