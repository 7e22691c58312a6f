// mine: a warp scheduler. As written it is gto: the last warp while it can issue, then the oldest.
// Make each change in its reference, mine.c, as well.
//
//   heddle verify --rtl mine.v
//   heddle run --rtl mine.v jacobi
module warp_scheduler #(
    parameter WARPS  = 48,
    parameter BLOCKS = 8,
    parameter SLOTS  = 2
) (
    `include "warp_ports.vh"
);
  // Looks after the barriers and the units. It gives the sets `launched`, `live`, `eligible`,
  // `last` (each slot's latest warp to issue) and `fetch_in_turn`, with a bit for each warp.
  `include "warp_core.vh"

  // In each slot: those of `pool` that are `wanted`, or all of them if none is.
  function [WARPS-1:0] prefer(input [WARPS-1:0] pool, input [WARPS-1:0] wanted);
    integer slot;
    begin
      prefer = pool & wanted;
      for (slot = 0; slot < SLOTS; slot = slot + 1)
        if (~|(pool & wanted & slot_warps(slot))) prefer = prefer | pool & slot_warps(slot);
    end
  endfunction

  wire [WARPS*WARPS-1:0] by_age;

  // The policy: each slot issues the oldest of its candidates.
  wire [WARPS-1:0] candidates = prefer(eligible, last);

  assign held_o   = NO_WARPS;       // the warps to keep from issuing
  assign fetch_o  = fetch_in_turn;  // the warp to fetch for
  assign demand_o = 8'd0;           // the MSHRs that a load is expected to need
  assign settled  = 1'b1;           // hold it low while state of yours moves by itself

  matrix_arbiter #(.N(WARPS), .GROUPS(SLOTS)) oldest (
      .order_i  (by_age),
      .request_i(candidates),
      .grant_o  (issue_o)
  );

  age_matrix #(.N(WARPS), .GROUPS(SLOTS)) age (
      .clk_i  (clk_i),
      .move_i (launched),
      .order_o(by_age)
  );
endmodule
