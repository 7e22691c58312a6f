# Yosys: maps the unit to an iCE40 and counts its cells, then leaves netlist.json for nextpnr, with
# the unit inside pin_wrapper, unless it is far too large. The environment has the widths of its buses,
# INPUTS and OUTPUTS.
source constraints/common.tcl

# A dictionary: for each module, how many cells it has of each type.
proc cells_by_module {} {
  foreach line [split [output_of stat] \n] {
    regexp {^=== (\S+)} $line - module
    if {[regexp {^ +(\d+) +(\S+)$} $line - count type]} {dict set modules $module $type $count}
  }
  return $modules
}

# With those of the modules that keep their hierarchy.
proc count_in {modules module wanted} {
  if {![dict exists $modules $module]} {return [expr {$module eq $wanted}]}
  set total 0
  dict for {type count} [dict get $modules $module] {
    incr total [expr {$count * [count_in $modules $type $wanted]}]
  }
  return $total
}

read_unit
yosys setattr -mod -set keep_hierarchy 1 unit
yosys read_verilog registered.v constraints/pin_wrapper.v
yosys chparam -set INPUTS $env(INPUTS) -set OUTPUTS $env(OUTPUTS) pin_wrapper
yosys synth_ice40 -top pin_wrapper -run :check
report_cells mapped

# Flattening and packing take minutes for a design of over four times the HX8K's 7,680 cells.
if {[count_in [cells_by_module] unit SB_LUT4] > 4 * 7680} return

yosys setattr -mod -unset keep_hierarchy
flatten_design
yosys opt_clean
yosys blackbox =A:whitebox
yosys write_json netlist.json
