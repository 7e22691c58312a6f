// How many of a slot's warps may load: "The limit" under weave in docs/warp-policies.md.
// Misses into crowded MSHRs halve it, and held loads beside idle ones raise it by 1.
module warp_load_limit #(
    parameter [31:0] MOST     = 24,
    parameter [31:0] LINES    = 3,     // a load of more lines than this is wide
    parameter [31:0] PRESSURE = 64,
    parameter [31:0] CREDIT   = 4096,
    parameter        BITS     = $clog2(MOST + 1)
) (
    input wire clk_i,
    input wire rst_ni,
    input wire restart_i,    // as a reset
    input wire over_half_i,  // of the SM's warps are live

    // From warp_l1_samples.
    input wire [7:0] capacity_i,
    input wire       crowded_i,
    input wire       slack_i,
    input wire       starved_i,
    input wire [5:0] lines_i,
    input wire [5:0] misses_i,
    input wire       allowed_i,
    input wire [6:0] vote_i,

    output reg  [BITS-1:0] limit_o,      // 1 to MOST
    output wire            adjusts_o,    // it shrinks or grows, if only by 0
    output reg             divergent_o,  // there has been a wide load
    output wire            settled_o     // given that lines_i and vote_i are 0
);
  localparam PRESSURE_BITS = $clog2(PRESSURE + 64), CREDIT_BITS = $clog2(CREDIT + 32 * MOST);
  localparam [BITS-1:0] ONE = 1;

  reg [11:0] locality_q;  // signed
  reg [PRESSURE_BITS-1:0] pressure_q;
  reg [CREDIT_BITS-1:0] credit_q;

  function above(input [BITS-1:0] number, input [31:0] bound);
    above = {{32 - BITS{1'b0}}, number} > bound;
  endfunction

  // Enough warps for the MSHRs to be used, if each load takes 32 of them.
  function [BITS-1:0] floor_of(input [7:0] capacity);
    integer warps;
    begin
      floor_of = ONE;
      for (warps = 2; warps < 8; warps = warps + 1)
        if (warps <= MOST && {24'd0, capacity} > 32 * warps) floor_of = warps[BITS-1:0];
    end
  endfunction

  function [BITS-1:0] greater(input [BITS-1:0] a, input [BITS-1:0] b);
    greater = a > b ? a : b;
  endfunction

  wire is_local = !locality_q[11];
  wire saturated = locality_q[11:10] == (vote_i[6] ? 2'b10 : 2'b01);
  wire wide = lines_i > LINES[5:0];
  wire narrow_counts = over_half_i && (lines_i >= 6'd8 ? above(limit_o, 2) : above(limit_o, 4));
  wire counts = wide && allowed_i && (lines_i >= 6'd16 ? above(limit_o, 1) : narrow_counts);
  wire earns = starved_i && (is_local ? slack_i : !crowded_i);
  wire shrinks = pressure_q >= PRESSURE[PRESSURE_BITS-1:0];

  assign adjusts_o = shrinks || credit_q >= CREDIT[CREDIT_BITS-1:0];

  wire [PRESSURE_BITS-1:0] lines = {{PRESSURE_BITS - 6{1'b0}}, lines_i};
  wire [PRESSURE_BITS-1:0] misses = {{PRESSURE_BITS - 6{1'b0}}, misses_i};
  wire [CREDIT_BITS-1:0] wage = {{CREDIT_BITS - BITS{1'b0}}, limit_o} << (is_local ? 0 : 5);

  always @(posedge clk_i)
    if (!rst_ni || restart_i) begin
      limit_o    <= MOST[BITS-1:0];
      locality_q <= 12'd1024;
      {pressure_q, credit_q, divergent_o} <= 0;
    end else begin
      if (wide) divergent_o <= 1'b1;
      if (!crowded_i && !saturated) locality_q <= locality_q + {{5{vote_i[6]}}, vote_i};

      if (adjusts_o) begin
        {pressure_q, credit_q} <= 0;
        if (shrinks) limit_o <= greater(floor_of(capacity_i), limit_o - (limit_o >> 1));
        else if (limit_o != MOST[BITS-1:0]) limit_o <= limit_o + ONE;
      end else begin
        if (counts && is_local && crowded_i) pressure_q <= pressure_q + misses;
        else if (counts) pressure_q <= pressure_q > lines ? pressure_q - lines : 0;
        if (earns) credit_q <= credit_q + wage;
      end
    end

  assign settled_o = !restart_i && !adjusts_o && !earns;

  `include "heddle_assert.vh"
  `HEDDLE_ASSERT(the_limit_is_in_range, above(limit_o, 0) && !above(limit_o, MOST))
endmodule
