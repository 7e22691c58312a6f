# Clock gating. The environment has the fewest flip-flops that repay a gate, GATE_GROUP.
source constraints/cells.tcl

# Flip-flops with one enable lose their multiplexers, and share a gate.
proc gate_clocks {} {
  if {!$::env(GATE_GROUP)} return
  yosys read_verilog -lib constraints/clock_gate.v

  # A reset that overrides the enable has to open the gate too.
  set overridden {t:$_SDFFE_*}
  yosys dfflegalize -cell {$_SDFFCE_????_} 01 $overridden
  yosys opt_merge
  yosys clockgate -pos heddle_clock_gate EN:CLK:GCLK -min_net_size $::env(GATE_GROUP)
}
