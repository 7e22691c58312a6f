package thrifty_sizes;
  localparam int UnitBits = 3, CostBits = 2;
endpackage
