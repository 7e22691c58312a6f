# The colony's kernel, which the CUDA back end loads as PTX.
ANTS_PTX := $(SHARE)/compiler/ants.ptx
PRODUCTS += $(ANTS_PTX)
$(ANTS_PTX): sw/passes/aco/ants.cu sw/passes/aco/ant.h \
             | $(HEDDLE) $(CUDA_HEADERS) $(CUDA_ALIASES) $(TOOLKIT)/libdevice.bc
	@mkdir -p $(@D)
	@echo "CC $<"
	@$(HEDDLE) cc -ptx $< -o $@

ACO_BENCH := $(BUILD)/tests/aco/bench_main
ACO_INPUTS := $(patsubst %,$(BUILD)/aco/%.ptx,chacha dct gemm kmeans lattice)
$(BUILD)/aco/%.ptx: sw/workloads/%.cu | all
	@mkdir -p $(@D) && $(HEDDLE) cc -ptx $< -o $@

test test-aco: $(ACO_BENCH)

.PHONY: bench-aco
bench-aco: $(ACO_BENCH) $(ACO_INPUTS)
	@$(ACO_BENCH) time 2304 $(ACO_INPUTS)
	@$(ACO_BENCH) time 11520 $(ACO_INPUTS)
	@$(ACO_BENCH) counters 960 $(BUILD)/aco/gemm.ptx
