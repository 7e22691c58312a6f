# `make accuracy` compares Heddle's cycles with GPGPU-Sim's, and fails if they are too far apart.
# It needs nvcc. docs/accuracy.md has the method, and the tables and plot that it rewrites.
ACCURACY := $(BUILD)/accuracy

.PHONY: accuracy
accuracy: all
	@tools/need-packages.sh jq gnuplot-nox
	@mkdir -p $(ACCURACY)
	tools/bench/accuracy/measure.sh $(HEDDLE) nvcc clang >$(ACCURACY)/cycles.csv
	gnuplot -c tools/bench/accuracy/scatter.gp $(ACCURACY)/cycles.csv >$(ACCURACY)/accuracy.svg
	@awk -v jobs_file=$(ACCURACY)/jobs.md -f tools/bench/accuracy/judge.awk $(ACCURACY)/cycles.csv \
	  >$(ACCURACY)/summary.md; status=$$?; cat $(ACCURACY)/summary.md; exit $$status
	@for name in summary jobs; do \
	  tools/fill-page.sh docs/accuracy.md $$name <$(ACCURACY)/$$name.md || exit; done
	@mv $(ACCURACY)/accuracy.svg docs/accuracy.svg
