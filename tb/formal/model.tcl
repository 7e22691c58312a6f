# Yosys: turns a proof harness of this folder into circuits for ABC. A bad state of asserts.aig
# breaks an assertion, and one of covers.aig reaches a cover. Unless DEPTH is 0, step.aig starts
# anywhere, and is bad if the assertions hold for that many cycles and then fail.
#
# $PROOF has a line for each of: FOLDER HARNESS DEPTH [-IFOLDER | -DMACRO=VALUE | PARAMETER=VALUE]...
#
# The harness's instance `dut` is connected by name (see connect.tcl). The harness can reach inside:
# - A wire declared with (* probe = "dut.g_sm[*].blocks_q" *) and no driver gets all the wires that
#   match, of `dut` or of the rules' state, the first in its lowest bits.
# - If there is a wire `dut_holds_still`, every register of `dut` gets an assertion that it keeps its
#   value over a clock edge at which that wire is high.
# - If there is a wire `without_contracts`, the assertions within `dut` are left to another proof.
set words [lassign [split $env(PROOF) \n] out top depth]
set here [file dirname [info script]]
source $here/connect.tcl

proc output_of {args} {
  yosys tee -q -o $::out/output.txt {*}$args
  set file [open $::out/output.txt]
  set text [read $file]
  close $file
  return $text
}

proc selected {args} {
  split [string trim [regsub -all -line {^[^/]*/} [output_of select -list {*}$args] {}]] \n
}

yosys verilog_defaults -add -formal
set settings {}
foreach word $words {
  switch -glob -- $word {
    -I* {
      # Through a link, since Yosys splits the path of a library at spaces.
      set link $out/include[incr links]
      file delete $link
      file link -symbolic $link [file normalize [string range $word 2 end]]
      lappend search -libdir $link
      yosys verilog_defaults -add -I$link
    }
    -D* {yosys verilog_defaults -add $word}
    default {lappend settings -set {*}[split $word =]}
  }
}
yosys read_verilog -defer $here/$top.v
if {[llength $settings]} {yosys chparam {*}$settings \$abstract\\$top}
yosys hierarchy -check -top $top {*}$search
yosys proc
yosys rename -top $top
flatten_and_connect $top
if {[llength [selected w:*without_contracts]]} {yosys chformal -assert -remove c:dut.*}
yosys setattr -set keep 1 a:probe w:dut_holds_still
yosys memory_collect
yosys memory_map

set wires [lsort -dictionary -decreasing [selected {w:dut.*} {w:*rules.*_q}]]
foreach probe [selected a:probe] {
  regexp {attribute \\probe "([^"]*)"} [output_of dump w:$probe] -> pattern
  set matches [lsearch -all -inline $wires [string map {[ \\[ ] \\]} $pattern]]
  if {![llength $matches]} {error "no wire matches $pattern"}
  yosys connect -nomap -nounset -set $probe [join $matches ,]
}
yosys opt_clean

if {[llength [selected w:dut_holds_still]]} {
  yosys select -set registers {w:dut.*} {%ci:+[Q]} {t:$dff} %i
  yosys rename -wire -suffix _holds_still @registers
  yosys techmap -max_iter 1 -autoproc -map $here/hold_still.v {w:dut.*} {%ci:+[Q]} {t:$dff} %i
  foreach wire [selected {w:*.must_hold}] {yosys connect -nomap -nounset -set $wire dut_holds_still}
}

# Newer versions have one cell type for every check, which this turns into the older three.
yosys async2sync
yosys delete {t:$scopeinfo} {t:$print}

yosys delete -output
yosys opt -fast -keepdc -nodffe -nosdff
yosys wreduce -keepdc
yosys techmap
yosys opt_expr -keepdc
yosys opt_clean

# An undefined value is a free input. It needs a name to appear in a trace.
yosys setundef -undriven -anyseq
yosys rename -enumerate -pattern free% {t:$anyseq} {%co:+[Y]} w:* %i
yosys aigmap
yosys design -save harness

proc write_circuit {name} {
  yosys techmap {t:$logic_*} {t:$ff}
  yosys aigmap
  if {$name ne "covers"} {yosys write_rtlil $::out/$name.il}
  yosys write_aiger -I -B -zinit -map $::out/$name.map $::out/$name.aig
  yosys design -load harness
}

yosys chformal -cover -remove
write_circuit asserts

yosys chformal -assert -remove
yosys select -assert-min 1 {t:$cover}
yosys techmap -map $here/cover_to_assert.v
write_circuit covers

if {$depth} {
  yosys chformal -cover -remove
  yosys setattr -unset init
  yosys techmap -max_iter 1 -D DEPTH=$depth -map $here/induction_step.v {t:$assert}
  write_circuit step
}
