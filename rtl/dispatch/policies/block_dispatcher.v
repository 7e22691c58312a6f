// Hands the blocks of each kernel to the SMs, at most one a cycle.
// The port is in docs/block-port.md, and each policy's timing in docs/block-policies.md.
module block_dispatcher #(
    parameter [8*16-1:0] POLICY       = "rr",
    parameter            SMS          = 15,
    parameter            SM_BLOCKS    = 8,
    parameter            SM_WARPS     = 48,
    parameter            SM_REGISTERS = 32768,
    parameter            SM_SHARED    = 49152,
    parameter            STEAL_QUEUE  = 32,
    parameter            XW           = 31,     // bits of x; only proofs narrow it
    parameter            YW           = 16      // bits of y, and of z; below XW
) (
    input  wire           clk_i,
    input  wire           rst_ni,
    input  wire           launch_i,
    input  wire [ XW-1:0] grid_x_i,
    input  wire [ YW-1:0] grid_y_i,
    input  wire [ YW-1:0] grid_z_i,
    input  wire [    6:0] need_warps_i,
    input  wire [   23:0] need_registers_i,
    input  wire [   23:0] need_shared_i,
    input  wire [SMS-1:0] ready_i,
    input  wire [SMS-1:0] done_i,
    output wire           valid_o,
    output wire [    6:0] sm_o,
    output wire [ XW-1:0] x_o,
    output wire [ YW-1:0] y_o,
    output wire [ YW-1:0] z_o,
    output wire           stolen_o,
    output wire           idle_o,
    output wire           quiet_o
);
  localparam BW = XW + 2 * YW;  // a position in the grid is {z, y, x}
  localparam CUTS = POLICY == "chunk" || POLICY == "reset" || POLICY == "flip" || POLICY == "steal";

  wire [BW-1:0] grid = {grid_z_i, grid_y_i, grid_x_i};
  wire [BW-1:0] block;
  wire [SMS-1:0] room, pick;
  wire picking, empty, unfinished, busy;

  dispatch_resources #(
      .SMS         (SMS),
      .SM_BLOCKS   (SM_BLOCKS),
      .SM_WARPS    (SM_WARPS),
      .SM_REGISTERS(SM_REGISTERS),
      .SM_SHARED   (SM_SHARED)
  ) u_resources (
      .clk_i           (clk_i),
      .rst_ni          (rst_ni),
      .launch_i        (launch_i),
      .need_warps_i    (need_warps_i),
      .need_registers_i(need_registers_i),
      .need_shared_i   (need_shared_i),
      .picking_i       (picking),
      .pick_i          (pick),
      .done_i          (done_i),
      .room_o          (room),
      .empty_o         (empty)
  );

  generate
    if (POLICY == "rr") begin : g_rr
      dispatch_rr #(
          .SMS(SMS),
          .XW (XW),
          .YW (YW)
      ) u_policy (
          .clk_i       (clk_i),
          .rst_ni      (rst_ni),
          .launch_i    (launch_i),
          .grid_i      (grid),
          .open_i      (ready_i & room),
          .done_i      (done_i),
          .pick_o      (pick),
          .valid_o     (valid_o),
          .sm_o        (sm_o),
          .block_o     (block),
          .unfinished_o(unfinished)
      );
      assign picking  = valid_o;
      assign stolen_o = 1'b0;
      assign busy     = 1'b0;
    end

    if (CUTS) begin : g_ranges
      dispatch_ranges #(
          .ROTATE(POLICY == "chunk"),
          .FLIP  (POLICY == "flip" || POLICY == "steal"),
          .QUEUE (POLICY == "steal" ? STEAL_QUEUE : 0),
          .SMS   (SMS),
          .XW    (XW),
          .YW    (YW)
      ) u_policy (
          .clk_i       (clk_i),
          .rst_ni      (rst_ni),
          .launch_i    (launch_i),
          .grid_i      (grid),
          .ready_i     (ready_i),
          .room_i      (room),
          .done_i      (done_i),
          .picking_o   (picking),
          .pick_o      (pick),
          .valid_o     (valid_o),
          .sm_o        (sm_o),
          .block_o     (block),
          .stolen_o    (stolen_o),
          .unfinished_o(unfinished),
          .busy_o      (busy)
      );
    end

    if (POLICY != "rr" && !CUTS) begin : g_unknown
      unknown_block_policy u_policy ();  // no such module, so elaboration stops
    end
  endgenerate

  assign {z_o, y_o, x_o} = valid_o ? block : {BW{1'b0}};
  assign idle_o = empty && !unfinished;
  assign quiet_o = !(launch_i || |done_i || picking || busy);
endmodule
