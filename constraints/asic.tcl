# Yosys: maps the unit to the cells of cells.lib, with every stored bit a flip-flop. It leaves
# cells.blif; parts.blif, in which each module is mapped alone; and netlist.v, the unit between
# registers, for other tools.
source constraints/cells.tcl

read_cells
read_unit
yosys synth -top unit -nofsm -run :fine
yosys memory_map
yosys opt -fast -full
yosys techmap
yosys opt_clean
yosys design -save gates

yosys opt -fast
map_for_area
write_netlist parts.blif

yosys design -load gates
flatten_design
yosys opt -fast
name_flip_flops
map_for_speed
write_netlist cells.blif

yosys read_verilog registered.v
yosys hierarchy -top registered
yosys proc
yosys techmap registered
name_flip_flops {registered/t:$_*DFF*}
yosys dfflibmap {*}$liberty registered
yosys splitnets
yosys opt_clean -purge
yosys write_verilog -noattr -noexpr netlist.v
