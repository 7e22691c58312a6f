// What the SM promises (docs/warp-port.md), as a circuit that turns any inputs into ones that keep
// the promises. Those that already do pass unchanged. So a proof assumes nothing, and cannot be
// emptied by assumptions that contradict each other. In the cycle of reset the inputs are free.
module warp_promises
  import port::*;
(
    input  logic clk_i,
    input  logic rst_ni,
    input  in_t  any_i,
    input  out_t out,
    output in_t  in
);
  localparam BARRIERS = BLOCKS < 8 ? 16 : 2 * BLOCKS;
  localparam MOST_WARPS = 32, MOST_THREADS = 32, MOST_BUFFERED = 16;
  localparam FP64 = 2, SFU = 3, MEMORY = 5;
  typedef logic [WARPS-1:0] warps_t;

  function automatic warps_t warp_if(logic happens, logic [5:0] number);
    return warps_t'(happens) << number;
  endfunction

  function automatic logic [5:0] at_most(logic [5:0] value, logic [5:0] most);
    return value > most ? most : value;
  endfunction

  warps_t live_q, waiting_q, loading_q, issued_q, unreported_q;
  logic is_open_q, in_kernel_q, has_run_q, slot_fetch_q;
  logic [4:0] open_block_q;
  logic [WARPS-1:0][4:0] block_of_q;
  logic [BLOCKS-1:0][7:0] block_size_q;
  logic [BARRIERS-1:0] owned_q;
  logic [BARRIERS-1:0][4:0] owner_q;
  in_t before_q;

  // What the blocks' tables say, with zero for a number that is out of range.
  logic [BARRIERS-1:0] event_barriers;
  logic [4:0] launch_block, event_block;
  logic [7:0] launch_size, event_size;

  always_comb begin
    launch_block = is_open_q ? open_block_q : any_i.launch_block;
    {event_block, launch_size, event_size} = '0;
    for (int w = 0; w < WARPS; w++) event_block |= any_i.event_warp == 6'(w) ? block_of_q[w] : '0;
    for (int b = 0; b < BLOCKS; b++) begin
      launch_size |= launch_block == 5'(b) ? block_size_q[b] : '0;
      event_size |= event_block == 5'(b) ? block_size_q[b] : '0;
    end
    for (int b = 0; b < BARRIERS; b++) event_barriers[b] = owned_q[b] && owner_q[b] == event_block;
  end

  // Two tests below are always true, and spare the solver from counting warps: that the block of a
  // warp that is not live has room, and that of a live one is not empty.
  in_t kept;
  logic reports;

  always_comb begin
    kept = any_i & READS;

    kept.launch &= |(warp_if(1'b1, kept.launch_warp) & ~live_q) && 32'(launch_block) < BLOCKS &&
                   (is_open_q ? launch_size < 8'(WARPS) : launch_size == 0);
    if (kept.launch) begin
      kept.launch_block = launch_block;
      kept.launch_barriers &= is_open_q ? '0 : ~owned_q;
      kept.launch_last |= launch_size >= MOST_WARPS - 1;
    end

    reports = |(warp_if(1'b1, kept.event_warp) & live_q & ~waiting_q) && event_size != 0;
    kept.exit &= reports;
    kept.arrive &= reports && !kept.exit && |(event_barriers & BARRIERS'(1) << kept.arrive_barrier);
    if (kept.exit || kept.arrive) kept.event_block = event_block;
    if (kept.arrive) begin
      kept.arrive_warps = at_most(kept.arrive_warps, MOST_WARPS);
      kept.arrive_waits |= kept.arrive_warps == 0;
    end

    kept.ready &= live_q & ~warp_if(kept.exit || kept.arrive, kept.event_warp);
    kept.long_wait &= live_q;
    kept.fetchable &= live_q;
    if (READS.load != 0) kept.load = kept.load & live_q | loading_q;
    kept.lsu |= kept.load;
    kept.sfu &= ~kept.lsu;
    kept.slot_fetch = READS.slot_fetch && (has_run_q ? slot_fetch_q : kept.slot_fetch);
    kept.sp_free  = 3'(at_most(6'(kept.sp_free), 6'(SLOTS)));
    kept.sfu_free = 3'(at_most(6'(kept.sfu_free), 6'(SLOTS)));
    kept.lsu_free = 3'(at_most(6'(kept.lsu_free), 6'(SLOTS)));

    for (int w = 0; w < WARPS; w++) begin
      if (READS.pc != 0) kept.pc[w*16+:16] = loading_q[w] ? before_q.pc[w*16+:16] : kept.pc[w*16+:16];
      if (READS.threads != 0)
        kept.threads[w*6+:6] = loading_q[w] ? before_q.threads[w*6+:6] : !kept.load[w] ? kept.threads[w*6+:6] :
            kept.threads[w*6+:6] == 0 ? 6'd1 : at_most(kept.threads[w*6+:6], MOST_THREADS);
      if (READS.unit != 0)
        kept.unit[w*3+:3] = kept.lsu[w] ? MEMORY : kept.sfu[w] && kept.unit[w*3+:3] != FP64 ? SFU :
            kept.unit[w*3+:3] > FP64 ? 3'd0 : kept.unit[w*3+:3];
      if (READS.unit != 0 && READS.unit_free != 0)
        kept.ready[w] &= |(kept.unit_free & 1 << kept.unit[w*3+:3] * SLOTS + w % SLOTS) ==
            |(kept.lsu[w] ? kept.lsu_free : kept.sfu[w] ? kept.sfu_free : kept.sp_free);
      if (READS.buffered != 0)
        kept.buffered[w*5+:5] = kept.buffered[w*5+:5] == 0 || !live_q[w] ? 5'(kept.ready[w] || kept.load[w])
                                                               : 5'(at_most(6'(kept.buffered[w*5+:5]), MOST_BUFFERED));
    end

    kept.miss &= 32'(kept.miss_warp) < WARPS;
    kept.evict &= 32'(kept.evict_warp) < WARPS;
    kept.load_done &= 32'(kept.load_warp) < WARPS;
    if (kept.load_done) begin
      kept.load_lines = at_most(kept.load_lines, MOST_THREADS);
      kept.load_hits  = READS.load_lines != 0 ? at_most(kept.load_hits, kept.load_lines) : at_most(kept.load_hits, MOST_THREADS);
      kept.load_sets  = READS.load_lines != 0 ? at_most(kept.load_sets, kept.load_lines) : at_most(kept.load_sets, MOST_THREADS);
    end

    kept.kernel_start = READS.kernel_start && !in_kernel_q && (kept.kernel_start || kept.launch);
    kept.kernel_end &= (in_kernel_q || !READS.kernel_start) && live_q == 0 && !kept.launch &&
                       !is_open_q && (unreported_q == 0 || !READS.load_done);

    kept.branched &= issued_q;
    kept.taken &= READS.branched != 0 ? kept.branched : issued_q;
    kept.diverged &= READS.taken != 0 ? kept.taken : READS.branched != 0 ? kept.branched : issued_q;
  end

  assign in = rst_ni ? kept : any_i & READS;

  (* heddle_cut *) wire [WARPS+8:0] events = {in.ready, in.launch, in.exit, in.arrive, block_ends, event_block};
  wire warps_t launched = warp_if(in.launch, in.launch_warp);
  wire warps_t exited = warp_if(in.exit, in.event_warp);
  wire block_ends = in.exit && event_size == 1 && !(is_open_q && open_block_q == event_block);

  always_ff @(posedge clk_i) begin
    before_q <= in;
    {has_run_q, slot_fetch_q} <= {rst_ni, in.slot_fetch};
    live_q <= live_q & ~exited | launched;
    waiting_q <= waiting_q & ~out.released | warp_if(in.arrive && in.arrive_waits, in.event_warp);
    loading_q <= in.load & ~out.issue & ~exited;
    issued_q <= out.issue;
    unreported_q <= unreported_q & ~warp_if(in.load_done, in.load_warp) | out.issue & in.load;
    in_kernel_q <= (in_kernel_q || in.kernel_start) && !in.kernel_end;
    if (in.launch) {is_open_q, open_block_q} <= {!in.launch_last, in.launch_block};
    for (int w = 0; w < WARPS; w++) if (launched[w]) block_of_q[w] <= in.launch_block;
    for (int b = 0; b < BLOCKS; b++) begin
      automatic logic joins = in.launch && in.launch_block == 5'(b);
      automatic logic leaves = in.exit && in.event_block == 5'(b);
      if (joins != leaves) block_size_q[b] <= joins ? block_size_q[b] + 1'b1 : block_size_q[b] - 1'b1;
    end
    for (int b = 0; b < BARRIERS; b++)
      if (in.launch && in.launch_barriers[b]) {owned_q[b], owner_q[b]} <= {1'b1, in.launch_block};
      else if (block_ends && event_barriers[b]) owned_q[b] <= 1'b0;
    if (!rst_ni) begin
      {live_q, waiting_q, loading_q, issued_q, unreported_q} <= '0;
      {is_open_q, open_block_q, in_kernel_q, block_size_q, owned_q} <= '0;
    end
  end
endmodule
