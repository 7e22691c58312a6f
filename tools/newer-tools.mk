# `make test-newer-tools` runs the suites and checks that use Verilator or Yosys again, with the
# latest of each from conda-forge in place of Debian's. It is not part of CI.
NEWER_TOOLS := $(BUILD)/newer-tools
NEWER_TOOLS_TARGETS ?= test-verilog test-synth test-tb test-sched test-wave test-systemc signoff-quick

# Only these go on PATH: the environment has its own make, Perl and more.
$(NEWER_TOOLS)/bin:
	@command -v micromamba >/dev/null || \
	  { echo "This needs micromamba on PATH, to install Verilator and Yosys from conda-forge." >&2; exit 1; }
	micromamba create --yes --quiet --root-prefix "$(CURDIR)/$(NEWER_TOOLS)/packages" \
	  --prefix "$(CURDIR)/$(NEWER_TOOLS)/environment" --override-channels -c conda-forge verilator yosys
	@rm -rf $@.part && mkdir $@.part
	@ln -s $(addprefix ../environment/bin/,verilator yosys yosys-abc) $@.part && mv $@.part $@

# Verdicts do not depend on the tools, so those of one version are not left for the other.
.PHONY: test-newer-tools
test-newer-tools: $(NEWER_TOOLS)/bin all
	@rm -rf $(BUILD)/proofs $(BUILD)/signoff
	@PATH="$(CURDIR)/$<:$$PATH" && verilator --version && yosys -V && \
	  $(MAKE) -k $(NEWER_TOOLS_TARGETS); status=$$?; \
	  rm -rf $(addprefix $(NEWER_TOOLS)/,proofs signoff); \
	  for kind in proofs signoff; do [ ! -d $(BUILD)/$$kind ] || mv $(BUILD)/$$kind $(NEWER_TOOLS); done; \
	  exit $$status
