// Quads, the warps in fours by number, for a module with the parameters WARPS and QUADS.
localparam [4*QUADS-1:0] QUAD_STARTS = {QUADS{4'b0001}};

// The quads that have any of some warps.
function [QUADS-1:0] quads_of(input [WARPS-1:0] warps);
  reg [WARPS-1:0] any;
  integer quad;
  begin
    any = warps | warps >> 1 | warps >> 2 | warps >> 3;
    for (quad = 0; quad < QUADS; quad = quad + 1) quads_of[quad] = any[4*quad];
  end
endfunction

// The lowest of some warps in each of some quads.
function [WARPS-1:0] lowest_in(input [QUADS-1:0] quads, input [WARPS-1:0] warps);
  reg [WARPS-1:0] starts, passed;
  integer k;
  begin
    {starts, passed} = 0;
    for (k = 0; k < QUADS; k = k + 1) starts[4*k] = quads[k];
    for (k = 1; k < 4; k = k + 1) passed = (passed | warps) << 1 & ~QUAD_STARTS[WARPS-1:0];
    lowest_in = (starts | starts << 1 | starts << 2 | starts << 3) & warps & ~passed;
  end
endfunction
