// The SM's promises in docs/warp-port.md, around the warp scheduler that the macro POLICY names.
// The inputs are otherwise free. PART picks what is proved:
//
//   "rules"     the port's rules hold, and the modules keep their contracts
//   "hold"      no policy holds every warp for long
//   "quiet"     quiet_o tells the truth
//   "age", "turns", "barrier", "counts", "budget"   see the modules at the end
`include "warp_port_rules.vh"

module warp_proof #(
    parameter           WARPS  = 16,
    parameter           BLOCKS = 4,
    parameter           SLOTS  = 2,
    parameter [8*9-1:0] LEMMAS = "",       // a KIND of warp_lemmas
    parameter [8*8-1:0] PART   = "rules"
) (
    `include "warp_ports.vh"
);
  `include "warp_masks.vh"
  `include "warp_slots.vh"
  `include "warp_count.vh"

  `POLICY #(.WARPS(WARPS), .BLOCKS(BLOCKS), .SLOTS(SLOTS)) dut ();  // connected by name

  reg started_q = 1'b0;
  wire running = started_q && rst_ni;
  wire [WARPS-1:0] launched = warp_if(launch_i, launch_warp_i);
  wire [WARPS-1:0] exited = warp_if(exit_i, event_warp_i);
  wire [WARPS-1:0] reporting = warp_if(exit_i || arrive_i, event_warp_i);

  // What the SM remembers.
  reg [WARPS-1:0] live_q, same_load_q, unreported_q;
  reg [WARPS*6-1:0] threads_q;

  always @(posedge clk_i) begin
    started_q    <= 1'b1;
    live_q       <= rst_ni ? live_q & ~exited | launched : NO_WARPS;
    same_load_q  <= rst_ni ? load_i & ~issue_o & ~exited : NO_WARPS;
    unreported_q <= rst_ni ? unreported_q & ~warp_if(load_done_i, load_warp_i) | issue_o & load_i
                           : NO_WARPS;
    threads_q    <= threads_i;
  end

  integer w;
  always @* begin
    if (!started_q) assume (!rst_ni);
    assume (launch_warp_i < WARPS && event_warp_i < WARPS);
    assume (miss_warp_i < WARPS && evict_warp_i < WARPS && load_warp_i < WARPS);
    assume (launch_block_i < BLOCKS && event_block_i < BLOCKS);
    assume (arrive_barrier_i < (BLOCKS < 8 ? 16 : 2 * BLOCKS) && arrive_warps_i <= 32);
    assume (sp_free_i <= SLOTS && sfu_free_i <= SLOTS && lsu_free_i <= SLOTS);
    assume (!(exit_i && arrive_i) && !(sfu_i & lsu_i) && !(load_i & ~lsu_i));
    if (running) begin
      assume (!((ready_i | load_i | long_wait_i | fetchable_i | reporting) & ~live_q));
      assume (!(launched & live_q) && !(reporting & (ready_i | waiting_o)));
      for (w = 0; w < WARPS; w = w + 1) begin
        if (load_i[w]) assume (threads_i[w*6+:6] >= 1 && threads_i[w*6+:6] <= 32);
        if (PART == "quiet" && same_load_q[w])
          assume (load_i[w] && threads_i[w*6+:6] == threads_q[w*6+:6]);
      end
    end
  end

  wire [WARPS-1:0] able = ready_i & ~waiting_o & ~held_o;
  wire [WARPS-1:0] runnable = live_q & ~waiting_o;
  wire all_units_free = sp_free_i == SLOTS && sfu_free_i == SLOTS && lsu_free_i == SLOTS;

  (* keep *) wire dut_holds_still = PART == "quiet" && running && quiet_o;

  generate
    if (PART == "rules") begin : g_rules
      wire unknown = 1'b0, drifted = 1'b0, awaits_memory = 1'b1, failed_o;
      wire [WARPS-1:0] slot_0 = slot_warps(0);
      warp_port_rules #(.WARPS(WARPS), .BLOCKS(BLOCKS), .SLOTS(SLOTS)) rules (`WARP_PORT_RULES_PINS);

      (* probe = "*rules.live_q" *) wire [WARPS-1:0] rules_live;
      (* probe = "*rules.overlooked_q" *) wire [WARPS-1:0] overlooked;

      always @*
        if (running) begin
          the_rules_know_who_lives : assert (rules_live == live_q);
          some_warp_is_fetched : assert (|fetch_o == |fetchable_i);
          every_slot_issues : cover (count_of(issue_o) == SLOTS);
          a_release : cover (|released_o);
          waits_for_its_turn : cover (SLOTS == 1 || |(overlooked & issue_o));
        end
    end else begin : g_other_part
      wire without_contracts;
    end

    if (PART == "hold") begin : g_hold
      localparam LONGEST_HOLD = 6;

      // Nothing is left that the scheduler could be waiting for.
      wire only_held = |runnable && !(runnable & ~ready_i) && !long_wait_i && all_units_free &&
                       mshr_idle_i && !unreported_q && !launch_i && !load_done_i && !released_o;
      reg [3:0] held_for_q;
      always @(posedge clk_i)
        held_for_q <= running && only_held && !issue_o ? held_for_q + 1'b1 : 0;

      always @*
        if (running) begin
          no_deadlock : assert (held_for_q <= LONGEST_HOLD);
          nothing_else_to_wait_for : cover (only_held && |waiting_o);
        end
    end

    if (LEMMAS != "") begin : g_lemmas
      warp_lemmas #(
          .WARPS(WARPS), .BLOCKS(BLOCKS), .SLOTS(SLOTS), .KIND(LEMMAS), .PROVE(PART == "rules")
      ) lemmas (
          .running_i(running), .live_i(live_q), .waiting_i(waiting_o), .unreported_i(unreported_q)
      );
    end

    if (PART == "quiet") begin : g_quiet
      always @*
        if (running) begin
          quiet_with_warps : cover (quiet_o && |waiting_o && |load_i);
        end
    end

    if (PART == "age") begin : g_age
      warp_age_rules #(.WARPS(WARPS), .SLOTS(SLOTS)) rules (
          .clk_i(clk_i), .running_i(running), .launched_i(launched),
          .eligible_i(all_units_free ? able : NO_WARPS), .issue_i(issue_o)
      );
    end

    if (PART == "turns") begin : g_turns
      warp_turn_rules #(.WARPS(WARPS), .GROUPS(SLOTS)) issue_rules (
          .clk_i(clk_i), .running_i(running),
          .request_i(all_units_free ? able : NO_WARPS), .grant_i(issue_o)
      );
      warp_turn_rules #(.WARPS(WARPS), .GROUPS(1)) fetch_rules (
          .clk_i(clk_i), .running_i(running),
          .request_i(slot_fetch_i ? NO_WARPS : fetchable_i), .grant_i(fetch_o)
      );
      warp_turn_rules #(.WARPS(WARPS), .GROUPS(SLOTS)) slot_fetch_rules (
          .clk_i(clk_i), .running_i(running),
          .request_i(slot_fetch_i ? fetchable_i : NO_WARPS), .grant_i(fetch_o)
      );
    end

    if (PART == "barrier" || PART == "counts") begin : g_barrier
      always @* if (running) only_live_warps_wait : assert (!(waiting_o & ~live_q));

      warp_barrier_rules #(
          .WARPS(WARPS), .BLOCKS(BLOCKS), .PROVE_COUNTS(PART == "counts")
      ) rules (
          .clk_i(clk_i), .running_i(running), .launched_i(launched), .launch_last_i(launch_last_i),
          .launch_block_i(launch_block_i), .launch_barriers_i(launch_barriers_i),
          .reporting_i(reporting), .exit_i(exit_i), .event_block_i(event_block_i),
          .arrive_waits_i(arrive_waits_i), .arrive_barrier_i(arrive_barrier_i),
          .arrive_warps_i(arrive_warps_i), .waiting_i(waiting_o), .released_i(released_o)
      );
    end

    if (PART == "budget") begin : g_budget
      warp_budget_rules #(.WARPS(WARPS)) rules (
          .clk_i(clk_i), .running_i(running), .loads_i(issue_o & load_i),
          .demand_i(demand_o), .reported_i(warp_if(load_done_i, load_warp_i)),
          .mshr_free_i(mshr_free_i), .mshr_idle_i(mshr_idle_i)
      );
    end
  endgenerate
endmodule
