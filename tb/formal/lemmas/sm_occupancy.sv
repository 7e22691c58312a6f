// The counts are of the blocks that the SMs hold or await. While a kernel is alone, the limit is a number
// of its blocks that fits.
`include "lemmas.svh"

module sm_occupancy_lemmas
  import port::*;
#(
    parameter CW = 1,
    parameter LATE = 0
) (
    input logic clk_i, rst_ni, launch_i, shared_i, empty_o, can_grow,
    input logic [SMS-1:0] pick_i, picked_i, done_i, room_o,
    input logic [SMS*CW-1:0] blocks_o,
    input logic [CW-1:0] last_q
);
  localparam K = $bits(`MODEL.waiting_q);

  logic [SMS-1:0] awaiting_q;
  logic shared_q;

  always_ff @(posedge clk_i) begin
    awaiting_q <= rst_ni ? (awaiting_q | pick_i) & ~`MODEL.delivered : '0;
    shared_q   <= rst_ni && shared_i;
  end

  (* heddle_cut *) wire [SMS:0] cuts = {pick_i, empty_o};
  wire [K-1:0] latest = `MODEL.latest_q;
  wire is_alone = !shared_q && latest != 0;
  wire [5:0] limit = 6'(last_q) + 1'b1, held = 6'(`MODEL.followed_blocks_q);

  wire is_due;
  if (LATE) assign is_due = sm_occupancy.g_late.due_q;
  else assign is_due = 1'b0;

  always_comb begin
    one_was_launched_last : assert (`MODEL.known_q == 0 ? latest == 0 : `ONE_HOT(latest) && |(latest & `MODEL.known_q));
    if (latest != 0) the_limit_is_in_range : assert (32'(last_q) < SM_BLOCKS);
  end

  // A thief is chosen a cycle before its pick, and has lemmas of its own.
`ifdef LEMMAS_dispatch_ranges
  `COROLLARY(11, a_pick_has_room, u_ranges.search || (pick_i & ~room_o) == 0)
`else
  `COROLLARY(11, a_pick_has_room, (pick_i & ~room_o) == 0)
`endif
  `COROLLARY(12, only_a_pick_is_delivered, (`MODEL.delivered & ~(awaiting_q | pick_i) | pick_i & awaiting_q) == 0)
  `COROLLARY(12, only_the_lone_kernel_is_served, !proof.out.valid || shared_q || `MODEL.serves == latest)
  `COROLLARY(12, only_the_lone_kernel_finishes, done_i == 0 || shared_q || `MODEL.finishes == latest)
  `COROLLARY(12, empty_is_empty, !empty_o || awaiting_q == 0 && `MODEL.occupied == 0 && held == 0)
  `COROLLARY(12, only_a_held_block_finishes, !`MODEL.loses_one || held != 0)
  `COROLLARY(13, a_lone_kernel_starts_empty,
             shared_i || (launch_i ? held == 0 && !`MODEL.gets_one && !`MODEL.loses_one : !shared_q))
  `COROLLARY(12, the_followed_sm_keeps_the_limit,
             shared_q || 7'(held) + 7'(|((awaiting_q | room_o) & `MODEL.followed)) <= (is_alone ? 7'(limit) : '0))

  for (genvar s = 0; s < SMS; s++) begin : g_sm
    wire [6:0] count = 7'(blocks_o[s*CW+:CW]);

    always_comb begin
      its_blocks_are_counted :
      assert (count == 7'(`MODEL.blocks[s]) + 7'(awaiting_q[s]) && count <= SM_BLOCKS && count >= 7'(picked_i[s]) &&
              (!`MODEL.followed[s] || `MODEL.blocks[s] == `MODEL.followed_blocks_q));
      if (!shared_q)
        it_keeps_the_limit : assert (count + 7'(room_o[s]) <= (is_alone ? 7'(limit) : '0) && (`MODEL.holds[s] & ~latest) == 0);
      if (is_alone && count == 0) an_empty_sm_has_room : assert (room_o[s]);
      if (LATE && is_alone && can_grow) the_limit_runs_ahead : assert (count + 7'd2 <= 7'(limit) + 7'(is_due));
    end
  end

  always_comb if (`MODEL.followed == 0) no_sm_is_followed : assert (held == 0);

  for (genvar r = 0; r < 4; r++) begin : g_resource
    localparam W = $bits(sm_occupancy.g_resource[r].need_q), CAPACITY = sm_occupancy.g_resource[r].CAPACITY;
    wire [W:0] used = `MODEL.g_resource[r].used_q, total = sm_occupancy.g_resource[r].total_q;
    logic [SM_BLOCKS+1:0][W:0] times;
    logic [1:0][W:0] at, above;
    logic [W-1:0] need, launched;
    logic is_loaded, all_fit, next_fits;

    multiples #(W, SM_BLOCKS + 1, 2) table_of (
        .clk_i, .load_i(launch_i), .amount_i(W'(sm_occupancy.needs[r*24+:24])), .times_i({held, limit + 1'b1}),
        .is_loaded_o(is_loaded), .amount_o(need), .table_o(times), .at_o(at), .above_o(above)
    );

    always_comb begin
      launched = '0;
      for (int k = 0; k < K; k++) launched |= latest[k] ? `MODEL.g_resource[r].need_q[k] : '0;
      {all_fit, next_fits} = '1;
      for (int n = 0; n <= SM_BLOCKS; n++) begin
        all_fit &= 6'(n) > limit || times[n] <= CAPACITY;
        next_fits &= 6'(n) != limit + 1'b1 || times[n] <= CAPACITY;
      end

      if (held == 0) nothing_is_used : assert (used == 0);
      if (latest != 0) begin
        the_need_is_the_latest : assert (is_loaded && need == launched && need == sm_occupancy.g_resource[r].need_q);
        the_total_is_one_more : assert (total == at[0]);
        the_limit_fits : assert (all_fit);
      end
    end

    `COROLLARY(4, the_multiple_is_used, !is_alone || used == at[1])
    `COROLLARY(12, the_limit_grows_within_it, latest == 0 || !can_grow || next_fits)
    `COROLLARY(12, the_next_multiple_fits, latest == 0 || held >= limit || above[1] <= CAPACITY)
    `COROLLARY(13, the_need_is_taken, shared_q || !`MODEL.gets_one || `MODEL.g_resource[r].taken == need)
    `COROLLARY(13, the_need_is_returned, shared_q || !`MODEL.loses_one || `MODEL.g_resource[r].returned == need)
    `COROLLARY(13, one_more_fits, !is_alone || held >= limit || used + {1'b0, need} <= CAPACITY)
  end
endmodule

bind sm_occupancy sm_occupancy_lemmas #(CW, LATE) lemmas (.*);
