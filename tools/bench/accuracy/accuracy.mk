# `make accuracy` compares Heddle's cycles with GPGPU-Sim's, and fails if they are too far apart.
# It needs nvcc. docs/accuracy.md has the method, and the summary that it rewrites.
ACCURACY := $(BUILD)/accuracy
ACCURACY_JOBS := calibration=tools/bench/gpgpu-sim.csv held-out=tools/bench/accuracy/held-out.csv

.PHONY: accuracy
accuracy: all
	@mkdir -p $(ACCURACY)
	@$(TABLES) cycles 'nvcc clang' $(ACCURACY_JOBS) >$(ACCURACY)/cycles.csv
	@$(TABLES) errors $(ACCURACY)/cycles.csv && echo
	@$(TABLES) accuracy $(ACCURACY)/cycles.csv >$(ACCURACY)/summary.md; met=$$?; \
	  cat $(ACCURACY)/summary.md && exit $$met
	@$(TABLES) fill docs/accuracy.md summary <$(ACCURACY)/summary.md

# The picture of the page's comparison with silicon.
.PHONY: accuracy-plot
accuracy-plot:
	@tools/need-packages.sh gnuplot-nox
	@mkdir -p $(ACCURACY) && gnuplot tools/bench/accuracy/silicon.gnuplot >$(ACCURACY)/accuracy.svg
	@mv $(ACCURACY)/accuracy.svg docs/accuracy.svg
