// The way in to block_core, for the body of a module with the ports of block_ports.vh.
// It drives x_o, y_o, z_o, kernel_o, idle_o and quiet_o, for one kernel at a time.
localparam XW = `HEDDLE_XW, YW = `HEDDLE_YW;  // bits of x, and of y or z
localparam BW = XW + 2 * YW;                  // of a position in the grid, {z, y, x}
localparam CW = $clog2(SM_BLOCKS + 1);        // of a count of one SM's blocks
// verilator lint_off UNUSEDPARAM
// Waived: not every policy needs it.
localparam SM_BITS = SMS > 128 ? 8 : 7;       // of an SM's number
// verilator lint_on UNUSEDPARAM

// The policy drives valid_o, sm_o, stolen_o and these:
wire [SMS-1:0] pick;        // the SM, if any, that gets a block now or later; it must have room
wire           picking;     // |pick, which a policy often knows earlier
wire [ BW-1:0] block;       // the block that valid_o delivers
wire           unfinished;  // the kernel has blocks that have not been picked
wire           settled;     // until an input changes or it picks, a clock leaves its state as it is

// The policy may read these.
// verilator lint_off UNUSEDSIGNAL
// Waived: no policy needs them all.
wire [    BW-1:0] grid = {grid_z_i, grid_y_i, grid_x_i};  // with launch_i
wire [   SMS-1:0] room;      // the SMs that could hold another block
wire [SMS*CW-1:0] resident;  // how many each holds, or has been picked for
// verilator lint_on UNUSEDSIGNAL

`ifdef HEDDLE_all_block_ports
assign kernel_o = 0;
`endif

block_core #(
    .SMS         (SMS),
    .SM_BLOCKS   (SM_BLOCKS),
    .SM_WARPS    (SM_WARPS),
    .SM_REGISTERS(SM_REGISTERS),
    .SM_SHARED   (SM_SHARED),
    .BW          (BW)
) block_core (
    .clk_i           (clk_i),
    .rst_ni          (rst_ni),
    .launch_i        (launch_i),
    .need_warps_i    (need_warps_i),
    .need_registers_i(need_registers_i),
    .need_shared_i   (need_shared_i),
    .need_barriers_i (need_barriers_i),
    .done_i          (done_i),
    .valid_i         (valid_o),
    .position_o      ({z_o, y_o, x_o}),
    .idle_o          (idle_o),
    .quiet_o         (quiet_o),
    .pick_i          (pick),
    .picking_i       (picking),
    .block_i         (block),
    .unfinished_i    (unfinished),
    .settled_i       (settled),
    .room_o          (room),
    .resident_o      (resident)
);
