# `make signoff` runs every kind of verification on every policy, or on POLICIES, and prints one
# table. That of all policies goes into docs/signoff.md. `make signoff-quick` is CI's share.
SIGNOFF := $(BUILD)/tools/signoff
SIGNOFF_TABLE := $(BUILD)/signoff/table.md
SIGNOFF_FULL = $(BUILD)/signoff/full $(PROOFS) $(POLICIES)
SIGNOFF_QUICK := $(BUILD)/signoff/quick - gto rr
TEST_PACKAGES += iverilog yosys

$(SIGNOFF): $(call objects,$(wildcard tb/signoff/*.c) tb/formal/prove/list.c) $(LIBRARY)
	@mkdir -p $(@D) && $(CC) $(LDFLAGS) $^ $(LDLIBS) -o $@

# EFFORT/POLICY/STEP.txt has a step's figures. A step that fails leaves none, which the table shows;
# the step's folder has the rest. Its links let Yosys use plain paths wherever the checkout is.
$(BUILD)/signoff/%.txt: $(SIGNOFF) $(RTL_FILES) tb/formal/connect.tcl \
    $(wildcard tb/checkers/* $(addprefix tb/signoff/*.,tcl ini v))
	@echo "SIGNOFF $*"
	@rm -rf $@ $(basename $@) && mkdir -p $(basename $@)
	@ln -s "$(CURDIR)/tb" "$(CURDIR)/constraints" $(basename $@)
	@! $(SIGNOFF) $(*F) $(notdir $(*D)) $(basename $@) $(filter quick,$(subst /, ,$*)) >$@.part || \
	  mv $@.part $@

.PHONY: signoff signoff-quick
signoff: $(SIGNOFF) $(PROVE) all test-packages
	@targets=$$($(SIGNOFF) targets $(SIGNOFF_FULL)) && $(MAKE) -s $$targets
	@$(SIGNOFF) table $(SIGNOFF_FULL) >$(SIGNOFF_TABLE); met=$$?; cat $(SIGNOFF_TABLE) && exit $$met
ifndef POLICIES
	@$(TABLES) fill docs/signoff.md signoff <$(SIGNOFF_TABLE)
endif

signoff-quick: $(SIGNOFF) proofs-quick all test-packages
	@targets=$$($(SIGNOFF) targets $(SIGNOFF_QUICK)) && $(MAKE) -s $$targets
	@$(SIGNOFF) table $(SIGNOFF_QUICK)

.PHONY: lint-signoff
lint: $(call lint_if,tb/signoff/%.v,lint-signoff)
lint-signoff: all
	@$(LINT_VERILOG) -Wno-UNDRIVEN -Wno-UNUSEDSIGNAL -Wno-PINMISSING -DUNIT=dispatch_rr \
	  tb/signoff/block_promises.v

run-suite/sched/signoff_table: $(SIGNOFF)
