package thrifty_types;
  import thrifty_sizes::*;
  typedef enum logic [UnitBits-1:0] {Int, Fp32, Fp64, Sfu, Tensor, Memory} unit_e;
  typedef logic [CostBits-1:0] cost_t;
endpackage
