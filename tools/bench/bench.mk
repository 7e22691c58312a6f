# `make bench` measures speed and memory, prints the tables and rewrites them in docs/speed.md.
# PEER='command' times another simulator beside Heddle, and OPTIONS are passed to `heddle run`.
# The page's table of engines is the comparison with a peer, so without one it is only printed.
BENCH := $(BUILD)/bench

# $(call bench_table,NAME,ARGUMENTS)
bench_table = tools/bench/bench.sh $(HEDDLE) $(1) $(2) >$(BENCH)/$(1).md && cat $(BENCH)/$(1).md && echo

.PHONY: bench
bench: all
	@tools/need-packages.sh jq time
	@mkdir -p $(BENCH)
	@$(call bench_table,engines,$(OPTIONS))
	@$(call bench_table,growth)
	@$(call bench_table,policies)
	@for name in $(if $(PEER),engines) growth policies; do \
	  tools/fill-page.sh docs/speed.md $$name <$(BENCH)/$$name.md || exit; done
