# heddle signoff. `make signoff` runs it on every built-in policy, or on POLICIES, and prints one
# table; that of all policies goes into docs/signoff.md. `make signoff-quick` is CI's share.
PRODUCTS += $(SHARE)/signoff/page.css $(addprefix $(SHARE)/tb/signoff/,gates.tcl built_in.waivers)
$(HEDDLE): $(call objects,$(wildcard sw/signoff/*.c tb/signoff/*.c))
TEST_PACKAGES += iverilog

SIGNOFF := $(BUILD)/signoff
SIGNOFF_FLAGS := --effort 5 --mutants 250
signoff_policies = $(or $(POLICIES),$$($(HEDDLE) list warp-scheds; $(HEDDLE) list block-scheds))

# $(call sign_off,POLICY,FOLDER,OPTIONS). Icarus Verilog then runs the RTL in four states.
define sign_off
port=$$($(HEDDLE) list warp-scheds | grep -qx $(1) && echo warp || echo block); \
$(HEDDLE) verify --$$port-sched $(1) --cycles 1000 --export $(2)/vectors && \
(cd $(2)/vectors && iverilog -g2005 -o ../icarus -f files.f && vvp ../icarus | grep '^PASS') && \
$(HEDDLE) signoff --$$port-sched $(1) --minutes 60 -o $(2) $(3)
endef

.PHONY: signoff signoff-table signoff-quick
signoff: all test-packages
	@status=0; for policy in $(signoff_policies); do mkdir -p $(SIGNOFF)/$$policy; \
	  $(call sign_off,$$policy,$(SIGNOFF)/$$policy,--strict $(SIGNOFF_FLAGS)) || status=1; \
	done; $(MAKE) -s signoff-table && exit $$status

signoff-table: all
	@$(TABLES) signoff $$(printf '$(SIGNOFF)/%s/signoff.json ' $(signoff_policies)) >$(SIGNOFF)/table.md
	@cat $(SIGNOFF)/table.md
ifndef POLICIES
	@$(TABLES) fill docs/signoff.md signoff <$(SIGNOFF)/table.md
endif

# It shares the tests' builds.
QUICK_SIGNOFF := --seed 1 --effort 1 --gpu gtx480
signoff-quick: export XDG_CACHE_HOME = $(TEST_CACHE)
signoff-quick: all test-packages
	@mkdir -p $(SIGNOFF)/quick
	@$(call sign_off,gto,$(SIGNOFF)/quick,$(QUICK_SIGNOFF) --program bitonic)
	@$(HEDDLE) signoff --block-sched rr $(QUICK_SIGNOFF) --set gpu.sms=3 --steps lint,coverage,gates \
	  -o $(SIGNOFF)/quick
