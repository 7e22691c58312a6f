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
  localparam [BARRIERS-1:0] BARRIER_0 = 1;

  // The barrier at which each block waits for all its warps. An exit may complete it.
  reg [BITS-1:0] whole_q[0:BLOCKS-1];
  reg [BLOCKS-1:0] has_whole_q;

  wire arrive_whole = arrive_i && arrive_warps_i == 6'd0;
  wire whole_completes = complete_o && whole_q[block_o] == barrier_o;
  wire still_has_whole = has_whole_q[block_i] && !(whole_completes && block_o == block_i);

  always @(posedge clk_i) begin
    if (arrive_whole) whole_q[block_i] <= arrive_barrier_i;
    if (whole_completes) has_whole_q[block_o] <= 1'b0;
    if (arrive_whole) has_whole_q[block_i] <= 1'b1;
    if (!rst_ni) has_whole_q <= {BLOCKS{1'b0}};
  end

  // The lookup.
  reg                arrival_q;  // the event is an arrival, to be counted
  reg                may_complete_q;
  reg [         4:0] needed_q;   // earlier arrivals that, with this event, complete the barrier
  reg [BARRIERS-1:0] checked_q;  // barrier_o, decoded a cycle early

  wire arrive_counted = arrive_i && !arrive_whole;
  wire checks_whole = !open_i && (arrive_whole || exit_i && still_has_whole);
  wire [BITS-1:0] barrier = arrive_i ? arrive_barrier_i : whole_q[block_i];

  always @(posedge clk_i) begin
    arrival_q      <= rst_ni && arrive_i;
    may_complete_q <= rst_ni && (arrive_counted || checks_whole);
    if (arrive_i || exit_i) begin
      needed_q  <= arrive_counted ? arrive_warps_i[4:0] - 5'd1 : others_i;
      barrier_o <= barrier;
      checked_q <= BARRIER_0 << barrier;
      block_o   <= block_i;
    end
  end

  // The check. A barrier outside counting_q has no arrivals, so clearing needs no second port.
  // No event needs more than 31 earlier arrivals, so a count stops there.
  reg [4:0] arrived_q[0:BARRIERS-1];
  reg [BARRIERS-1:0] counting_q;

  reg [4:0] arrived;
  integer k;
  always @* begin
    arrived = 5'd0;
    for (k = 0; k < BARRIERS; k = k + 1)
      arrived = arrived | arrived_q[k] & {5{checked_q[k] && counting_q[k]}};
  end

  assign complete_o = may_complete_q && arrived >= needed_q;

  always @(posedge clk_i) begin
    if (arrival_q) arrived_q[barrier_o] <= &arrived ? arrived : arrived + 5'd1;
    counting_q <= (counting_q | checked_q & {BARRIERS{arrival_q}}) &
                  ~(checked_q & {BARRIERS{complete_o}}) & ~clear_i;
  end

  `include "heddle_assert.vh"
  `HEDDLE_ASSERT(one_event_a_cycle, !(exit_i && arrive_i))
endmodule
