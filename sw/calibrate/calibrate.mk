LIBRARY_SOURCES += $(filter-out %_main.c,$(wildcard sw/calibrate/*.c))

COMPARE_PROBES := $(BUILD)/tools/compare-probes
$(COMPARE_PROBES): $(call objects,sw/calibrate/compare_main.c) $(LIBRARY)
	@mkdir -p $(@D)
	@$(CC) $(LDFLAGS) $(filter %.o,$^) $(LIBRARY) $(LDLIBS) -o $@

# `make calibration` compares v100 and a100 with the published curves in the folder SILICON, and
# rewrites the table and the picture of docs/calibration.md. The V100's are from a Tesla's clocks.
SILICON ?= silicon
CURVES := $(addprefix $(BUILD)/calibration/,v100-latency v100-stream v100-cache v100-incore \
                                            a100-latency a100-stream)
CLOCKS_v100 := gpu.clock_mhz=1380 dram.clock_mhz=877

$(CURVES:=.md): $(BUILD)/calibration/%.md: all $(COMPARE_PROBES)
	@mkdir -p $(@D)
	@$(COMPARE_PROBES) $(subst -, ,$*) "$(SILICON)/$*.csv" $(@:.md=.dat) \
	  $(CLOCKS_$(firstword $(subst -, ,$*))) >$@

.PHONY: calibration
calibration: $(CURVES:=.md)
	@tools/need-packages.sh gnuplot-nox
	@cd $(BUILD)/calibration && gnuplot $(CURDIR)/sw/calibrate/curves.gnuplot
	@{ echo '| GPU | Curve | Points | Mean error | Worst |'; echo '|---|---|--:|--:|--:|'; \
	  cat $^; } | $(TABLES) fill docs/calibration.md curves
	@cat $^
	@mv $(BUILD)/calibration/calibration.svg docs/
