# Yosys: gates the clocks of prepared.il and maps it, to trial.blif. The flip-flops in late.txt keep
# their multiplexers.
source constraints/gating.tcl

yosys read_rtlil prepared.il
if {[file exists late.txt]} {
  yosys select -read late.txt
  yosys dffunmap -ce-only
  yosys select -clear
}
gate_clocks
map_for_speed
write_netlist trial.blif
