# The Verilog: installed for the tool to build from, and linted at the smallest, an odd and the
# largest size.
RTL_FOLDERS := rtl/ports rtl/common $(wildcard rtl/warp/* rtl/dispatch/*)
RTL_FILES := $(wildcard $(addsuffix /*.v,$(RTL_FOLDERS)) $(addsuffix /*.vh,$(RTL_FOLDERS)))
PRODUCTS += $(addprefix $(SHARE)/,$(RTL_FILES))

LINT_VERILOG := verilator --lint-only -Wall --default-language 1364-2005 $(RTL_FOLDERS:%=-y %)
WARP_IDS := $(shell awk -F', ' '/^WARP_POLICY/ { print $$2 }' csim/sched/warp_policies.def)
BLOCK_IDS := $(shell awk -F', ' '/^BLOCK_POLICY/ { print $$2 }' csim/sched/block_policies.def)

.PHONY: lint-rtl
lint-rtl: $(addprefix lint-warp/,$(WARP_IDS)) $(addprefix lint-block/,$(BLOCK_IDS))
lint: $(call lint_if,%.v %.vh,lint-rtl)

lint-warp/%: | packages
	@for size in "-GWARPS=1 -GBLOCKS=1 -GSLOTS=1" "-GWARPS=13 -GBLOCKS=5 -GSLOTS=3" \
	    "-GWARPS=64 -GBLOCKS=32 -GSLOTS=4"; do \
	  $(LINT_VERILOG) rtl/warp/policies/warp_$*.v $$size || exit 1; done

lint-block/%: | packages
	@for size in "-GSMS=1 -GSM_BLOCKS=1 -GSTEAL_QUEUE=1" "-GSMS=15 -GSTEAL_QUEUE=5" \
	    "-GSMS=128 -GSM_BLOCKS=32 -GSTEAL_QUEUE=64"; do \
	  $(LINT_VERILOG) rtl/dispatch/policies/block_dispatcher.v -GPOLICY='"$*"' $$size || \
	    exit 1; done
