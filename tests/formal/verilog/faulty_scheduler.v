// A scheduler with a fault for each rule of the port. A register with no reset picks the one.
module warp_scheduler #(
    parameter WARPS  = 48,
    parameter BLOCKS = 8,
    parameter SLOTS  = 2
) (
    `include "warp_ports.vh"
);
  reg [3:0] fault_q;
  reg [2:0] timer_q;
  always @(posedge clk_i) {fault_q, timer_q} <= {fault_q, timer_q + {2'b00, fault_q == 14}};

  wire [WARPS-1:0] issue, fetch, waiting, released;
  wire quiet;

  warp_lrr #(.WARPS(WARPS), .BLOCKS(BLOCKS), .SLOTS(SLOTS)) lrr (
      .*, .issue_o(issue), .fetch_o(fetch), .waiting_o(waiting), .released_o(released), .held_o(), .quiet_o(quiet)
  );

  wire [WARPS-1:0] first_ready = ready_i & -ready_i;

  assign released_o = fault_q == 1 ? waiting : fault_q == 2 ? 0 : fault_q == 3 ? released | first_ready : released;
  assign waiting_o = fault_q == 4 ? waiting & ~released : waiting;
  assign fetch_o = fault_q == 5 ? fetch << 1 : fault_q == 6 ? fetchable_i : fetch;
  assign held_o = fault_q == 7 ? ~ready_i : fault_q == 8 ? issue : 0;
  assign quiet_o = quiet || fault_q == 9 || fault_q == 14;
  assign issue_o = fault_q == 10 ? fetch : fault_q == 11 ? first_ready : fault_q == 12 ? ready_i & ~waiting :
                   fault_q == 13 || &timer_q ? 0 : issue;
endmodule
