// Takes one charged load at a time through the stages of "Load admission" in docs/warp-policies.md.
// Only that candidate's rank is worked out, so no warp needs a register for its own.
module warp_admission #(
    parameter WARPS = 48,
    parameter QUADS = (WARPS + 3) / 4
) (
    input wire clk_i,
    input wire rst_ni,

    input wire [QUADS*QUADS-1:0] by_age_i,   // from warp_quad_age
    input wire [      WARPS-1:0] live_i,
    input wire [      WARPS-1:0] charged_i,  // runnable warps whose load needs admission
    input wire [      WARPS-1:0] ready_i,
    input wire [    WARPS*6-1:0] threads_i,

    output wire [WARPS-1:0] priced_o,     // the candidate, in the cycle in which it is priced,
    output reg  [      5:0] rank_o,       // its rank,
    input  wire [      5:0] surcharge_i,  // and what it pays on top
    output reg  [      5:0] warp_o,       // its number and price, up to the cycle after it issues
    output reg  [      6:0] price_o,
    input  wire             passes_i,
    output reg  [WARPS-1:0] offered_o,    // it, admitted if it is still charged
    input  wire             spend_i,      // it issues
    output wire             settled_o
);
  localparam FOURS = (QUADS + 3) / 4;
  `include "warp_masks.vh"
  `include "warp_quads.vh"

  reg searching_q, measuring_q, counting_q, pricing_q, testing_q;  // the stage, one-hot
  reg [WARPS-1:0] candidate_q;
  reg [3*FOURS-1:0] tallies_q;  // of the older live quads, four at a time

  wire [WARPS-1:0] wanting = charged_i & ready_i;
  wire [QUADS-1:0] asking = quads_of(wanting), own = quads_of(candidate_q);
  wire [QUADS-1:0] first, behind;
  wire [QUADS-1:0] older = ~behind & ~own;

  matrix_arbiter #(.N(QUADS)) search (
      .order_i  (by_age_i),
      .request_i(asking),
      .grant_o  (first)
  );

  matrix_behind #(.N(QUADS)) after_candidate (
      .order_i  (by_age_i),
      .entries_i(own),
      .behind_o (behind)
  );

  function [5:0] number_of(input [WARPS-1:0] whom);
    integer w;
    begin
      number_of = 6'd0;
      for (w = 0; w < WARPS; w = w + 1) number_of = number_of | w[5:0] & {6{whom[w]}};
    end
  endfunction

  function [5:0] threads_of(input [WARPS-1:0] whom);
    integer w;
    begin
      threads_of = 6'd0;
      for (w = 0; w < WARPS; w = w + 1) threads_of = threads_of | threads_i[w*6+:6] & {6{whom[w]}};
    end
  endfunction

  function [3*FOURS-1:0] tallies_of(input [QUADS-1:0] quads);
    integer q;
    begin
      tallies_of = 0;
      for (q = 0; q < QUADS; q = q + 1)
        tallies_of[q/4*3+:3] = tallies_of[q/4*3+:3] + {2'b00, quads[q]};
    end
  endfunction

  function [3:0] sum_of(input [3*FOURS-1:0] tallies);
    integer t;
    begin
      sum_of = 4'd0;
      for (t = 0; t < FOURS; t = t + 1) sum_of = sum_of + {1'b0, tallies[t*3+:3]};
    end
  endfunction

  wire stands = |(candidate_q & charged_i);
  wire overtaken = |(asking & older);
  wire stays = testing_q && stands && !overtaken;
  wire dropped = searching_q ? ~|wanting : !stands || testing_q && overtaken;

  always @(posedge clk_i) begin
    searching_q <= !rst_ni || dropped || spend_i;
    measuring_q <= rst_ni && searching_q && |wanting;
    counting_q  <= rst_ni && measuring_q && stands;
    pricing_q   <= rst_ni && counting_q && stands;
    testing_q   <= rst_ni && (pricing_q && stands || stays && !spend_i);
    offered_o   <= rst_ni && stays && passes_i ? candidate_q : NO_WARPS;

    if (searching_q && |wanting) candidate_q <= lowest_in(first, wanting);
    if (measuring_q) begin
      warp_o    <= number_of(candidate_q);
      tallies_q <= tallies_of(older & quads_of(live_i));
      price_o   <= {1'b0, threads_of(candidate_q)};
    end
    if (counting_q) begin
      rank_o  <= {sum_of(tallies_q), warp_o[1:0]};
      price_o <= {2'b00, price_o[5:1]} + {6'd0, price_o[0]};
    end
    if (pricing_q) price_o <= price_o + {1'b0, surcharge_i};
  end

  assign priced_o  = pricing_q ? candidate_q : NO_WARPS;
  assign settled_o = searching_q ? ~|wanting : stays && ~|{offered_o, passes_i};

  `include "heddle_assert.vh"
  `HEDDLE_ASSERT(only_an_offered_warp_spends, !spend_i || testing_q && |(offered_o & charged_i))
  `HEDDLE_ASSERT(one_candidate, searching_q || ~|(candidate_q & candidate_q - 1'b1))
  `HEDDLE_ASSERT(only_the_candidate_is_offered, offered_o == NO_WARPS || offered_o == candidate_q)
endmodule
