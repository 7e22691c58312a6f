# The programs that Heddle carries because Debian's are too old for a team's SystemVerilog: see
# tb/cosim/verilator/bundled.h. They are conda-forge's builds. Of their libraries only libstdc++ is
# newer than Debian's, and PACKAGES has the others. Its licence and Verilator's add to the GPL.
# Yosys's package lacks the licence of the ABC in it, so that comes from Debian's ABC.
CONDA_PACKAGES := yosys=0.69 verilator=5.052 libstdcxx=16.2
PACKAGES += libffi8 libreadline8 libtcl8.6 berkeley-abc
BUNDLE := $(LIB)/tools
BUNDLE_FILES := $(addprefix bin/,yosys yosys-abc verilator_bin) lib/libstdc++.so.6 share/yosys \
                share/verilator/include share/licenses licences

$(BUNDLE): tools/bundled.mk | packages
	@from=$$(tools/need-conda.sh --no-deps $(CONDA_PACKAGES)) && rm -rf $@ $@.part && mkdir -p $@.part && \
	  (cd "$$from" && cp -RL --parents --preserve=timestamps $(BUNDLE_FILES) "$(CURDIR)/$@.part") && \
	  cp /usr/share/common-licenses/GPL-3 $@.part/licences && \
	  cp /usr/share/doc/berkeley-abc/copyright $@.part/licences/ABC && mv $@.part $@ && touch $@

# CUB, Thrust and libcu++, in CUDA 13.0's version and at its place. Later ones need the driver API.
# cuda::barrier loses its destructor: nvcc ignores that of a __shared__ variable, and clang refuses it.
CCCL := $(LIB)/cuda/include/cccl
$(CCCL): tools/bundled.mk
	@from=$$(tools/need-conda.sh --no-deps cccl=3.0) && rm -rf $@ $@.part && mkdir -p $(@D) && \
	  cp -RL --preserve=timestamps "$$from/include" $@.part && cp -R "$$from/licences" $@.part && \
	  sed -i '/ ~barrier()$$/,/^  }$$/d' $@.part/cuda/__barrier/barrier_block_scope.h && \
	  mv $@.part $@ && touch $@

# The built-in schedulers run without them, so a machine with no micromamba still builds and runs.
.PHONY: no-bundle
all: $(if $(shell command -v micromamba),$(BUNDLE) $(CCCL),$(if $(wildcard $(BUNDLE)),,no-bundle))
no-bundle:
	@echo "Without micromamba, this build lacks SystemVerilog, synthesis, sign-off, CUB and Thrust: see docs/install.md." >&2
install deb test-packages: $(BUNDLE) $(CCCL)
