// The rules of docs/block-port.md, for the dispatcher that the macro POLICY names. The inputs are
// free but for the model's promises, so any sequence of launches, resets, stalls and finishing
// orders is covered. LEMMAS, which look inside the design, make the rules inductive, and are proved
// with them: "walk" for a policy on grid_walk, "ranges" or "steal" for one on dispatch_ranges.
`ifndef HEDDLE_XW
`define HEDDLE_XW 3
`define HEDDLE_YW 2
`endif
`include "any_cutter.vh"
`include "block_port_rules.vh"

module block_proof #(
    parameter           SMS       = 5,
    parameter           SM_BLOCKS = 3,
    parameter           NW        = 3,  // bits of each need
    parameter [8*6-1:0] LEMMAS    = ""
) (
    `include "block_ports.vh"
);
  localparam XW = `HEDDLE_XW, YW = `HEDDLE_YW, BW = XW + 2 * YW;
  `include "grid.vh"
  `include "tally.vh"
  localparam CAPACITY = 2 ** NW - 2;  // of warps, registers and shared memory
  localparam BARRIERS = SM_BLOCKS < 8 ? 16 : 2 * SM_BLOCKS;
  localparam CW = $clog2(SM_BLOCKS + 1);
  localparam STEAL_QUEUE = 2;

  // Connected by name.
  `POLICY #(
`ifdef STEALS
      .STEAL_QUEUE (STEAL_QUEUE),
`endif
      .SMS         (SMS),
      .SM_BLOCKS   (SM_BLOCKS),
      .SM_WARPS    (CAPACITY),
      .SM_REGISTERS(CAPACITY),
      .SM_SHARED   (CAPACITY)
  ) dut ();

  wire [BW-1:0] grid = {grid_z_i, grid_y_i, grid_x_i}, block = {z_o, y_o, x_o};

  // What the model remembers. One block, chosen freely and then fixed, stands for all of them.
  reg started_q = 1'b0;
  reg launched_q, relaunched_q, seen_q;
  reg [SMS-1:0] promised_q;
  reg [4:0] barriers_q;
  reg [SMS*CW-1:0] held_q;
  (* anyconst *) reg [BW-1:0] chosen;

  // And what the rules remember.
  (* probe = "rules.may_be_busy_q" *) wire may_be_busy;
  (* probe = "rules.grid_?_q" *) wire [BW-1:0] grid_q;
  (* probe = "rules.need_warps_q" *) wire [6:0] warps_q;
  (* probe = "rules.need_registers_q" *) wire [23:0] registers_q;
  (* probe = "rules.need_shared_q" *) wire [23:0] shared_q;
  wire [3*NW-1:0] needs_q = {warps_q[NW-1:0], registers_q[NW-1:0], shared_q[NW-1:0]};

  wire [SMS-1:0] delivered = valid_o ? 1 << sm_o : 0;
  wire expected = launched_q && in_grid(chosen, grid_q);
  reg [SMS-1:0] occupied;
  reg [5:0] on_sm;  // the blocks of the SM that gets one

  integer s, t;
  always @* begin
    on_sm = 0;
    for (s = 0; s < SMS; s = s + 1) begin
      occupied[s] = held_q[s*CW+:CW] != 0;
      if (delivered[s]) on_sm[CW-1:0] = held_q[s*CW+:CW];
    end
  end

  always @(posedge clk_i) begin
    started_q    <= 1'b1;
    launched_q   <= rst_ni && (launched_q || launch_i);
    relaunched_q <= rst_ni && (relaunched_q || seen_q && launch_i);
    seen_q       <= rst_ni && !launch_i && (seen_q || valid_o && block == chosen);
    promised_q   <= rst_ni ? ready_i & ~delivered : 0;
    if (launch_i) barriers_q <= need_barriers_i;
    for (t = 0; t < SMS; t = t + 1)
      held_q[t*CW+:CW] <= rst_ni ? held_q[t*CW+:CW] + delivered[t] - done_i[t] : 0;
  end

  // The facts of block_rules.def.
  wire unknown = 1'b0, drifted = 1'b0, failed_o;
  wire watched = block == chosen, repeated = seen_q, left = expected && !seen_q;
  wire sm_ready = |(delivered & ready_i), running = |occupied, all_ready = &ready_i;

  block_port_rules #(
      .SMS(SMS), .SM_BLOCKS(SM_BLOCKS), .SM_WARPS(CAPACITY), .SM_REGISTERS(CAPACITY),
      .SM_SHARED(CAPACITY), .XW(XW), .YW(YW)
  ) rules (`BLOCK_PORT_RULES_PINS);

  wire live = started_q && rst_ni;
  wire dut_holds_still = live && quiet_o;

  always @* begin
    if (!started_q) assume (!rst_ni);
    if (live) begin
      assume ((promised_q & ~ready_i) == 0 && (done_i & ~occupied) == 0);
      if (launch_i) begin
        assume (!may_be_busy && in_grid(0, grid) && need_barriers_i <= 16);
        assume (need_warps_i <= CAPACITY && need_registers_i <= CAPACITY && need_shared_i <= CAPACITY);
      end

      not_idle_while_delivering : assert (!(idle_o && valid_o));
      if (LEMMAS != "") barriers_suffice : assert (!valid_o || (on_sm + 1) * barriers_q <= BARRIERS);
      rests_only_for_the_sms : assert (!quiet_o || idle_o || running || !all_ready);

      if (LEMMAS != "") an_sm_fills : cover (valid_o && on_sm == SM_BLOCKS - 1);
      quiet_in_a_kernel : cover (quiet_o && !idle_o);
      second_kernel_ends : cover (relaunched_q && idle_o && seen_q && chosen != 0);
      if (LEMMAS == "steal") a_block_is_stolen : cover (stolen_o);
    end
  end

  generate
    if (LEMMAS != "") begin : g_lemmas
      wire [SMS-1:0] awaiting;  // the SMs with a block in transit
      wire [1:0] copies;  // a tally of the places from which the chosen block is still to come

      always @*
        if (started_q) begin
          block_is_in_one_place : assert (tally(one_if(seen_q), copies) == expected);
          a_grid_has_blocks : assert (!launched_q || in_grid(0, grid_q));
          ready_was_promised : assert ((awaiting & ~promised_q) == 0);
          rules_rest_until_a_launch : assert (launched_q || !may_be_busy && grid_q == 0);
          needs_are_narrow : assert ({warps_q >> NW, registers_q >> NW, shared_q >> NW} == 0);
          idle_lasts : assert (may_be_busy || idle_o);
        end

      resources_lemmas #(
          .SMS(SMS), .SM_BLOCKS(SM_BLOCKS), .NW(NW), .CAPACITY(CAPACITY), .BARRIERS(BARRIERS)
      ) u_resources (
          .started_i (started_q),
          .launched_i(launched_q),
          .needs_i   (needs_q),
          .barriers_i(barriers_q),
          .held_i    (held_q),
          .awaiting_i(awaiting)
      );

      if (LEMMAS == "walk") begin : g_walk
        (* probe = "dut.u_walk.grid_q" *) wire [BW-1:0] walked;
        (* probe = "dut.u_walk.block_o" *) wire [BW-1:0] next;
        (* probe = "dut.u_walk.unfinished_o" *) wire unfinished;

        assign awaiting = 0;
        assign copies   = one_if(expected && unfinished && chosen >= next);
        always @*
          if (started_q && unfinished)
            next_is_a_block : assert (launched_q && walked == grid_q && in_grid(next, walked));
      end else begin : g_ranges
        localparam QUEUE = LEMMAS == "steal" ? STEAL_QUEUE : 0;
        ranges_lemmas #(.QUEUE(QUEUE), .SMS(SMS), .XW(XW), .YW(YW)) u_ranges (
            .started_i (started_q),
            .launched_i(launched_q),
            .grid_i    (grid_q),
            .chosen_i  (chosen),
            .awaiting_o(awaiting),
            .copies_o  (copies)
        );
      end
    end
  endgenerate
endmodule
