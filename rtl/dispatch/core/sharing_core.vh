// The way in to sharing_core, for the body of a module with the ports of block_ports.vh that takes
// several kernels. It drives x_o, y_o, z_o, kernel_o, idle_o and quiet_o. The words are those of
// block-policies.md.
localparam XW = `HEDDLE_XW, YW = `HEDDLE_YW;  // bits of x, and of y or z
localparam BW = XW + 2 * YW;                  // of a position in the grid, {z, y, x}
localparam KW = `HEDDLE_KW;                   // of a kernel's id
localparam CW = $clog2(SM_BLOCKS + 1);        // of a count of one SM's blocks

// The policy drives valid_o, sm_o, stolen_o and these:
wire [SMS-1:0] pick;        // the SM, if any, that gets a block within four cycles; it must have room
wire           picking;     // |pick, which a policy often knows earlier
wire [ BW-1:0] block;       // the block that valid_o delivers
wire           unfinished;  // from the cycle after a start, to that of the head's last delivery
wire           may_start;   // a change may begin, to a kernel that has not started
wire           may_resume;  // or to one that was displaced
wire           busy;        // the policy's own state moves, in this cycle or the next

// The policy may read these.
// verilator lint_off UNUSEDSIGNAL
// Waived: no policy needs them all.
wire              start;        // a kernel is the head from the next cycle. With this:
wire [    BW-1:0] grid;         //   its grid;
wire              resume;       //   it goes on from where it stopped;
wire              from_queue;   //   it starts by a change, and not at its launch,
wire [    KW-1:0] next_head;    //   and then has this id
wire              has_head;
wire [    KW-1:0] head;         // the id of the kernel that started last
wire              cooperative;  // the head is
wire              open;         // no change forbids a pick
wire [   SMS-1:0] room;         // the SMs that could hold another block of the head
wire [   SMS-1:0] next_room;    // the same in the next cycle, unless they are picked
wire [SMS*CW-1:0] resident;     // how many blocks each holds, of all kernels
// verilator lint_on UNUSEDSIGNAL

sharing_core #(
    .SMS         (SMS),
    .SM_BLOCKS   (SM_BLOCKS),
    .SM_WARPS    (SM_WARPS),
    .SM_REGISTERS(SM_REGISTERS),
    .SM_SHARED   (SM_SHARED),
    .KW          (KW),
    .BW          (BW)
) sharing_core (
    .clk_i               (clk_i),
    .rst_ni              (rst_ni),
    .launch_i            (launch_i),
    .grid_i              ({grid_z_i, grid_y_i, grid_x_i}),
    .need_warps_i        (need_warps_i),
    .need_registers_i    (need_registers_i),
    .need_shared_i       (need_shared_i),
    .need_barriers_i     (need_barriers_i),
    .launch_kernel_i     (launch_kernel_i),
    .launch_priority_i   (launch_priority_i),
    .launch_cooperative_i(launch_cooperative_i),
    .done_i              (done_i),
    .done_kernel_i       (done_kernel_i),
    .valid_i             (valid_o),
    .position_o          ({z_o, y_o, x_o}),
    .kernel_o            (kernel_o),
    .idle_o              (idle_o),
    .quiet_o             (quiet_o),
    .pick_i              (pick),
    .picking_i           (picking),
    .block_i             (block),
    .unfinished_i        (unfinished),
    .may_start_i         (may_start),
    .may_resume_i        (may_resume),
    .busy_i              (busy),
    .start_o             (start),
    .from_queue_o        (from_queue),
    .resume_o            (resume),
    .grid_o              (grid),
    .next_head_o         (next_head),
    .head_o              (head),
    .has_head_o          (has_head),
    .cooperative_o       (cooperative),
    .open_o              (open),
    .room_o              (room),
    .next_room_o         (next_room),
    .resident_o          (resident)
);
