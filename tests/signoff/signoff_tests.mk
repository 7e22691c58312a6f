$(BUILD)/tests/signoff/mutations_test: $(call objects,$(addprefix tb/signoff/,mutants.c mutations.c tokens.c))
$(BUILD)/tests/signoff/parts_test: $(call objects,$(addprefix sw/signoff/,pool.c waivers.c))
