# Yosys: reads Verilog as the module `unit`, into unit.il. See yosys.h.
# The first argument says whether the top is a design, a harness or to be left unchecked, and the
# others are slang's.
set arguments [lassign $argv kind]

# slang is as lenient as the simulators are, and a loop may run over all pairs of 256 SMs.
yosys read_slang --single-unit --libraries-inherit-macros --incdir-first --compat vcs \
  --ignore-timing --timescale 1ns/1ps --unroll-limit 1000000 --max-constexpr-steps 100000000 \
  --diag-abs-paths --threads 1 -Wnone {*}$arguments
yosys rename -top unit
yosys delete {t:$print}
yosys write_rtlil unit.il
if {$kind eq "unchecked"} {return}

# What drives nothing does no harm: a block's own temporary variable, say.
yosys opt_expr
yosys opt_clean
yosys tee -q -o latches.txt select -list {t:$*latch*} {%co:+[Q]} w:* %i
set latched [string trim [read [open latches.txt]]]
if {$latched ne ""} {
  set names [regsub -all -line {^.*/} $latched {}]
  puts "a latch holds [join [split $names \n] {, }]; assign it on every path of its always block"
  exit 1
}
if {$kind eq "design"} {yosys check -assert}
