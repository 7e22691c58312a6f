# `make signoff` runs every kind of verification on every policy, prints one table, and puts it in
# docs/signoff.md. `make signoff-quick` is CI's share.
SIGNOFF := $(BUILD)/tools/signoff
SIGNOFF_TABLE := $(BUILD)/signoff/table.md
SIGNOFF_STEPS := random coverage mutants simulators
POLICIES ?= $(subst _,-,$(WARP_IDS)) $(BLOCK_IDS)
QUICK_POLICIES := gto rr
TEST_PACKAGES += iverilog yosys

$(SIGNOFF): $(call objects,$(wildcard tb/signoff/*.c)) $(LIBRARY)
	@mkdir -p $(@D)
	@$(CC) $(LDFLAGS) $(filter %.o,$^) $(LIBRARY) $(LDLIBS) -o $@

# EFFORT/POLICY/STEP.txt has a step's figures. A step that fails leaves none, which the table shows;
# the step's folder has the rest. Its links let Yosys use plain paths wherever the checkout is.
$(BUILD)/signoff/%.txt: $(SIGNOFF) $(wildcard rtl/*/* rtl/*/*/* tb/checkers/* $(addprefix tb/signoff/*.,tcl ini v)) \
    | all test-packages
	@echo "SIGNOFF $*"
	@rm -rf $@ $(basename $@) && mkdir -p $(basename $@)
	@ln -s "$(CURDIR)/rtl" "$(CURDIR)/tb" "$(CURDIR)/constraints" $(basename $@)
	@! $(SIGNOFF) $(*F) $(notdir $(*D)) $(basename $@) $(filter quick,$(subst /, ,$*)) >$@.part || \
	  mv $@.part $@

signoff_files = $(foreach policy,$(2),$(SIGNOFF_STEPS:%=$(BUILD)/signoff/$(1)/$(policy)/%.txt))

.PHONY: signoff signoff-quick
signoff: $(call signoff_files,full,$(POLICIES)) $(POLICIES:%=$(BUILD)/proofs/%.txt)
	@awk -f tb/signoff/table.awk -v folder=$(BUILD)/signoff/full -v proofs=$(BUILD)/proofs \
	  -v policies="$(POLICIES)" >$(SIGNOFF_TABLE); met=$$?; cat $(SIGNOFF_TABLE) && exit $$met
ifeq ($(origin POLICIES),file)
	@tools/fill-page.sh docs/signoff.md signoff <$(SIGNOFF_TABLE)
endif

signoff-quick: $(call signoff_files,quick,$(QUICK_POLICIES)) proofs-quick
	@awk -f tb/signoff/table.awk -v folder=$(BUILD)/signoff/quick -v policies="$(QUICK_POLICIES)"
