# Yosys: maps the unit to the cells of cells.lib and reports them. For timing.tcl it leaves
# netlist.v, the unit between registers, and chain.v, the inverters that define FO4.
source constraints/common.tcl

# ABC wants absolute paths but cannot quote them, and this one never holds a quote or a semicolon.
set here /proc/self/cwd
set liberty [list -liberty $here/cells.lib]

# The recipe decides the result: ABC's default gives about three times this delay.
set for_speed "+strash;dch;map,-G,250;topo;buffer,-p,-N,6;upsize;dnsize"
set for_area "+strash;map,-a"

# The yardsticks. The inverter also stands for whatever drives a module's inputs.
yosys read_verilog constraints/yardsticks.v
yosys hierarchy -top yardsticks
yosys techmap
yosys abc {*}$liberty -script $for_area
yosys opt_clean -purge
report_cells yardsticks
set inverter [output_of dump yardstick_inverter/t:*]
if {![regexp -line {^ *cell \\(\S+)} $inverter -> cell]} {error "the cell library has no inverter"}
write_file abc.constr "set_driving_cell $cell\nset_load 10"
yosys write_verilog -noattr -noexpr chain.v

yosys design -reset
yosys read_liberty -lib -ignore_miss_func cells.lib
read_unit
yosys synth -top unit -nofsm -run :fine
yosys memory_map
yosys opt -fast -full
yosys techmap
yosys opt_clean
yosys design -save gates

# Flattening loses the module boundaries, so the shares come from mapping each module alone.
yosys opt -fast
yosys dfflibmap {*}$liberty
yosys abc {*}$liberty -script $for_area
report_cells parts

yosys design -load gates
flatten_design
yosys opt -fast
yosys rename -wire -suffix .ff {t:$_*DFF*}
yosys dfflibmap {*}$liberty
yosys abc {*}$liberty -constr $here/abc.constr -script $for_speed
yosys opt_clean -purge
report_cells mapped

yosys read_verilog registered.v
yosys hierarchy -top registered
yosys proc
yosys techmap registered
yosys rename -wire -suffix .ff {registered/t:$_*DFF*}
yosys dfflibmap {*}$liberty registered
yosys splitnets
yosys opt_clean -purge
yosys write_verilog -noattr -noexpr netlist.v
