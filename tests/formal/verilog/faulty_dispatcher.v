// A dispatcher with a fault for each rule of the port. A register with no reset picks the one.
module block_dispatcher #(
    parameter SMS          = 15,
    parameter SM_BLOCKS    = 8,
    parameter SM_WARPS     = 48,
    parameter SM_REGISTERS = 32768,
    parameter SM_SHARED    = 49152
) (
    `include "block_ports.vh"
);
  reg [3:0] fault_q;
  always @(posedge clk_i) fault_q <= fault_q;

  wire [6:0] sm;
  wire [30:0] x;
  wire idle, quiet;

  dispatch_rr #(SMS, SM_BLOCKS, SM_WARPS, SM_REGISTERS, SM_SHARED) rr (
      .*,
      .need_shared_i(fault_q == 1 ? need_shared_i >> 1 : need_shared_i),
      .ready_i(fault_q == 2 ? {SMS{1'b1}} : ready_i),
      .launch_cooperative_i(launch_cooperative_i && fault_q != 3 && fault_q <= 10),  // the rarest to show
      .sm_o(sm), .x_o(x), .idle_o(idle), .quiet_o(quiet), .stolen_o()
  );

  assign sm_o = fault_q == 4 && valid_o ? sm + 7'd1 : sm;
  assign x_o = fault_q == 5 ? x >> 1 : fault_q == 6 ? x << 1 : x;
  assign idle_o = fault_q == 7 ? !valid_o : fault_q == 8 ? idle && ready_i[0] : idle;
  assign stolen_o = fault_q == 9;
  assign quiet_o = quiet || fault_q == 10;
endmodule
