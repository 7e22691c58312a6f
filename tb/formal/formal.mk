PACKAGES += libcadical-dev
LDLIBS += -lcadical -lstdc++
LIBRARY_SOURCES += $(filter-out tb/formal/prove/%,$(wildcard tb/formal/*/*.c))
PRODUCTS += $(addprefix $(SHARE)/,$(wildcard tb/formal/*/*.sv tb/formal/*/*.svh))

$(BUILD)/tools/proofs: $(OBJ)/tools/prove.o $(LIBRARY)
	@mkdir -p $(@D) && $(CC) $(LDFLAGS) $^ $(LDLIBS) -o $@

# Each row of tb/formal/*.proofs is a proof of the installed Verilog. `make proofs` runs them all, and
# `make proofs-quick` those marked quick. build/proofs has a folder for each, with its verdict.
PROVE := $(BUILD)/tools/prove
PROOFS := $(BUILD)/proofs
PROVE_SOURCES := $(wildcard tb/formal/prove/*.c)

$(PROVE): $(call objects,$(PROVE_SOURCES)) $(LIBRARY)
	@mkdir -p $(@D) && $(CC) $(LDFLAGS) $^ $(LDLIBS) -o $@

$(PROOFS)/%/verdict: $(wildcard tb/formal/*.* tb/checkers/* csim/sched/*.def) $(PROVE_SOURCES) \
    $(RTL_FILES) | $(PROVE)
	@$(PROVE) row $(PROOFS) $*

.PHONY: proofs proofs-quick
proofs: TIER := all
proofs-quick: TIER := quick
proofs proofs-quick: $(PROVE) all
	@targets=$$($(PROVE) targets $(PROOFS) $(TIER)) && $(MAKE) -s $$targets
	@$(PROVE) check $(PROOFS) $(TIER)

.PHONY: lint-formal
lint: $(call lint_if,tb/formal/%,lint-formal)
lint-formal: $(PROVE) all
	@$(PROVE) lint

