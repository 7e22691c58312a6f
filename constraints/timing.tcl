# OpenSTA: measures the library's FO4 delay and the unit's longest path, for timing.json.
# The API counts in seconds.

read_liberty cells.lib
set_cmd_units -time ns

# Four stages from the middle of the chain, two rising and two falling.
proc arrival_at_stage {stage} {
  set path [lindex [find_timing_paths -unconstrained -to [get_ports "y_o\[[expr {4 * $stage}]\]"]] 0]
  return [$path data_arrival_time]
}
read_verilog chain.v
link_design yardstick_chain
set fo4 [expr {([arrival_at_stage 6] - [arrival_at_stage 2]) / 4}]

read_verilog netlist.v
link_design registered
read_sdc constraints/scheduler.sdc
report_checks -digits 3 -fields {fanout net} > timing.txt

set worst [lindex [find_timing_paths] 0]
if {$worst eq ""} {error "no path leads from one register to another; are all outputs constant?"}
set period [expr {[[get_clocks clk] period] - [$worst slack]}]

# "u_unit/u_core.live_q[3].ff/D" is the register u_core.live_q[3].
proc rtl_name {pin} {
  regsub -all {^u_unit/|\\|\.ff/\w+$} [get_full_name $pin] {} name
  return [string map {/ . \" {}} $name]
}

# The path starts at a register's clock pin, and ends at another's data pin.
set on_registers {}
foreach pin [[$worst path] pins] {
  if {[string match *.ff/* [get_full_name $pin]]} {lappend on_registers [rtl_name $pin]}
}

set flip_flops 0
foreach register [all_registers] {
  if {[string match u_unit/* [get_full_name $register]]} {incr flip_flops}
}

# All at once, so that an error above leaves no file.
set report [format {{"flip_flops": %d, "delay": %e, "fo4": %e, "from": "%s", "to": "%s"}} \
    $flip_flops $period $fo4 [lindex $on_registers end] [lindex $on_registers 0]]
set file [open timing.json w]
puts $file $report
close $file
