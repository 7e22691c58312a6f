// What the steal queues add to range_contents, whose names these are.
`include "lemmas.svh"

module steal_contents #(
    parameter SMS = 1,
    parameter DEPTH = 1,
    parameter BW = 1
) (
    input logic [BW-1:0] block,
    input logic stealing, take,
    input logic [1:0] is_held, has_key, is_backward, is_spoiled,
    output logic [1:0] in_queues, any_full,
    output logic [1:0][BW:0] queued, queued_pending,
    output logic [1:0][3:0] queue_owners, queue_copies
);
  `define STEAL dispatch_ranges.g_steal.u_steal
  localparam AW = DEPTH > 1 ? $clog2(DEPTH) : 1, CW = $clog2(DEPTH + 1);

  wire [SMS-1:0] thief = `STEAL.thief_o, fetch = `STEAL.fetch_q, fetched = `STEAL.fetched_q, store = `STEAL.store_q;
  wire [SMS-1:0] robbable = `STEAL.rob_queue_q ? `STEAL.queue_pending_o : `STEAL.range_pending_i;
  wire is_pushing = stealing && (dispatch_ranges.select_q || dispatch_ranges.deliver_q);
  wire [SMS-1:0] fetches_it, has_fetched_it;
  wire [3:0] travelling = 4'(in_queues[0]) + 4'(in_queues[1]), it_travels = 4'(|fetches_it) + 4'(|has_fetched_it);

  assign in_queues = {|fetch, `STEAL.use_entry_q};

  always_comb begin
    one_queue_is_read : assert (~|(fetch & fetch - 1'b1) && ~|(fetched & fetched - 1'b1) && `STEAL.use_entry_q == |fetched);
    if (stealing) the_thief_has_nothing : assert (`ONE_HOT(thief) && (thief & `STEAL.queue_pending_o) == 0 && ~|(`STEAL.above_thief_o << 1 & ~`STEAL.above_thief_o));
    if (dispatch_ranges.cutter_busy) a_cut_finds_them_empty : assert (`STEAL.queue_pending_o == 0);
    if (dispatch_ranges.search) the_victims_have_blocks : assert (`STEAL.victims_q != 0 && (`STEAL.victims_q & ~robbable) == 0);
    if (stealing && dispatch_ranges.read_q) the_victim_has_one : assert (|(dispatch_ranges.source & robbable));
    if (store != 0) a_store_is_the_thiefs : assert ((store & `STEAL.queue_pending_o) == 0 && !take && !stealing && sharing_core.u_queue.head_q != 0);
    if (take && dispatch_ranges.open_i) early_entries_are_kept : assert ((`STEAL.queue_pending_o & ~`STEAL.u_flags.kept) == 0 && &`STEAL.room_i);
  end

  for (genvar s = 0; s < SMS; s++) begin : g_queue
    assign fetches_it[s] = fetch[s] && `STEAL.g_queue[s].u_queue.entry == block;
    assign has_fetched_it[s] = fetched[s] && `STEAL.g_queue[s].entry == block;
  end

  for (genvar p = 0; p < 2; p++) begin : g_plan
    wire is_current = dispatch_ranges.plan == p;
    wire [SMS-1:0] filled = is_current ? `STEAL.u_flags.filled_q : `STEAL.u_flags.other_filled_q;
    wire [SMS-1:0] offered = is_current ? `STEAL.queue_pending_o : `STEAL.u_flags.other_pending_q;
    logic [SMS-1:0][CW-1:0] sizes, pendings;
    logic [SMS-1:0][3:0] owners, copies;

    for (genvar s = 0; s < SMS; s++) begin : g_sm
      `define QUEUE `STEAL.g_queue[s].u_queue
      wire [CW-1:0] size = is_current ? `QUEUE.size_q : `QUEUE.other_size_q, pending = is_current ? `QUEUE.pending_q : `QUEUE.other_pending_q;
      wire [AW-1:0] front = is_current ? `QUEUE.front_q : `QUEUE.other_front_q;
      wire awaits = is_current && is_pushing && thief[s];  // its newest entry is yet to be stored

      assign {sizes[s], pendings[s]} = {size, pending};

      always_comb begin
        {owners[s], copies[s]} = '0;
        for (int slot = 0; slot < 2 ** AW; slot++) begin
          automatic logic [AW:0] at = {1'(p), AW'(slot)};
          automatic logic [AW-1:0] place = AW'(slot) - front;
          automatic logic has_it = place < size && !(awaits && `QUEUE.address_q == at) &&
              (store[s] && `QUEUE.address_q == at ? `STEAL.stolen_q : `QUEUE.u_ram.words_q[at]) == block;
          owners[s] += 4'(has_it);
          copies[s] += 4'(has_it && (is_backward[p] ? place < pending : place >= size - pending));
        end
      end

      `COROLLARY(5, it_is_a_queue,
                 !has_key[p] || size <= DEPTH && filled[s] == |size && (size != DEPTH || is_spoiled[p] || awaits) &&
                 (!is_held[p] || offered[s] == |pending && pending <= (size == DEPTH ? 0 : size)))
      `COROLLARY(5, the_newest_entry_is_addressed,
                 !awaits || size != 0 && `QUEUE.address_q[AW] == p && (size == DEPTH || `QUEUE.address_q[AW-1:0] == (is_backward[p] ? front : AW'(front + size - 1'b1))))
    end

    always_comb begin
      {any_full[p], queued[p], queued_pending[p], queue_owners[p], queue_copies[p]} = '0;
      if (is_current) begin
        {queued_pending[p], queue_copies[p]} = {(BW + 1)'(travelling), it_travels};
        if (is_pushing) {queued[p], queue_owners[p]} = {(BW + 1)'(travelling) - 1'b1, it_travels};
      end
      for (int s = 0; s < SMS; s++) begin
        any_full[p] |= sizes[s] == DEPTH;
        queued[p] += (BW + 1)'(sizes[s]);
        queued_pending[p] += (BW + 1)'(pendings[s]);
        queue_owners[p] += owners[s];
        queue_copies[p] += copies[s];
      end
    end
  end
endmodule
