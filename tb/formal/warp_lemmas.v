// For warp_proof: what makes it inductive. Among these is that age is a total order.
// They are proved with PROVE, and assumed without.
//
// KIND is how the policy chooses: in "turns", in turns from a "queue", by "age", by age with a
// "limit" or with "admission", by a ranking of "blocks", or by one that follows their "arrivals".
module warp_lemmas #(
    parameter           WARPS  = 16,
    parameter           BLOCKS = 4,
    parameter           SLOTS  = 2,
    parameter [8*9-1:0] KIND   = "age",
    parameter           PROVE  = 1
) (
    input wire             running_i,
    input wire [WARPS-1:0] live_i,
    input wire [WARPS-1:0] waiting_i,
    input wire [WARPS-1:0] unreported_i
);
  `include "warp_slots.vh"
  `include "warp_count.vh"

  (* probe = "dut.*_units.owner_q" *) wire [3*SLOTS-1:0] owners;
  (* probe = "dut.warp_core.warps.live_o" *) wire [WARPS-1:0] live;
  wire [WARPS-1:0] last, owing;
  wire [SLOTS-1:0] sizes_right;
  wire ages_total, ranking_total, arrivals_total;
  localparam IN_TURNS = KIND == "turns" || KIND == "queue";

  genvar s;
  generate
    if (!IN_TURNS) begin : g_last
      (* probe = "dut.warp_core.history.last_o" *) wire [WARPS-1:0] probed;
      assign last = probed;
    end else assign last = 0;

    if (KIND == "limit" || KIND == "queue") begin : g_active_set
      localparam BITS = KIND == "limit" ? 2 : 3;  // of a count, at the default sizes of 2 and 6
      (* probe = "dut.active_set.active_o" *) wire [WARPS-1:0] active;
      (* probe = "dut.active_set.g_slot[*].count_q" *) wire [SLOTS*BITS-1:0] counts;
      for (s = 0; s < SLOTS; s = s + 1) begin : g_slot
        wire [BITS-1:0] count = counts[s*BITS+:BITS];
        assign sizes_right[s] = count == count_of(active & slot_warps(s)) && !(&count);
      end
    end else assign sizes_right = {SLOTS{1'b1}};

    if (KIND == "admission") begin : g_owing
      (* probe = "dut.throttle.admission.owing_q" *) wire [WARPS-1:0] probed;
      assign owing = probed;
    end else assign owing = 0;

    if (KIND == "age" || KIND == "limit" || KIND == "admission") begin : g_warp_order
      (* probe = "dut.age.order_o" *) wire [WARPS*WARPS-1:0] by_age;
      total_order #(WARPS, SLOTS) ages (by_age, live_i, ages_total);
      assign ranking_total = 1'b1;
    end else if (KIND == "queue") begin : g_queue_order
      (* probe = "dut.queue.order_o" *) wire [WARPS*WARPS-1:0] queue;
      total_order #(WARPS, SLOTS) ages (queue, live_i, ages_total);
      assign ranking_total = 1'b1;
    end else if (!IN_TURNS) begin : g_block_order
      (* probe = "dut.blocks.age.order_o" *) wire [BLOCKS*BLOCKS-1:0] by_age;
      (* probe = "dut.ranking_q" *) wire [BLOCKS*BLOCKS-1:0] ranking;
      total_order #(BLOCKS) ages (by_age, {BLOCKS{1'b1}}, ages_total);
      total_order #(BLOCKS) ranks (ranking, {BLOCKS{1'b1}}, ranking_total);
    end else assign {ages_total, ranking_total} = 2'b11;

    if (KIND == "arrivals") begin : g_arrivals
      (* probe = "dut.arrivals.order_o" *) wire [BLOCKS*BLOCKS-1:0] by_arrival;
      (* probe = "dut.has_waiters" *) wire [BLOCKS-1:0] has_waiters;
      total_order #(BLOCKS) arrivals (by_arrival, has_waiters, arrivals_total);
    end else assign arrivals_total = 1'b1;
  endgenerate

  reg one_last, one_owner;
  integer i;
  always @* begin
    {one_last, one_owner} = 2'b11;
    for (i = 0; i < SLOTS; i = i + 1)
      one_last = one_last && (!(last & live_i & slot_warps(i)) || at_most_one(last & slot_warps(i)));
    for (i = 0; i < 3; i = i + 1)
      one_owner = one_owner && count_of({{WARPS - SLOTS{1'b0}}, owners[i*SLOTS+:SLOTS]}) == 1;
  end

  wire orders_total = ages_total && ranking_total && arrivals_total;
  wire waiters_live = live == live_i && !(waiting_i & ~live_i), debts_real = !(owing & ~unreported_i);

  always @*
    if (running_i && PROVE) begin
      orders_are_total : assert (orders_total);
      one_last_warp_a_slot : assert (one_last);
      one_owner_a_class : assert (one_owner);
      only_live_warps_wait : assert (waiters_live);
      owed_loads_will_report : assert (debts_real);
      active_sets_are_counted : assert (&sizes_right);
    end else if (running_i)
      assume (orders_total && one_last && one_owner && waiters_live && debts_real && &sizes_right);
endmodule
