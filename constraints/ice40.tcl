# Yosys: maps the unit to an iCE40 and counts its cells, then leaves netlist.json for nextpnr, with
# the unit inside pin_wrapper, unless it is far too large. The environment has the widths of its buses,
# INPUTS and OUTPUTS.
source constraints/common.tcl

read_unit
yosys setattr -mod -set keep_hierarchy 1 unit
yosys read_verilog registered.v constraints/pin_wrapper.v
yosys chparam -set INPUTS $env(INPUTS) -set OUTPUTS $env(OUTPUTS) pin_wrapper
yosys synth_ice40 -top pin_wrapper -run :check
report_cells mapped

# Flattening and packing take minutes for a design of over four times the HX8K's 7,680 cells.
set luts [lindex [regexp -all -inline {(\d+) +SB_LUT4} [output_of stat -top pin_wrapper]] end]
if {$luts > 4 * 7680} return

yosys setattr -mod -unset keep_hierarchy
flatten_design
yosys opt_clean
yosys blackbox =A:whitebox
yosys write_json netlist.json
