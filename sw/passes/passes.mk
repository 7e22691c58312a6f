# The compiler's longer checks, and its compile times. See docs/compiler.md.
.PHONY: compiler-signoff compile-time

compiler-signoff: all $(BUILD)/tests/passes/equivalence_test
	KERNELS=10000 $(BUILD)/tests/passes/equivalence_test
	tests/passes/workloads.sh $(HEDDLE) sw/workloads

studies: compile-time
compile-time: all
	@sw/studies/compile-time.sh $(HEDDLE) sw/workloads flux particles chacha dct gemm lattice \
	  >$(BUILD)/compile-time.md && cat $(BUILD)/compile-time.md
	@tools/fill-page.sh docs/results-compiler.md compile-time <$(BUILD)/compile-time.md
