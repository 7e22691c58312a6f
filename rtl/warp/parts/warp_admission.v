// Lets charged loads issue one at a time, each only if its predicted misses fit the free MSHRs that
// earlier ones have not reserved. With nothing outstanding any load fits, so that the SM
// cannot deadlock.
//
// Three stages keep the arithmetic out of the pick: choose a candidate, price it, test the price.
module warp_admission #(
    parameter WARPS = 48,
    parameter SLOTS = 2
) (
    input wire clk_i,
    input wire rst_ni,

    input  wire [  WARPS-1:0] charged_i,     // warps whose next instruction needs admission
    input  wire [  WARPS-1:0] wanting_i,     // those of them that could issue
    input  wire [  WARPS-1:0] favourites_i,  // one of those from each slot that has any
    input  wire               reordered_i,   // those may have changed, although wanting_i has not
    input  wire [WARPS*6-1:0] threads_i,
    output reg  [  WARPS-1:0] candidate_o,
    input  wire [        5:0] surcharge_i,   // added to the candidate's price

    input wire [7:0] mshr_free_i,
    input wire       mshr_idle_i,
    input wire       load_done_i,
    input wire [5:0] load_warp_i,

    output wire [WARPS-1:0] admitted_o,  // at most one charged warp
    input  wire [WARPS-1:0] issue_i,
    output wire [      7:0] demand_o,
    output wire             settled_o
);
  `include "warp_masks.vh"

  reg [WARPS-1:0] priced_q, offered_q;
  reg [6:0] price_q, cost_q;  // of those two warps, in MSHRs
  reg fits_q;
  reg [WARPS-1:0] owing_q;  // warps with an admitted load that has not been reported
  reg [7:0] reserved_q;     // the cost of the loads admitted since owing_q was last empty

  assign admitted_o = fits_q ? offered_q & charged_i : NO_WARPS;
  wire spending = |(issue_i & admitted_o);
  assign demand_o = spending ? {1'b0, cost_q} : 8'd0;

  wire [WARPS-1:0] picked;

  warp_turns #(.WARPS(WARPS), .SLOTS(SLOTS)) turns (
      .clk_i       (clk_i),
      .rst_ni      (rst_ni),
      .request_i   (wanting_i),
      .favourites_i(favourites_i),
      .pass_i      (spending),
      .grant_o     (picked)
  );

  // Half of one warp's active threads, rounded up, and the surcharge.
  function [6:0] price(input [WARPS-1:0] whom);
    integer w;
    reg [5:0] threads;
    begin
      threads = 6'd0;
      for (w = 0; w < WARPS; w = w + 1) threads = threads | threads_i[w*6+:6] & {6{whom[w]}};
      price = {2'b00, threads[5:1]} + {6'd0, threads[0]} + {1'b0, surcharge_i};
    end
  endfunction

  wire in_budget = {2'b00, price_q} + {1'b0, reserved_q} <= {1'b0, mshr_free_i};
  wire affordable = |price_q && (in_budget || ~|owing_q && mshr_idle_i);
  wire [7:0] still_reserved = |owing_q ? reserved_q : 8'd0;

  always @(posedge clk_i)
    if (!rst_ni) begin
      {candidate_o, priced_q, offered_q, owing_q} <= {4{NO_WARPS}};
      {price_q, cost_q, fits_q, reserved_q} <= 0;
    end else begin
      candidate_o <= picked;

      priced_q <= candidate_o;
      if (|candidate_o) price_q <= price(candidate_o);
      else price_q <= 7'd0;

      offered_q <= priced_q;
      cost_q    <= price_q;
      fits_q    <= affordable && !spending;

      owing_q    <= owing_q & ~warp_if(load_done_i, load_warp_i) | issue_i & admitted_o;
      reserved_q <= spending ? still_reserved + {1'b0, cost_q} : still_reserved;
    end

  // The pipeline has drained once its inputs have stood still for three cycles.
  reg [WARPS-1:0] wanted_q;
  reg [1:0] restless_q;
  wire restless = load_done_i || wanting_i != wanted_q || reordered_i;

  always @(posedge clk_i) begin
    wanted_q   <= rst_ni ? wanting_i : NO_WARPS;
    restless_q <= rst_ni ? {restless_q[0], restless} : 2'b00;
  end

  assign settled_o = ~|{restless, restless_q} && fits_q == affordable;

  `include "heddle_assert.vh"
  `HEDDLE_ASSERT(only_charged_warps_want, ~|(wanting_i & ~charged_i))
  `HEDDLE_ASSERT(favourites_are_wanting, ~|(favourites_i & ~wanting_i))
endmodule
