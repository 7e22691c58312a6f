# Yosys: synthesizes unit.il into mapped.aig. The inputs in $TIED are 0, as they are in the benches.
# A flip-flop with no initial value reads one from an input of its own.
yosys read_rtlil unit.il
foreach input [split $env(TIED)] {
  yosys delete -input unit/w:$input
  yosys connect -nounset -set $input 0
}
yosys opt_expr -undriven -mux_undef
yosys opt_clean -purge
yosys memory_share -nosat
yosys memory_collect
yosys memory_map
yosys opt -fast -purge -mux_undef -nodffe -nosdff

# The simulator has one clock.
yosys select -set clocks {t:$*dff*} {%ci1:+[CLK]} w:* %i w:clk_i %d {t:$*dff*} r:CLK_POLARITY<1 %i %u
yosys tee -q -o clocks.txt select -list @clocks
if {[file size clocks.txt]} {error "a register has a clock other than the rising edge of clk_i"}

yosys async2sync
yosys dffunmap
yosys techmap
yosys opt_expr -mux_undef
yosys setundef -zero -undriven
yosys aigmap
yosys opt_clean -purge

# ABC refuses a file in which a flip-flop is named like an output, so the names go apart.
yosys write_aiger -zinit mapped.aig
yosys write_aiger -zinit -ascii -symbols ports.txt
