// For block_proof: the stages of dispatch_ranges agree with each other, and the chosen block
// belongs to exactly one range or queue, so that the next launch will find it again.
module ranges_lemmas #(
    parameter QUEUE = 0,
    parameter SMS   = 5,
    parameter XW    = 3,
    parameter YW    = 2,
    parameter BW    = XW + 2 * YW
) (
    input  wire           started_i,
    input  wire           launched_i,
    input  wire [ BW-1:0] grid_i,
    input  wire [ BW-1:0] chosen_i,
    output wire [SMS-1:0] awaiting_o,
    output wire [    1:0] copies_o     // a tally of the places in which the chosen block is pending
);
  `include "grid.vh"
  `include "tally.vh"

  (* probe = "dut.u_ranges.grid_q" *) wire [BW-1:0] grid;
  (* probe = "dut.u_ranges.backward" *) wire backward;
  (* probe = "dut.u_ranges.awaiting_q" *) wire [SMS-1:0] awaiting;
  (* probe = "dut.u_ranges.stealing_q" *) wire stealing;
  (* probe = "dut.u_ranges.search_q" *) wire searching;
  (* probe = "dut.u_ranges.read_q" *) wire reading;
  (* probe = "dut.u_ranges.step_q" *) wire stepping;
  (* probe = "dut.u_ranges.deliver_q" *) wire delivering;
  (* probe = "dut.u_ranges.source_q" *) wire [6:0] source;
  (* probe = "dut.u_ranges.read_sm_q" *) wire [6:0] read_sm;
  (* probe = "dut.u_ranges.step_sm_q" *) wire [6:0] step_sm;
  (* probe = "dut.u_ranges.deliver_sm_q" *) wire [6:0] deliver_sm;
  (* probe = "dut.u_ranges.range_pending" *) wire [SMS-1:0] range_pending;
  (* probe = "dut.u_ranges.queue_pending" *) wire [SMS-1:0] queue_pending;
  (* probe = "dut.*.u_turn.first_o" *) wire [6:0] first_sm;
  (* probe = "dut.*.u_contract.uncut_q" *) wire [SMS-1:0] uncut;
  (* probe = "dut.*.u_contract.reached_q" *) wire [BW-1:0] reached;

  wire expected = launched_i && in_grid(chosen_i, grid_i);
  wire [1:0] range_owners, range_copies, queue_owners, queue_copies;
  wire [1:0] in_table, in_queues;  // {step, deliver}: where the block of that stage is coming from
  wire forgetting;  // a queue is full, so the next launch will cut anew
  wire [SMS-1:0] robbable;

  table_lemmas #(.SMS(SMS), .XW(XW), .YW(YW)) u_table (
      .launched_i  (started_i && launched_i),
      .grid_i      (grid),
      .chosen_i    (chosen_i),
      .backward_i  (backward),
      .stealing_i  (stealing),
      .step_sm_i   (step_sm),
      .deliver_sm_i(deliver_sm),
      .uncut_i     (uncut),
      .stages_o    (in_table),
      .owners_o    (range_owners),
      .copies_o    (range_copies)
  );

  generate
    if (QUEUE > 0) begin : g_queues
      (* probe = "dut.*.u_steal.thief_q" *) wire [SMS-1:0] thief;
      (* probe = "dut.*.u_steal.victims_q" *) wire [SMS-1:0] victims;
      (* probe = "dut.*.u_steal.rob_queue_q" *) wire rob_queue;
      wire [SMS-1:0] pushing = stealing && (stepping || delivering) ? thief : 0;

      queue_lemmas #(.DEPTH(QUEUE), .SMS(SMS), .BW(BW)) u_queues (
          .started_i      (started_i),
          .chosen_i       (chosen_i),
          .backward_i     (backward),
          .must_be_empty_i(!launched_i || |uncut),
          .pushing_i      (pushing),
          .stages_o       (in_queues),
          .any_full_o     (forgetting),
          .owners_o       (queue_owners),
          .copies_o       (queue_copies)
      );
      assign robbable = rob_queue ? queue_pending : range_pending;

      always @*
        if (started_i && stealing) begin
          thief_has_nothing : assert (thief == awaiting && (thief & queue_pending) == 0);
          victims_have_blocks : assert (!searching || |victims && (victims & ~robbable) == 0);
        end
    end else begin : g_no_queues
      assign {in_queues, forgetting, queue_owners, queue_copies, robbable} = 0;
      always @* if (started_i) nothing_is_stolen : assert (!stealing);
    end
  endgenerate

  wire [SMS-1:0] early = searching || reading ? 1 << read_sm : 0;
  wire [SMS-1:0] middle = stepping ? 1 << step_sm : 0;
  wire [SMS-1:0] late = delivering ? 1 << deliver_sm : 0;
  wire [SMS-1:0] sources = stealing ? robbable : (range_pending | queue_pending) & early;
  wire [2:0] travelling = searching + reading + stepping + delivering;
  wire [1:0] uncut_copies = one_if(expected && |uncut && chosen_i >= reached);

  assign awaiting_o = awaiting;
  assign copies_o   = tally(tally(range_copies, queue_copies), uncut_copies);

  always @*
    if (started_i) begin
      grid_is_kept : assert (grid == (launched_i ? grid_i : 0));
      first_sm_exists : assert (first_sm < SMS);
      stages_name_sms :
      assert ({|early, |middle, |late} == {searching || reading, stepping, delivering});
      stages_are_awaited : assert (awaiting == (early | middle | late));
      stages_differ : assert ((early & middle | early & late | middle & late) == 0);
      steals_go_alone : assert (stealing ? travelling == 1 && uncut == 0 : !searching);
      source_has_a_block : assert (!reading || |(sources & 1 << source));
      one_source_in_each_stage :
      assert ((in_table | in_queues) == {stepping, delivering} && (in_table & in_queues) == 0);
      nothing_before_a_launch : assert (launched_i || range_pending == 0 && uncut == 0);
      if (launched_i) begin
        cut_is_at_a_bound : assert (uncut == 0 || is_bound(reached, grid));
        block_has_one_owner :
        assert (forgetting || tally(tally(range_owners, queue_owners), uncut_copies) == expected);
      end
    end
endmodule
