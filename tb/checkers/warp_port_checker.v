// The rules that every warp scheduler must obey (see warp-port.md), for any simulator.
// Connect each input to the scheduler's port of the same name, and `inputs_i` to all the scheduler's
// inputs side by side. It prints each rule that is broken, and from then on holds failed_o high.
module warp_port_checker #(
    parameter WARPS      = 48,
    parameter BLOCKS     = 8,
    parameter SLOTS      = 2,
    parameter INPUT_BITS = 1,
    parameter BARRIERS   = BLOCKS < 8 ? 16 : 2 * BLOCKS  // derived
) (
    input  wire                  clk_i,
    input  wire                  rst_ni,
    input  wire [INPUT_BITS-1:0] inputs_i,
    input  wire [     WARPS-1:0] ready_i, sfu_i, lsu_i, fetchable_i,
    input  wire [           2:0] sp_free_i, sfu_free_i, lsu_free_i,
    input  wire                  launch_i, launch_last_i, exit_i, arrive_i, arrive_waits_i,
    input  wire [           5:0] launch_warp_i, event_warp_i, arrive_barrier_i, arrive_warps_i,
    input  wire [           4:0] launch_block_i, event_block_i,
    input  wire [  BARRIERS-1:0] launch_barriers_i,
    input  wire [     WARPS-1:0] issue_o, fetch_o, waiting_o, released_o, held_o,
    input  wire [           7:0] demand_o,
    input  wire                  quiet_o,
    output reg                   failed_o
);
  localparam [WARPS-1:0] NONE = 0, WARP_0 = 1;

  `include "checker.vh"

  function [6:0] count(input [WARPS-1:0] warps);
    integer w;
    begin
      count = 0;
      for (w = 0; w < WARPS; w = w + 1) count = count + {6'd0, warps[w]};
    end
  endfunction

  function one_in_each_slot(input [WARPS-1:0] warps);
    integer w, peer;
    begin
      one_in_each_slot = 1'b1;
      for (w = 0; w < WARPS; w = w + 1)
        if (warps[w])
          for (peer = w + SLOTS; peer < WARPS; peer = peer + SLOTS)
            if (warps[peer]) one_in_each_slot = 1'b0;
    end
  endfunction

  // The barriers, as the specification has them.
  reg [WARPS-1:0] live, waiting, waiters[0:63];
  reg [6:0] arrived[0:63], block_size[0:31];
  reg [5:0] whole[0:31], check_barrier, check_warps;
  reg [4:0] open_block, check_block;
  reg [31:0] has_whole;
  reg is_open, check_due;

  wire [6:0] needed = check_warps != 0 ? {1'b0, check_warps} : block_size[check_block];
  wire completes = check_due && arrived[check_barrier] >= needed &&
                   !(check_warps == 0 && is_open && open_block == check_block);
  wire [WARPS-1:0] released = completes ? waiters[check_barrier] : NONE;

  // One step follows another here, as they do in the specification.
  // verilator lint_off BLKSEQ
  integer i;
  task follow_barriers;
    begin
      if (completes) begin
        waiting = waiting & ~waiters[check_barrier];
        waiters[check_barrier] = NONE;
        arrived[check_barrier] = 0;
        if (whole[check_block] == check_barrier) has_whole[check_block] = 1'b0;
      end
      check_due = arrive_i || exit_i && has_whole[event_block_i];
      check_block = event_block_i;
      check_barrier = arrive_i ? arrive_barrier_i : whole[event_block_i];
      check_warps = arrive_i ? arrive_warps_i : 6'd0;
      if (arrive_i) arrived[arrive_barrier_i] = arrived[arrive_barrier_i] + 1;
      if (arrive_i && arrive_warps_i == 0) begin
        has_whole[event_block_i] = 1'b1;
        whole[event_block_i] = arrive_barrier_i;
      end
      if (arrive_i && arrive_waits_i) begin
        waiting = waiting | WARP_0 << event_warp_i;
        waiters[arrive_barrier_i] = waiters[arrive_barrier_i] | WARP_0 << event_warp_i;
      end
      if (exit_i) begin
        live = live & ~(WARP_0 << event_warp_i);
        block_size[event_block_i] = block_size[event_block_i] - 1;
      end
      if (launch_i) begin
        live = live | WARP_0 << launch_warp_i;
        block_size[launch_block_i] = block_size[launch_block_i] + 1;
        {is_open, open_block} = {!launch_last_i, launch_block_i};
        for (i = 0; i < BARRIERS; i = i + 1) if (launch_barriers_i[i]) arrived[i] = 0;
      end
    end
  endtask

  task forget_barriers;
    begin
      {live, waiting, has_whole, is_open, check_due} = 0;
      for (i = 0; i < 64; i = i + 1) {waiters[i], arrived[i]} = 0;
      for (i = 0; i < 32; i = i + 1) {block_size[i], whole[i]} = 0;
    end
  endtask
  // verilator lint_on BLKSEQ

  wire [WARPS-1:0] sp = ~(sfu_i | lsu_i), able = ready_i & ~waiting_o & ~held_o;
  wire [3*WARPS-1:0] could_issue = {
    sp_free_i != 0 ? able & sp : NONE,
    sfu_free_i != 0 ? able & sfu_i : NONE,
    lsu_free_i != 0 ? able & lsu_i : NONE
  };
  wire [5*WARPS+8:0] outputs = {issue_o, fetch_o, waiting_o, released_o, held_o, demand_o, quiet_o};

  reg [3*WARPS-1:0] overlooked_q;
  reg [5*WARPS+8:0] outputs_q;
  reg [INPUT_BITS-1:0] inputs_q;
  reg quiet_q;

  always @(posedge clk_i) begin
    if (rst_ni) begin
      rule(^outputs !== 1'bx, "an output is X or Z");
      rule((issue_o & ~able) == NONE, "a warp issues that is not ready, waits or is held");
      rule(one_in_each_slot(issue_o), "a slot issues more than one warp");
      rule(count(issue_o & sp) <= {4'd0, sp_free_i} && count(issue_o & sfu_i) <= {4'd0, sfu_free_i} &&
               count(issue_o & lsu_i) <= {4'd0, lsu_free_i},
           "a unit gets more instructions than it can accept");
      rule(|issue_o || ~|could_issue || could_issue != overlooked_q,
           "the same warps could issue for two cycles, yet none did");
      rule((fetch_o & ~fetchable_i) == NONE, "a fetch is for a warp that is not fetchable");
      rule(count(fetch_o) <= 1, "a fetch is for more than one warp");
      rule(waiting_o == waiting, "waiting_o is not the warps that are at a barrier");
      rule(released_o == released, "a barrier releases early or late");
      rule((held_o & ~live) == NONE, "a warp is held that is not live");
      rule(!quiet_o || ~|{issue_o, fetch_o, released_o}, "quiet_o is high in a busy cycle");
      rule(!quiet_q || inputs_i != inputs_q || outputs == outputs_q,
           "quiet_o was high and no input has changed, yet an output has");
      follow_barriers;
    end else forget_barriers;
    overlooked_q <= rst_ni && ~|issue_o ? could_issue : {3{NONE}};
    {quiet_q, inputs_q, outputs_q} <= {rst_ni && quiet_o, inputs_i, outputs};
  end
endmodule
