$(BUILD)/tests/signoff/mutations_test: $(call objects,$(addprefix tb/signoff/,mutants.c mutations.c visible.c))
$(BUILD)/tests/signoff/parts_test: $(call objects,$(addprefix sw/signoff/,pool.c waivers.c))
$(BUILD)/tests/signoff/equivalence_test: $(call objects,$(addprefix tb/signoff/,\
  agreements.c claims.c differences.c equivalence.c invariants.c logic.c miter.c))
