# `make oracle` holds lowering to ptxas on the workloads, prints the table and rewrites its summary
# in docs/compiler.md. It needs nvdisasm, and a ptxas that still targets sm_70. It is not part of CI.
ORACLE := $(BUILD)/oracle
ORACLE_WORKLOADS := $(filter-out faults,$(basename $(notdir $(wildcard sw/workloads/*.cu))))
# The heuristics were fitted on these.
ORACLE_FITTED := atax bicg btree chain collatz convolve dct early_exit fft gemm histogram kmeans \
  lu matvec mvt pagerank pathfinder reduce scan spmv stencil thermal walsh
ORACLE_HELD_OUT := $(sort $(filter-out $(ORACLE_FITTED),$(ORACLE_WORKLOADS)))

$(BUILD)/tools/oracle: $(call objects,$(wildcard tools/oracle/*.c)) $(LIBRARY)
	@mkdir -p $(@D) && $(CC) $(LDFLAGS) $^ $(LDLIBS) -o $@

.PHONY: oracle oracle-tools
oracle-tools:
	@command -v nvdisasm >/dev/null && ptxas --help 2>/dev/null | grep -q sm_70 || \
	  { echo "This needs nvdisasm and ptxas on PATH, from a CUDA toolkit before 13." >&2; exit 1; }

# A run gives each kernel's block.
$(ORACLE)/%.ptx: sw/workloads/%.cu $(wildcard sw/workloads/*.h sw/cc/*.c) | all oracle-tools
	@mkdir -p $(@D)
	@$(HEDDLE) run --engine functional --opt none --profile $(@:.ptx=.json) $* >$(@:.ptx=.log) 2>&1 \
	  || { cat $(@:.ptx=.log) >&2; exit 1; }
	@$(HEDDLE) cc -ptx $< -o $@

oracle: $(BUILD)/tools/oracle $(ORACLE_WORKLOADS:%=$(ORACLE)/%.ptx) | oracle-tools
	@$< $(ORACLE_FITTED:%=$(ORACLE)/%.ptx) --held-out $(ORACLE_HELD_OUT:%=$(ORACLE)/%.ptx) \
	  >$(ORACLE)/table.md && cat $(ORACLE)/table.md
	@sed -n '1s/Program | Kernel/Programs | Kernels/; 1,2p; s/ (\\\*)//; /^| \*\*/p' $(ORACLE)/table.md | $(TABLES) fill docs/compiler.md oracle
