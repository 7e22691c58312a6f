# A FuseSoC core file beside the installed Verilog. It is generated, so that no list can go stale.
# Installed files whose sources have gone are removed with it: a search by name would find them.
PRODUCTS += $(SHARE)/rtl/heddle.core
FUSESOC_CORE := $(BUILD)/tools/fusesoc_core
INSTALLED_RTL = $(sort $(filter $(SHARE)/rtl/%.v $(SHARE)/rtl/%.vh,$(PRODUCTS)))

$(FUSESOC_CORE): $(call objects,tools/fusesoc_core.c) $(LIBRARY)
	@mkdir -p $(@D) && $(CC) $(LDFLAGS) $^ $(LDLIBS) -o $@

$(SHARE)/rtl/heddle.core: $(FUSESOC_CORE) $(wildcard rtl/*/ rtl/*/*/)
	@rm -f $(filter-out $(INSTALLED_RTL),$(wildcard $(@D)/*/*.v* $(@D)/*/*/*.v*))
	@mkdir -p $(@D) && $(FUSESOC_CORE) $(VERSION) $(INSTALLED_RTL:$(@D)/%=%) >$@
