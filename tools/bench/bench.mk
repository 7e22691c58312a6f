# `make bench` measures speed and memory, prints the tables and rewrites them in docs/speed.md. It
# fails if time grows faster than the input. `make bench-NAME` does one table.
# PEER='command' times another simulator beside Heddle, and OPTIONS are passed to `heddle run`.
# The page's table of engines is the comparison with a peer, so without one it is only printed,
# against the times that GPGPU-Sim once took on another day.
BENCH := $(BUILD)/bench
BENCH_engines = tools/bench/jobs.csv "$$OPTIONS"
BENCH_policies = 10 'matmul 160'
BENCH_threads = tools/bench/threads.csv
BENCH_growth = tools/bench/growth.csv
BENCH_sampling = tools/bench/sampling/jobs.csv "--threads 1 $$OPTIONS"

.PHONY: bench
bench: all
	@for name in engines threads policies growth sampling; do $(MAKE) -s bench-$$name || exit; done

bench-%: all
	@mkdir -p $(BENCH)
	@$(TABLES) $* $(BENCH_$*) >$(BENCH)/$*.md; met=$$?; cat $(BENCH)/$*.md && echo && exit $$met
	@$(if $(PEER)$(filter-out engines,$*),$(TABLES) fill docs/$(if $(filter sampling,$*),sampling,speed).md $* <$(BENCH)/$*.md)
