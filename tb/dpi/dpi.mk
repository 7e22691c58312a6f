# Heddle in a team's own testbench: libheddle_check, its SystemVerilog and Python, and two examples.
CHECK_LIBRARY := $(BUILD)/lib/libheddle_check.so
DPI := $(SHARE)/dpi
DPI_FILES := $(addprefix $(DPI)/,$(notdir $(wildcard tb/dpi/heddle*.sv* tb/dpi/*.f tb/dpi/*.py)) heddle_check.h)
DPI_SIGNALS := $(DPI)/heddle_warp_signals.svh $(DPI)/heddle_block_signals.svh
DPI_EXAMPLES := $(patsubst tb/dpi/%,$(SHARE)/%,$(wildcard tb/dpi/examples/*/*.*))
PRODUCTS += $(CHECK_LIBRARY) $(DPI_FILES) $(DPI_SIGNALS) $(DPI_EXAMPLES)

$(CHECK_LIBRARY): $(OBJ)/tb/dpi/heddle_check.o $(LIBRARY)
	@mkdir -p $(@D)
	@echo "LINK $@"
	@echo '{ global: heddle_*; local: *; };' >$(OBJ)/$(@F).map
	@$(CC) -shared $(LDFLAGS) -Wl,-soname,$(@F),-z,defs,--version-script=$(OBJ)/$(@F).map $^ $(LDLIBS) -o $@

$(DPI_FILES): $(DPI)/%: tb/dpi/%
	@mkdir -p $(@D) && cp $< $@

$(DPI_EXAMPLES): $(SHARE)/%: tb/dpi/%
	@mkdir -p $(@D) && cp $< $@

$(DPI_SIGNALS): $(DPI)/heddle_%_signals.svh: $(PORT_INCLUDE)/%_ports.vh tb/dpi/signals.sed
	@mkdir -p $(@D) && sed -f tb/dpi/signals.sed $< >$@

# The suite finds cocotb's Python through a link.
$(BUILD)/cocotb: tb/dpi/dpi.mk
	@mkdir -p $(@D) && folder=$$(tools/need-conda.sh cocotb=2.0.1) && ln -sfn "$$folder" $@
run-suite/install/own_flow: $(BUILD)/cocotb

.PHONY: lint-dpi
lint: $(call lint_if,tb/dpi/%.sv tb/dpi/%.svh,lint-dpi)
lint-dpi: $(DPI_FILES) $(DPI_SIGNALS)
	@verilator --lint-only -Wall -Wno-DECLFILENAME -Wno-MULTITOP -F $(DPI)/heddle.f
