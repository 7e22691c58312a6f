// Holds divergent loads until there are MSHRs for them: "Load admission" in docs/warp-policies.md.
//
// The policy says in which order warps are admitted, which of them load freely, and what each pays
// on top. held_o depends on registers and load_i alone, so the policy's pick may follow it.
module warp_load_throttle #(
    parameter        WARPS    = 48,
    parameter        SLOTS    = 2,
    parameter [31:0] LINES    = 2,     // a load of more lines than this is divergent
    parameter        PATIENCE = 16384
) (
    // Signals of the port.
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
    input  wire [   WARPS-1:0] waiting_i,
    input  wire [   WARPS-1:0] issue_i,
    output wire [   WARPS-1:0] held_o,
    output wire [         7:0] demand_o,

    input  wire                   issuing_i,    // |issue_i, which the policy knows earlier
    input  wire [WARPS*WARPS-1:0] order_i,      // an order matrix with a group for each slot
    input  wire                   reordered_i,  // it may have changed at the last edge
    input  wire [      WARPS-1:0] cached_i,     // warps that are expected to hit: never charged
    output wire [      WARPS-1:0] candidate_o,  // the warp whose load is being priced
    input  wire [            5:0] surcharge_i,  // added to that price
    output wire                   settled_o
);
  wire [WARPS-1:0] fresh, divergent, first_wanting, admitted;
  wire lookups_settled, admission_settled;

  wire [WARPS-1:0] charged = divergent & ~cached_i;
  wire [WARPS-1:0] wanting = charged & ready_i & ~waiting_i;

  warp_divergence #(.WARPS(WARPS)) divergence (
      .clk_i            (clk_i),
      .rst_ni           (rst_ni),
      .learn_i          (load_done_i && |load_lines_i),
      .learn_pc_i       (load_pc_i),
      .learn_divergent_i(load_lines_i > LINES[5:0]),
      .load_i           (load_i),
      .pc_i             (pc_i),
      .issue_i          (issue_i),
      .fresh_o          (fresh),
      .divergent_o      (divergent),
      .settled_o        (lookups_settled)
  );

  matrix_arbiter #(.N(WARPS), .GROUPS(SLOTS)) favourites (
      .order_i  (order_i),
      .request_i(wanting),
      .grant_o  (first_wanting)
  );

  warp_admission #(.WARPS(WARPS), .SLOTS(SLOTS)) admission (
      .clk_i       (clk_i),
      .rst_ni      (rst_ni),
      .charged_i   (charged),
      .wanting_i   (wanting),
      .favourites_i(first_wanting),
      .reordered_i (reordered_i),
      .threads_i   (threads_i),
      .candidate_o (candidate_o),
      .surcharge_i (surcharge_i),
      .mshr_free_i (mshr_free_i),
      .mshr_idle_i (mshr_idle_i),
      .load_done_i (load_done_i),
      .load_warp_i (load_warp_i),
      .admitted_o  (admitted),
      .issue_i     (issue_i),
      .demand_o    (demand_o),
      .settled_o   (admission_settled)
  );

  warp_starvation_guard #(.WARPS(WARPS), .PATIENCE(PATIENCE)) guard (
      .clk_i    (clk_i),
      .rst_ni   (rst_ni),
      .exit_i   (exit_i),
      .issuing_i(issuing_i),
      .hold_i   (fresh | charged & ~admitted),
      .held_o   (held_o)
  );

  assign settled_o = lookups_settled && admission_settled;

  `include "heddle_assert.vh"
  `HEDDLE_ASSERT(issuing_means_an_issue, issuing_i == |issue_i)
  `HEDDLE_ASSERT(held_loads_stay, ~|(issue_i & held_o))
endmodule
