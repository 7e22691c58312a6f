# Yosys: elaborates a scheduler as the module `unit`, in unit.il. Every target starts from that.
#
# The environment has these, with a line for each item of a list: TOP, the module; SOURCES, its file
# and then the others; INCLUDES, the folders of included files; and PARAMETERS, as NAME=VALUE.
source [file dirname [info script]]/common.tcl

foreach folder [split $env(INCLUDES) \n] {yosys verilog_defaults -add -I$folder}
foreach file [split $env(SOURCES) \n] {yosys read_verilog -sv -defer -nooverwrite $file}

set settings {}
foreach parameter [split $env(PARAMETERS) \n] {lappend settings -set {*}[split $parameter =]}
if {[llength $settings]} {yosys chparam {*}$settings \$abstract\\$env(TOP)}
yosys hierarchy -check -top $env(TOP)
yosys rename -top unit
yosys proc -norom

# Assertions and messages are not hardware.
yosys chformal -remove
yosys delete {t:$print}
yosys opt_clean

set latched [string trim [output_of select -list {t:$*latch*} {%co:+[Q]} w:* %i]]
if {$latched ne ""} {
  set names [regsub -all -line {^.*/} $latched {}]
  error "a latch holds [join [split $names \n] {, }]; assign it on every path of its always block"
}
yosys check -assert

yosys write_rtlil unit.il
