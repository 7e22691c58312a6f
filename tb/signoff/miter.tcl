# Yosys: writes miter.aig, whose output rises if mutant $ARGUMENT of mutants.il ever differs from
# the original. Both start from a reset of zeroed registers. A warp scheduler's inputs are free;
# a dispatcher's keep the model's promises.
source constraints/common.tcl
source tb/formal/connect.tcl
proc selected {args} {regexp -all -inline -line {[^/\n]+$} [output_of select -list {*}$args]}

yosys read_rtlil mutants.il
if {$env(PORT) eq "block"} {
  # The first source has the widths of the grid.
  yosys read_verilog -defer -I$env(INCLUDES) -DUNIT=unit [lindex [split $env(SOURCES) \n] 0] \
      tb/signoff/block_promises.v
  foreach {- name value} [regexp -all -inline -line {^(SMS|SM_\w+)=(\d+)$} $env(PARAMETERS)] {
    lappend settings -chparam $name $value
  }
  yosys hierarchy -top block_promises {*}$settings
  yosys proc
  yosys rename -top block_promises
  flatten_and_connect block_promises {launch_i launch ready_i ready done_i done}
  yosys rename -top unit
}
foreach {name selection} [list original 0 mutant $env(ARGUMENT)] {
  yosys copy unit $name
  yosys cd $name
  yosys delete -input mutsel
  yosys connect -nounset -set mutsel 16'd$selection
  yosys opt_expr
  yosys opt_clean
  yosys cd
}
yosys miter -equiv -flatten original mutant miter
yosys hierarchy -top miter
yosys sim -w -zinit -n 1 -clock in_clk_i -resetn in_rst_ni
yosys opt_merge -share_all
yosys opt_clean
yosys techmap
yosys setundef -zero -init
yosys aigmap
yosys opt_clean
yosys write_aiger -zinit miter.aig
