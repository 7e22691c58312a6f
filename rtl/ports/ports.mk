# The two ports' Verilog port lists and the manual's tables, made from csim/sched/*_signals.def.
PORT_TABLES := $(BUILD)/tools/port_tables
PORT_INCLUDE := $(SHARE)/rtl/ports
PORT_HEADERS := $(PORT_INCLUDE)/warp_ports.vh $(PORT_INCLUDE)/block_ports.vh
PRODUCTS += $(PORT_HEADERS)

$(PORT_TABLES): $(OBJ)/tools/port_tables.o
	@mkdir -p $(@D) && $(CC) $(LDFLAGS) $< -o $@

$(PORT_HEADERS): $(PORT_INCLUDE)/%_ports.vh: $(PORT_TABLES)
	@mkdir -p $(@D) && $(PORT_TABLES) $* >$@

.PHONY: port-docs
port-docs: all
	@for port in warp block; do \
	  $(PORT_TABLES) $$port tables | $(TABLES) fill docs/$$port-port.md 'make port-docs' || exit 1; done
