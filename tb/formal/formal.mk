# The proofs of `heddle signoff`, and the Verilog that they add to a design.
PACKAGES += libcadical-dev
# Loading the shared C++ library would be a third of what `heddle` takes to start.
LDLIBS += -lcadical -l:libstdc++.a -static-libgcc -lm
LIBRARY_SOURCES += $(wildcard tb/formal/*/*.c)
PRODUCTS += $(addprefix $(SHARE)/,$(wildcard tb/formal/harness/* tb/formal/lemmas/*))

PROVE := $(BUILD)/tools/prove
$(PROVE): $(OBJ)/tools/prove.o $(LIBRARY)
	@mkdir -p $(@D) && $(CC) $(LDFLAGS) $^ $(LDLIBS) -o $@

# `make proofs` proves every policy at the default GPU's size, and at a small one, where the policies
# make further claims. An open property is printed, and is no failure; a false one is.
SMALL_SM := sm.warps=4 sm.blocks=2 sm.slots=3
SMALL_GPU := gpu.sms=3 sm.blocks=4 steal.queue=2 -DHEDDLE_XW=3 -DHEDDLE_YW=2 -DHEDDLE_KW=2
PROVED_POLICIES = $(or $(POLICIES),$(subst _,-,$(shell basename -s .v $(wildcard rtl/*/policies/*.v) | cut -d_ -f2-)))
prove_each = mkdir -p $(BUILD)/proofs && cd $(BUILD)/proofs && for policy in $(PROVED_POLICIES); do \
  echo "== $$policy"; $(1) $(abspath $(PROVE)) $(2) $$policy $(3) >$$policy.txt 2>&1; status=$$?; \
  grep -v ': proved\|: reached\| s  ' $$policy.txt; [ $$status -le 1 ] || exit 1; done

.PHONY: proofs proof-hints
proofs: $(PROVE) all
	@$(call prove_each,,200,$(SMALL_SM) $(SMALL_GPU))
	@$(call prove_each,,900)

# After a change to the lemmas or to the Verilog that they speak of.
proof-hints: $(PROVE) all
	@$(call prove_each,XDG_CACHE_HOME="$$(mktemp -d -p "$$PWD")" HINTS="$(CURDIR)/tb/formal/lemmas/hints.txt",300,\
	  sm.warps=9 sm.slots=3 $(SMALL_GPU))
