// The warps of one issue slot, for a module with the parameters WARPS and SLOTS.
localparam [SLOTS-1:0] SLOT_0 = 1;
localparam [WARPS*SLOTS-1:0] EVERY_SLOT_0 = {WARPS{SLOT_0}};

function [WARPS-1:0] slot_warps(input integer slot);
  slot_warps = EVERY_SLOT_0[WARPS-1:0] << slot;
endfunction
