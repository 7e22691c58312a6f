# Yosys: prepares the unit as it would be built, with its real memories kept whole if the
# environment's RAMS is 1. It leaves prepared.il for gated.tcl, and parts.blif, in which each module
# is mapped alone.
source constraints/gating.tcl

# An array is a RAM if it is large enough to repay its decoders and amplifiers, has few ports, and
# starts with no contents. One that is reset, or searched, has a port for each word.
proc is_ram {dump} {
  foreach {- name value} [regexp -all -inline -line {^ *parameter \\(\w+) (.*)$} $dump] {
    set $name $value
  }
  expr {$SIZE >= 16 && $SIZE * $WIDTH >= 256 && $WR_PORTS in {1 2} && $RD_PORTS in {1 2 3 4} &&
        ![regexp {'.*[01]} $INIT] && ![regexp {'.*0} $WR_CLK_ENABLE] &&
        ![regexp {'.*0} $WR_CLK_POLARITY]}
}

read_cells
read_unit
yosys synth -top unit -nofsm -run :fine
yosys memory_narrow
yosys memory_nordff
foreach memory [split [string trim [output_of select -list {t:$mem_v2}]] \n] {
  write_file memory.txt $memory
  yosys select -read memory.txt
  if {!$env(RAMS) || ![is_ram [output_of dump]]} {yosys memory_map}
  yosys select -clear
}
yosys opt -fast -full
yosys techmap
yosys opt -fast
name_flip_flops
yosys design -save gates

gate_clocks
map_for_area
write_netlist parts.blif

yosys design -load gates
flatten_design
yosys opt -fast
yosys write_rtlil prepared.il
