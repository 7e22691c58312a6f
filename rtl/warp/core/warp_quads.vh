// Quads, the warps in fours by number, for a module with the parameters WARPS and QUADS.

// A bit for each quad is closed up, or spread out again, in four steps. That is only wiring, and
// simulates five times faster than a bit at a time.
localparam [63:0] IN_ONES = {16{4'h1}}, IN_TWOS = {8{8'h3}}, IN_FOURS = {4{16'hf}};
localparam [63:0] IN_EIGHTS = {2{32'hff}};

// The quads that have any of some warps.
function [QUADS-1:0] quads_of(input [WARPS-1:0] warps);
  reg [63:0] any;
  begin
    any = 64'd0;
    any[WARPS-1:0] = warps | warps >> 1 | warps >> 2 | warps >> 3;
    any = any & IN_ONES;
    any = (any | any >> 3) & IN_TWOS;
    any = (any | any >> 6) & IN_FOURS;
    any = (any | any >> 12) & IN_EIGHTS;
    any = any | any >> 24;
    quads_of = any[QUADS-1:0];
  end
endfunction

// The lowest of some warps in each of some quads.
function [WARPS-1:0] lowest_in(input [QUADS-1:0] quads, input [WARPS-1:0] warps);
  reg [63:0] starts;
  reg [WARPS-1:0] passed;
  integer k;
  begin
    {starts, passed} = 0;
    starts[QUADS-1:0] = quads;
    starts = (starts | starts << 24) & IN_EIGHTS;
    starts = (starts | starts << 12) & IN_FOURS;
    starts = (starts | starts << 6) & IN_TWOS;
    starts = (starts | starts << 3) & IN_ONES;
    starts = starts | starts << 1 | starts << 2 | starts << 3;
    for (k = 1; k < 4; k = k + 1) passed = (passed | warps) << 1 & ~IN_ONES[WARPS-1:0];
    lowest_in = starts[WARPS-1:0] & warps & ~passed;
  end
endfunction
