LIBRARY_SOURCES += $(filter-out %_main.c,$(wildcard sw/calibrate/*.c))

COMPARE_PROBES := $(BUILD)/tools/compare-probes
$(COMPARE_PROBES): $(call objects,sw/calibrate/compare_main.c sw/sweep/table.c) $(LIBRARY)
	@mkdir -p $(@D)
	@$(CC) $(LDFLAGS) $(filter %.o,$^) $(LIBRARY) $(LDLIBS) -o $@
