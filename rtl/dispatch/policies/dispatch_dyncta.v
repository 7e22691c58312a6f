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
    output wire [8:0] stat_throttles_o,
    `include "block_ports.vh"
);
  `include "sharing_core.vh"

  localparam PW = $clog2(DYNCTA_SAMPLES + 1);
  localparam [31:0] LAST = DYNCTA_SAMPLES - 1;

  reg [PW-1:0] samples_q;  // of this period, so far
  reg review_q, reviewed_q;  // a period's last sample came one cycle ago, or two
  wire restart = !rst_ni || start;
  wire last_sample = sample_i && !restart && samples_q == LAST[PW-1:0];

  always @(posedge clk_i) begin
    if (restart || last_sample) samples_q <= {PW{1'b0}};
    else if (sample_i) samples_q <= samples_q + 1'b1;
    {review_q, reviewed_q} <= {last_sample, rst_ni && review_q};
  end

  wire [SMS-1:0] below_limit, throttled;

  genvar s;
  generate
    for (s = 0; s < SMS; s = s + 1) begin : g_sm
      sm_throttle #(
          .SM_BLOCKS(SM_BLOCKS),
          .SAMPLES  (DYNCTA_SAMPLES),
          .IDLE     (DYNCTA_IDLE),
          .LOW      (DYNCTA_LOW),
          .HIGH     (DYNCTA_HIGH)
      ) u_throttle (
          .clk_i         (clk_i),
          .restart_i     (restart),
          .sample_i      (sample_i),
          .first_sample_i(~|samples_q),
          .idle_i        (idle_slots_i[8*s+:8]),
          .stalls_i      (memory_stalls_i[8*s+:8]),
          .review_i      (review_q),
          .may_throttle_i(!cooperative),
          .holds_i       (resident[CW*s+:CW]),
          .pick_i        (pick[s]),
          .done_i        (done_i[s]),
          .below_limit_o (below_limit[s]),
          .throttled_o   (throttled[s])
      );
    end
  endgenerate

  sm_counter #(.SMS(SMS)) u_throttles (
      .clk_i  (clk_i),
      .rst_ni (rst_ni),
      .set_i  (throttled),
      .count_o(stat_throttles_o)
  );

  assign valid_o    = picking;
  assign stolen_o   = 1'b0;
  assign may_start  = 1'b1;
  assign may_resume = 1'b1;
  assign busy       = sample_i || review_q || reviewed_q;

  dispatch_in_turn #(.SMS(SMS), .XW(XW), .YW(YW), .KW(KW)) u_in_turn (
      .clk_i       (clk_i),
      .rst_ni      (rst_ni),
      .done_i      (done_i),
      .start_i     (start),
      .from_queue_i(from_queue),
      .resume_i    (resume),
      .grid_i      (grid),
      .head_i      (head),
      .next_head_i (next_head),
      .open_i      (open),
      .candidates_i(ready_i & room & below_limit),
      .picking_o   (picking),
      .pick_o      (pick),
      .sm_o        (sm_o),
      .block_o     (block),
      .unfinished_o(unfinished)
  );
endmodule
