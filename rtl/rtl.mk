# The Verilog: installed for the tool to build from, and linted at the smallest, an odd and the
# largest size. A policy is a file of a policies/ folder, named after its top module.
RTL_FOLDERS := rtl/common $(wildcard rtl/warp/* rtl/dispatch/*)
RTL_FILES := $(wildcard $(addsuffix /*.v,$(RTL_FOLDERS)) $(addsuffix /*.vh,$(RTL_FOLDERS)))
PRODUCTS += $(addprefix $(SHARE)/,$(RTL_FILES))

POLICY_FILES := $(wildcard rtl/warp/policies/*.v rtl/dispatch/policies/*.v)
LINT_VERILOG := verilator --lint-only -Wall --default-language 1364-2005 --unroll-count 256 \
  $(RTL_FOLDERS:%=-y %) -y $(PORT_INCLUDE)

.PHONY: lint-rtl
lint-rtl: $(POLICY_FILES:%=lint/%)
lint: $(call lint_if,%.v %.vh,lint-rtl)

lint/rtl/warp/%: LINT_SIZES := "-GWARPS=1 -GBLOCKS=1 -GSLOTS=1" "-GWARPS=13 -GBLOCKS=5 -GSLOTS=3" \
  "-GWARPS=64 -GBLOCKS=32 -GSLOTS=4"
lint/rtl/dispatch/%: LINT_SIZES := "-GSMS=1 -GSM_BLOCKS=1" "-GSMS=15" "-GSMS=256 -GSM_BLOCKS=32"
lint/rtl/dispatch/policies/dispatch_steal.v: LINT_SIZES := "-GSMS=1 -GSM_BLOCKS=1 -GSTEAL_QUEUE=1" \
  "-GSMS=15 -GSTEAL_QUEUE=5" "-GSMS=15" "-GSMS=256 -GSM_BLOCKS=32 -GSTEAL_QUEUE=64" \
  "-GSMS=1 -GSM_BLOCKS=1" "-GSMS=256 -GSM_BLOCKS=32"
lint/rtl/%.v: $(PORT_HEADERS) | packages
	@for size in $(LINT_SIZES); do $(LINT_VERILOG) rtl/$*.v $$size || exit 1; done
