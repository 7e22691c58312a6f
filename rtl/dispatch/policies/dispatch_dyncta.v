// dyncta: as rr, within a limit on each SM's blocks that falls when the SM often waits for memory,
// and rises when it seldom does or is idle.
module dispatch_dyncta #(
    parameter SMS            = 15,
    parameter SM_BLOCKS      = 8,
    parameter SM_WARPS       = 48,
    parameter SM_REGISTERS   = 32768,
    parameter SM_SHARED      = 49152,
    parameter DYNCTA_SAMPLES = 8,
    parameter DYNCTA_IDLE    = 2,
    parameter DYNCTA_LOW     = 16,
    parameter DYNCTA_HIGH    = 48
) (
    output reg [8:0] stat_throttles_o,
    `include "block_ports.vh"
);
  `include "block_core.vh"

  // Means are compared as sums, which needs no divider.
  localparam PW = $clog2(DYNCTA_SAMPLES + 1), TW = 8 + PW;
  localparam [31:0] LAST = DYNCTA_SAMPLES - 1, MOST = SM_BLOCKS, IDLE = DYNCTA_IDLE * DYNCTA_SAMPLES;
  localparam [31:0] LOW = DYNCTA_LOW * DYNCTA_SAMPLES, HIGH = DYNCTA_HIGH * DYNCTA_SAMPLES;

  reg  [PW-1:0] samples_q;  // of this period, so far
  wire          restart = !rst_ni || launch_i;
  wire          review = sample_i && !launch_i && samples_q == LAST[PW-1:0];

  always @(posedge clk_i)
    if (restart || review) samples_q <= {PW{1'b0}};
    else if (sample_i) samples_q <= samples_q + 1'b1;

  wire [SMS-1:0] below_limit, throttled;

  genvar s;
  generate
    for (s = 0; s < SMS; s = s + 1) begin : g_sm
      reg  [CW-1:0] limit_q;
      reg  [TW-1:0] idle_q, stalls_q;
      wire [TW-1:0] idle = idle_q + {{PW{1'b0}}, idle_slots_i[8*s+:8]};
      wire [TW-1:0] stalls = stalls_q + {{PW{1'b0}}, memory_stalls_i[8*s+:8]};
      wire [CW-1:0] holds = resident[CW*s+:CW];
      wire [CW-1:0] lowered = (below_limit[s] ? holds : limit_q) - 1'b1;
      // The appended bits keep a comparison from being constant at a threshold of 0.
      wire          wants_more = idle > IDLE[TW-1:0] || {stalls, 1'b1} <= {LOW[TW-1:0], 1'b0};

      assign below_limit[s] = holds < limit_q;
      assign throttled[s] = review && !wants_more && {stalls, 1'b1} > {HIGH[TW-1:0], 1'b0} &&
                            |holds && |lowered;

      always @(posedge clk_i) begin
        if (restart || review) {idle_q, stalls_q} <= {2 * TW{1'b0}};
        else if (sample_i) {idle_q, stalls_q} <= {idle, stalls};

        if (restart) limit_q <= MOST[CW-1:0];
        else if (throttled[s]) limit_q <= lowered;
        else if (review && wants_more && limit_q != MOST[CW-1:0]) limit_q <= limit_q + 1'b1;
      end
    end
  endgenerate

  integer i;
  always @* begin
    stat_throttles_o = 9'd0;
    for (i = 0; i < SMS; i = i + 1) stat_throttles_o = stat_throttles_o + {8'd0, throttled[i]};
  end

  wire [SMS-1:0] candidates = ready_i & room & below_limit & {SMS{unfinished}};

  assign picking  = |candidates;
  assign valid_o  = picking;
  assign stolen_o = 1'b0;
  assign settled  = !sample_i;

  wire [SM_BITS-1:0] unused_first;

  dispatch_turn #(.ROTATE(1), .SMS(SMS)) u_turn (
      .clk_i       (clk_i),
      .rst_ni      (rst_ni),
      .launch_i    (launch_i),
      .done_i      (done_i),
      .request_i   (candidates),
      .second_i    ({SMS{1'b0}}),
      .use_second_i(1'b0),
      .pick_o      (pick),
      .sm_o        (sm_o),
      .first_o     (unused_first)
  );

  grid_walk #(.XW(XW), .YW(YW)) u_walk (
      .clk_i       (clk_i),
      .rst_ni      (rst_ni),
      .launch_i    (launch_i),
      .grid_i      (grid),
      .take_i      (picking),
      .block_o     (block),
      .unfinished_o(unfinished)
  );
endmodule
