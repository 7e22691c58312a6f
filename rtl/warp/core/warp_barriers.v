// Counts arrivals at the SM's barriers, and says when one completes.
//
// An arrival or exit first looks up how many arrivals its barrier needs. In the next cycle that
// barrier is checked: its count is read, compared and written. There is one such event a cycle, so
// the counts share a single incrementer and comparator.
module warp_barriers #(
    parameter BLOCKS     = 8,
    parameter BARRIERS   = 16,
    parameter BLOCK_BITS = BLOCKS > 1 ? $clog2(BLOCKS) : 1,
    parameter BITS       = $clog2(BARRIERS)
) (
    input wire clk_i,
    input wire rst_ni,

    input wire [  BARRIERS-1:0] clear_i,           // the barriers of a block that is starting
    input wire                  exit_i,
    input wire                  arrive_i,
    input wire [      BITS-1:0] arrive_barrier_i,
    input wire [           5:0] arrive_warps_i,
    input wire [BLOCK_BITS-1:0] block_i,           // of the warp that exits or arrives
    input wire [           4:0] others_i,          // that block's other live warps
    input wire                  open_i,            // that block is still being launched

    output wire                  complete_o,
    output reg  [      BITS-1:0] barrier_o,   // the barrier being checked
    output reg  [BLOCK_BITS-1:0] block_o      // and its block
);
  localparam [BARRIERS-1:0] NO_BARRIERS = 0, BARRIER_0 = 1;

  // The barrier at which each block waits for all its warps. An exit may complete it.
  reg [BITS-1:0] whole_q[0:BLOCKS-1];
  reg [BLOCKS-1:0] has_whole_q;
  reg is_whole_q;  // barrier_o is that of block_o

  wire arrive_whole = arrive_i && arrive_warps_i == 6'd0;

  always @(posedge clk_i) begin
    if (arrive_whole) whole_q[block_i] <= arrive_barrier_i;
    if (complete_o && is_whole_q) has_whole_q[block_o] <= 1'b0;
    if (arrive_whole) has_whole_q[block_i] <= 1'b1;
    if (!rst_ni) has_whole_q <= {BLOCKS{1'b0}};
  end

  // The lookup.
  reg                arrival_q;  // the event is an arrival, to be counted
  reg                may_complete_q;
  reg [         4:0] needed_q;   // earlier arrivals that, with this event, complete the barrier
  reg [BARRIERS-1:0] checked_q;  // barrier_o, decoded a cycle early

  // An exit may check a barrier that is just completing. Its waiters are live, so that check fails.
  wire arrive_counted = arrive_i && !arrive_whole;
  wire checks_whole = !open_i && (arrive_whole || exit_i && has_whole_q[block_i]);
  wire [BITS-1:0] whole = whole_q[block_i];
  wire [BITS-1:0] barrier = arrive_i ? arrive_barrier_i : whole;

  always @(posedge clk_i) begin
    arrival_q      <= rst_ni && arrive_i;
    may_complete_q <= rst_ni && (arrive_counted || checks_whole);
    if (arrive_i || exit_i) begin
      needed_q   <= arrive_counted ? arrive_warps_i[4:0] - 5'd1 : others_i;
      barrier_o  <= barrier;
      checked_q  <= BARRIER_0 << barrier;
      block_o    <= block_i;
      is_whole_q <= !arrive_counted || arrive_barrier_i == whole;
    end
  end

  // The check. No event needs more than 31 earlier arrivals, so a count stops there.
  wire [5*BARRIERS-1:0] counts;
  wire [4:0] arrived;

  planes_read #(.N(BARRIERS), .BITS(5)) count_of_checked (
      .planes_i(counts),
      .entry_i (checked_q),
      .value_o (arrived)
  );

  assign complete_o = may_complete_q && arrived >= needed_q;

  plane_registers #(.N(BARRIERS), .BITS(5)) arrivals (
      .clk_i      (clk_i),
      .enable_i   (1'b1),
      .decrement_i(NO_BARRIERS),
      .write_i    (checked_q & {BARRIERS{arrival_q || may_complete_q}}),
      .value_i    (complete_o ? 5'd0 : arrived + {4'd0, arrival_q && ~&arrived}),
      .clear_i    (clear_i),
      .planes_o   (counts)
  );

  `include "heddle_assert.vh"
  `HEDDLE_ASSERT(one_event_a_cycle, !(exit_i && arrive_i))
endmodule
