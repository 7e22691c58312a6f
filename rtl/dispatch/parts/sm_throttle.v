// dyncta's limit on one SM's blocks. Samples are summed in one cycle, and reviewed in the next.
// Means are compared as sums, which needs no divider.
module sm_throttle #(
    parameter SM_BLOCKS = 8,
    parameter SAMPLES   = 8,
    parameter IDLE      = 2,
    parameter LOW       = 16,
    parameter HIGH      = 48,
    parameter CW        = $clog2(SM_BLOCKS + 1)
) (
    input  wire          clk_i,
    input  wire          restart_i,       // the limit becomes SM_BLOCKS
    input  wire          sample_i,
    input  wire          first_sample_i,  // of its period
    input  wire [   7:0] idle_i,
    input  wire [   7:0] stalls_i,
    input  wire          review_i,
    input  wire          may_throttle_i,
    input  wire [CW-1:0] holds_i,         // blocks; the next two change it
    input  wire          pick_i,
    input  wire          done_i,
    output reg           below_limit_o,   // may also be high with SM_BLOCKS blocks, and so no room
    output wire          throttled_o
);
  localparam TW = $clog2(255 * SAMPLES + 1);
  localparam [31:0] IDLE_SUM = IDLE * SAMPLES, LOW_SUM = LOW * SAMPLES, HIGH_SUM = HIGH * SAMPLES;
  localparam [CW-1:0] MOST = SM_BLOCKS[CW-1:0];

  reg  [TW-1:0] idle_q, stalls_q;
  wire [TW-1:0] idle = {{TW - 8{1'b0}}, idle_i}, stalls = {{TW - 8{1'b0}}, stalls_i};

  always @(posedge clk_i)
    if (sample_i) {idle_q, stalls_q} <= first_sample_i ? {idle, stalls} : {idle_q + idle, stalls_q + stalls};

  // The appended bits keep a comparison from being constant at a threshold of 0 or 255.
  reg [CW-1:0] limit_q;
  wire wants_more = {idle_q, 1'b0} >= {IDLE_SUM[TW-1:0], 1'b1} ||
                    {stalls_q, 1'b1} <= {LOW_SUM[TW-1:0], 1'b0};
  wire wants_fewer = {stalls_q, 1'b1} > {HIGH_SUM[TW-1:0], 1'b0};
  wire raised = review_i && wants_more && limit_q != MOST;

  assign throttled_o = review_i && !restart_i && may_throttle_i && !wants_more && wants_fewer &&
                       |(holds_i >> 1) && |(limit_q >> 1);

  // The count crosses the limit only from next to it, so tests for equality do, which are quick.
  // Only an SM that is below its limit is picked, and one that is throttled never is below it.
  wire one_below = holds_i == limit_q - 1'b1;
  wire at_limit = holds_i == limit_q;
  wire one_above = holds_i == limit_q + 1'b1;
  wire eased = done_i || raised;

  always @(posedge clk_i)
    if (restart_i) {limit_q, below_limit_o} <= {MOST, 1'b1};
    else if (throttled_o) {limit_q, below_limit_o} <= {(below_limit_o ? holds_i : limit_q) - 1'b1, 1'b0};
    else begin
      if (raised) limit_q <= limit_q + 1'b1;
      if (pick_i) below_limit_o <= eased || !one_below;
      else if (eased && at_limit || done_i && raised && one_above) below_limit_o <= 1'b1;
    end
endmodule
