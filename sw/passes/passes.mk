# The compiler's longer checks, and its compile times. See docs/compiler.md.
.PHONY: compiler-signoff compile-time

compiler-signoff: all $(BUILD)/tests/passes/equivalence_test
	KERNELS=10000 $(BUILD)/tests/passes/equivalence_test
	@for name in $$($(HEDDLE) list workloads | grep -vx faults); do \
	  for passes in auto list trace aco trace,aco; do echo "$$name after $$passes"; \
	    $(HEDDLE) run --engine functional --opt $$passes $$name || exit; done; done

studies: compile-time
compile-time: all
	@$(TABLES) compile-time flux particles chacha dct gemm lattice \
	  >$(BUILD)/compile-time.md && cat $(BUILD)/compile-time.md
	@$(TABLES) fill docs/results.md compile-time <$(BUILD)/compile-time.md
