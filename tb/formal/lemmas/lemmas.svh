// Every assertion in an instance named `lemmas` is a lemma. It is tried only if a property needs it,
// and a false one does no harm.
//
// A corollary follows within one cycle from the lemmas, from the corollaries of lower levels, and from
// those of its own level whose names sort before it. The library's contracts come at level 10. One that
// does not follow is tried by induction, and may still count on those in its last cycle.
//
// A wire with the attribute heddle_cut is one that most steps can take for an input.
`ifndef COROLLARY
`define COROLLARY(level, name, condition) \
  always_comb name : (* heddle_level = `"level`" *) assert (condition);
`define ONE_HOT(set) (|(set) && ~|((set) & (set) - 1'b1))
`endif
