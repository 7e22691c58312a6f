# Each port's rules as a Verilog module, made from *_rules.def, beside the installed checkers.
PORT_RULES := $(BUILD)/tools/port_rules
RULES_HEADERS := $(SHARE)/tb/checkers/warp_port_rules.vh $(SHARE)/tb/checkers/block_port_rules.vh
PRODUCTS += $(RULES_HEADERS)

$(PORT_RULES): $(OBJ)/tools/port_rules.o
	@mkdir -p $(@D) && $(CC) $(LDFLAGS) $< -o $@

$(RULES_HEADERS): $(SHARE)/tb/checkers/%_port_rules.vh: $(PORT_RULES)
	@mkdir -p $(@D) && $(PORT_RULES) $* >$@

.PHONY: lint-checkers
lint: $(call lint_if,tb/checkers/%,lint-checkers)
lint-checkers: $(RULES_HEADERS) | packages
	@for file in tb/checkers/*_checker.v; do \
	  $(LINT_VERILOG) -y tb/checkers -y $(SHARE)/tb/checkers $$file || exit 1; done
