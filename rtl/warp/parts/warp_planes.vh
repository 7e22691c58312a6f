// A number of BITS bits for each warp, stored as BITS masks: plane p holds bit p of every number.
// The gates are those of WARPS separate registers, but a simulator works on all warps at once.

// Sets the number of each warp in `whom`.
function [BITS*WARPS-1:0] planes_write(input [BITS*WARPS-1:0] planes, input [WARPS-1:0] whom,
                                       input [BITS-1:0] value);
  integer p;
  for (p = 0; p < BITS; p = p + 1)
    planes_write[p*WARPS+:WARPS] = planes[p*WARPS+:WARPS] & ~whom | {WARPS{value[p]}} & whom;
endfunction

// The number of the one warp in `whom`, or 0 if there is none.
function [BITS-1:0] planes_read(input [BITS*WARPS-1:0] planes, input [WARPS-1:0] whom);
  integer p;
  for (p = 0; p < BITS; p = p + 1) planes_read[p] = |(planes[p*WARPS+:WARPS] & whom);
endfunction

// The warps whose number equals `value`.
function [WARPS-1:0] planes_equal(input [BITS*WARPS-1:0] planes, input [BITS-1:0] value);
  integer p;
  begin
    planes_equal = {WARPS{1'b1}};
    for (p = 0; p < BITS; p = p + 1)
      planes_equal = planes_equal & ~(planes[p*WARPS+:WARPS] ^ {WARPS{value[p]}});
  end
endfunction

// The warps whose number is above `value`.
function [WARPS-1:0] planes_above(input [BITS*WARPS-1:0] planes, input [BITS-1:0] value);
  integer p;
  begin
    planes_above = {WARPS{1'b0}};
    for (p = 0; p < BITS; p = p + 1)
      planes_above = value[p] ? planes_above & planes[p*WARPS+:WARPS]
                              : planes_above | planes[p*WARPS+:WARPS];
  end
endfunction

// Subtracts 1 from the number of each warp in `whom`.
function [BITS*WARPS-1:0] planes_decrement(input [BITS*WARPS-1:0] planes, input [WARPS-1:0] whom);
  integer p;
  reg [WARPS-1:0] borrow;
  begin
    borrow = whom;
    for (p = 0; p < BITS; p = p + 1) begin
      planes_decrement[p*WARPS+:WARPS] = planes[p*WARPS+:WARPS] ^ borrow;
      borrow = borrow & ~planes[p*WARPS+:WARPS];
    end
  end
endfunction
