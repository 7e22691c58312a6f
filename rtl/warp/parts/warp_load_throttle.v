// Holds divergent loads until there are MSHRs for them: "Load admission" in docs/warp-policies.md.
//
// The policy says which warps load freely, and what each of the others pays on top. held_o depends
// on registers and load_i alone, so the policy's search for the oldest warp may follow it. An
// admitted load goes first, so demand_o need not wait for that search.
module warp_load_throttle #(
    parameter        WARPS    = 48,
    parameter        SLOTS    = 2,
    parameter [31:0] LINES    = 2,     // a load of more lines than this is divergent
    parameter        PATIENCE = 16384,
    parameter        QUADS    = (WARPS + 3) / 4
) (
    // Signals of the port and the core.
    input  wire                clk_i,
    input  wire                rst_ni,
    input  wire [   WARPS-1:0] ready_i,
    input  wire [   WARPS-1:0] load_i,
    input  wire [WARPS*16-1:0] pc_i,
    input  wire [ WARPS*6-1:0] threads_i,
    input  wire                exit_i,
    input  wire [         7:0] mshr_free_i,
    input  wire                mshr_idle_i,
    input  wire                load_done_i,
    input  wire [         5:0] load_warp_i,
    input  wire [         5:0] load_lines_i,
    input  wire [         5:0] load_pc_i,     // its low bits
    input  wire [   WARPS-1:0] live_i,
    input  wire [   WARPS-1:0] waiting_i,
    input  wire [   WARPS-1:0] eligible_i,
    input  wire [   WARPS-1:0] last_i,
    output reg  [   WARPS-1:0] issue_o,
    output wire [   WARPS-1:0] held_o,
    output wire [         7:0] demand_o,

    input  wire [QUADS*QUADS-1:0] by_age_i,     // from warp_quad_age
    input  wire [      WARPS-1:0] oldest_i,     // one eligible warp from each slot that has any
    input  wire [      WARPS-1:0] cached_i,     // warps that are expected to hit: never charged
    output wire [      WARPS-1:0] priced_o,     // the warp whose load is being priced,
    output wire [            5:0] rank_o,       // its rank,
    input  wire [            5:0] surcharge_i,  // and what is added to its price
    output wire                   settled_o
);
  `include "warp_slots.vh"

  wire [WARPS-1:0] fresh, charged, offered;
  wire [5:0] candidate;
  wire [6:0] price;
  wire passes, admission_settled, budget_settled;

  wire [WARPS-1:0] admitted = offered & charged;
  wire [WARPS-1:0] spender = eligible_i & admitted;
  wire [WARPS-1:0] greedy = eligible_i & last_i;

  integer s;
  always @* begin
    issue_o = spender;
    for (s = 0; s < SLOTS; s = s + 1) begin
      if (~|(spender & slot_warps(s))) issue_o = issue_o | greedy & slot_warps(s);
      if (~|(eligible_i & (last_i | admitted) & slot_warps(s)))
        issue_o = issue_o | oldest_i & slot_warps(s);
    end
  end

  warp_divergence #(.WARPS(WARPS), .SLOTS(SLOTS)) divergence (
      .clk_i            (clk_i),
      .rst_ni           (rst_ni),
      .learn_i          (load_done_i && |load_lines_i),
      .learn_pc_i       (load_pc_i),
      .learn_divergent_i(load_lines_i > LINES[5:0]),
      .load_i           (load_i),
      .pc_i             (pc_i),
      .cached_i         (cached_i),
      .issue_i          (issue_o),
      .fresh_o          (fresh),
      .charged_o        (charged)
  );

  warp_admission #(.WARPS(WARPS)) admission (
      .clk_i      (clk_i),
      .rst_ni     (rst_ni),
      .by_age_i   (by_age_i),
      .live_i     (live_i),
      .charged_i  (charged & ~waiting_i),
      .ready_i    (ready_i),
      .threads_i  (threads_i),
      .priced_o   (priced_o),
      .rank_o     (rank_o),
      .surcharge_i(surcharge_i),
      .warp_o     (candidate),
      .price_o    (price),
      .passes_i   (passes),
      .offered_o  (offered),
      .spend_i    (|spender),
      .settled_o  (admission_settled)
  );

  warp_mshr_budget budget (
      .clk_i      (clk_i),
      .rst_ni     (rst_ni),
      .mshr_free_i(mshr_free_i),
      .mshr_idle_i(mshr_idle_i),
      .load_done_i(load_done_i),
      .load_warp_i(load_warp_i),
      .warp_i     (candidate),
      .price_i    (price),
      .passes_o   (passes),
      .spend_i    (|spender),
      .settled_o  (budget_settled)
  );

  warp_starvation_guard #(.WARPS(WARPS), .PATIENCE(PATIENCE)) guard (
      .clk_i    (clk_i),
      .rst_ni   (rst_ni),
      .exit_i   (exit_i),
      .issuing_i(|eligible_i),
      .hold_i   (fresh | charged & ~offered),
      .held_o   (held_o)
  );

  assign demand_o  = |spender ? {1'b0, price} : 8'd0;
  assign settled_o = admission_settled && budget_settled && ~|{fresh, charged & cached_i};

  `include "heddle_assert.vh"
  `HEDDLE_ASSERT(held_loads_stay, ~|(issue_o & held_o))
endmodule
