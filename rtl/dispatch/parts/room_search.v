// most-room's rounds: finds the SMs that could hold the most blocks of the head, and picks each once.
//
// It asks the ledger for the head's needs once, twice and so on, until no SM has that much, so that
// no SM needs a divider. An answer takes two cycles.
module room_search #(
    parameter SMS          = 15,
    parameter SM_BLOCKS    = 8,
    parameter SM_WARPS     = 48,
    parameter SM_REGISTERS = 32768,
    parameter SM_SHARED    = 49152,
    parameter EVENS_FIRST  = 0,
    parameter NW           = 47  // bits of the amounts of sm_needs.vh
) (
    input  wire           clk_i,
    input  wire           rst_ni,
    input  wire           start_i,
    input  wire           unfinished_i,
    input  wire           open_i,
    input  wire [SMS-1:0] ready_i,
    input  wire [ NW-1:0] next_need_i,  // this and the next four are sm_ledger's
    input  wire [ NW-1:0] need_i,
    output wire           ask_o,
    output reg  [ NW-1:0] wanted_o,     // the level times need_i
    input  wire [SMS-1:0] fits_i,
    output reg  [SMS-1:0] next_o,       // one-hot, or zero: the SM whose turn it is
    output wire           picking_o,    // it is picked
    output wire [SMS-1:0] pick_o,
    output wire           busy_o
);
  `include "sm_needs.vh"
  localparam [SMS-1:0] NONE = 0;
  localparam [2*SMS-1:0] EVENS = {SMS{2'b01}};

  reg [SMS-1:0] found_q, round_q;  // the round, but for next_o
  reg asking_q, dealing_q;  // with neither, it is the cycle of a probe
  reg too_much_q;  // wanted_o has overflowed, so it is more than an SM has

  wire active = unfinished_i && open_i;
  wire probe = active && !asking_q && !dealing_q;
  wire rise = probe && |found_q;
  wire deal = probe && ~|found_q && |round_q;
  wire dealt = dealing_q && ~|next_o;

  assign ask_o     = unfinished_i && !too_much_q;
  assign picking_o = active && |(next_o & ready_i);
  assign pick_o    = active ? next_o & ready_i : NONE;
  assign busy_o    = rise || deal;

  // The level falls by one as a round begins, and by another as it ends.
  wire [NW-1:0] spare = ~wanted_o;

  always @(posedge clk_i)
    if (start_i) {too_much_q, wanted_o} <= {1'b0, next_need_i};
    else if (rise) begin
      too_much_q <= |`HEDDLE_EACH_NEED(need_i, >, spare);
      wanted_o   <= `HEDDLE_EACH_NEED(wanted_o, +, need_i);
    end else if (deal || dealt && wanted_o[BLOCKS_AT+:BLOCKS_W] != 1)
      {too_much_q, wanted_o} <= {1'b0, `HEDDLE_EACH_NEED(wanted_o, -, need_i)};

  wire [SMS-1:0] first, unused_above;
  wire [(SMS > 128 ? 8 : 7)-1:0] unused_sm;

  sm_search #(.SMS(SMS)) u_first (
      .set_i   (round_q),
      .ahead_i (EVENS_FIRST ? EVENS[SMS-1:0] : NONE),
      .enable_i(1'b1),
      .first_o (first),
      .sm_o    (unused_sm),
      .above_o (unused_above)
  );

  always @(posedge clk_i) begin
    found_q <= rst_ni ? fits_i : NONE;
    if (!rst_ni || start_i) {round_q, next_o, dealing_q, asking_q} <= {NONE, NONE, 1'b0, rst_ni};
    else begin
      if (rise) round_q <= found_q;
      else if (deal || picking_o) {round_q, next_o} <= {round_q & ~first, first};
      asking_q  <= rise || dealt;
      dealing_q <= deal || dealing_q && !dealt;
    end
  end

  `include "heddle_assert.vh"
  `HEDDLE_ASSERT(one_sm_is_next, ~|(next_o & next_o - 1'b1) && ~|(next_o & round_q))
  `HEDDLE_ASSERT(only_a_round_is_dealt, dealing_q || ~|next_o)
endmodule
