# Yosys: the scheduler as one flat module, `unit`, with its memories as registers. The inputs in
# $TIED, which it does not read, become zero, as they are in the benches.
source constraints/elaborate.tcl
yosys setattr -mod -unset keep_hierarchy
yosys flatten
foreach input [split $env(TIED) \n] {
  yosys delete -input unit/w:$input
  yosys connect -nounset -set $input 0
}
yosys memory -nordff
