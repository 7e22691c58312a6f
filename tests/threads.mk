# `make thread-check` builds the model and the runtime again under ThreadSanitizer, and runs each
# engine on several threads. The programs and the Verilated modules are not built so.
SANITIZED := $(BUILD)/sanitized
SANITIZED_SUITES := $(addprefix $(SANITIZED)/tests/,base/team_test exec/crew_test model/windows_test)
SANITIZED_RUNTIME := $(SANITIZED)/lib/heddle/libcudart.so.13
SANITIZED_JOBS := 'tests/run/unruly.cu all' 'sw/workloads/matmul.cu 96' 'sw/workloads/pagerank.cu 4096 2' \
                  sw/workloads/histogram.cu sw/workloads/duet.cu

.PHONY: thread-check
thread-check: all
	@$(MAKE) BUILD=$(SANITIZED) OPTIMIZE='-O1 -g1 -fsanitize=thread' $(SANITIZED_SUITES) $(SANITIZED_RUNTIME) \
	  LDFLAGS=-fsanitize=thread
	@ln -sfn ../share $(SANITIZED)/share && ln -sfn ../bin $(SANITIZED)/bin
	@for suite in $(SANITIZED_SUITES); do setarch -R $$suite || exit; done
	@for job in $(SANITIZED_JOBS); do set -- $$job && $(HEDDLE) cc $$1 -o $(SANITIZED)/job && shift && \
	  for engine in functional model lockstep; do echo "$$engine: $$job" && \
	    $(HEDDLE) run --engine $$engine --threads 4 --set gpu.sms=16 setarch -R \
	      env LD_PRELOAD="libtsan.so.2 $(SANITIZED_RUNTIME)" $(SANITIZED)/job "$$@" || exit; \
	  done || exit; done
