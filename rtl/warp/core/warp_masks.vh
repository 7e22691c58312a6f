// Sets of warps, for a module with the parameter WARPS.
localparam [WARPS-1:0] NO_WARPS = 0;
localparam [WARPS-1:0] WARP_0 = 1;

// The warp that an event names, or none without the event.
function [WARPS-1:0] warp_if(input happens, input [5:0] number);
  warp_if = happens ? WARP_0 << number : NO_WARPS;
endfunction
