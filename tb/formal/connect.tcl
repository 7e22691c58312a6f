# Yosys: flattens the module `top`, whose instance `dut` has no connections, and connects that by
# name. So a harness takes the port's generated list, and a policy may declare any part of the port.
# A pin whose name `top` lacks becomes a port of `top`. `renamed` gives pins other wires.
#
# The caller defines `selected`, which lists the names in a selection.
proc flatten_and_connect {top {renamed {}}} {
  set inputs [selected $top/c:dut %M i:* %i]
  set outputs [selected $top/c:dut %M o:* %i]
  set wires [selected $top/w:*]
  yosys setattr -mod -unset keep_hierarchy
  yosys flatten
  yosys hierarchy -top $top
  foreach pin $inputs {
    set wire [expr {[dict exists $renamed $pin] ? [dict get $renamed $pin] : $pin}]
    if {$wire ni $wires} {yosys expose -input w:dut.$pin} else {
      yosys connect -nomap -nounset -set dut.$pin $wire
    }
  }
  foreach pin $outputs {
    if {$pin ni $wires} {yosys expose w:dut.$pin} else {
      yosys connect -nomap -nounset -set $pin dut.$pin
    }
  }
}
