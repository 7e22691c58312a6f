// Scoreboards: each watches one scheduler's port, and raises $error at the first cycle whose outputs
// differ from the C reference's or break a rule. They drive nothing, so they can be bound:
//
//   bind warp_scheduler heddle_warp_scoreboard #(WARPS, BLOCKS, SLOTS, "mine.c") scoreboard (.*);
//
// REFERENCE and SETTINGS are heddle_open's. +heddle_reference= and +heddle_settings= replace them as
// the simulation starts. Leave open the optional inputs that the design lacks.

`define HEDDLE_SIGNAL(range, name) , input wire range name

module heddle_warp_scoreboard #(
    parameter int WARPS = 48,
    parameter int BLOCKS = 8,
    parameter int SLOTS = 2,
    parameter string REFERENCE = "",
    parameter string SETTINGS = ""
) (
    input wire clk_i,
    input wire rst_ni
    `include "heddle_warp_signals.svh"
);
  localparam string PORT = "warp";

  function automatic string sizes();
    return $sformatf("WARPS=%0d BLOCKS=%0d SLOTS=%0d", WARPS, BLOCKS, SLOTS);
  endfunction

  `define HEDDLE_SIGNALS "heddle_warp_signals.svh"
  `include "heddle_scoreboard.svh"
endmodule

`define HEDDLE_SIGNAL(range, name) , input wire range name

module heddle_block_scoreboard #(
    parameter int SMS = 15,
    parameter int SM_BLOCKS = 8,
    parameter int SM_WARPS = 48,
    parameter int SM_REGISTERS = 32768,
    parameter int SM_SHARED = 49152,
    parameter string REFERENCE = "",
    parameter string SETTINGS = ""
) (
    input wire clk_i,
    input wire rst_ni
    `include "heddle_block_signals.svh"
);
  localparam string PORT = "block";

  function automatic string sizes();
    return $sformatf("SMS=%0d SM_BLOCKS=%0d SM_WARPS=%0d SM_REGISTERS=%0d SM_SHARED=%0d", SMS,
                     SM_BLOCKS, SM_WARPS, SM_REGISTERS, SM_SHARED);
  endfunction

  `define HEDDLE_SIGNALS "heddle_block_signals.svh"
  `include "heddle_scoreboard.svh"
endmodule
