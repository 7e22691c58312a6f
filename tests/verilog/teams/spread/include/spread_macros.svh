`ifndef SPREAD_MACROS_SVH
`define SPREAD_MACROS_SVH
`define FLOP(q, d, reset) \
  always_ff @(posedge clk_i or negedge rst_ni) \
    if (!rst_ni) q <= #1 reset; \
    else q <= #1 d;
`endif
