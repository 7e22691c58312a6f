# The probes' kernels use nothing past sm_70, and say so, in order to load on a V100.
PROBES_PTX := $(SHARE)/probes/kernels.ptx
PRODUCTS += $(PROBES_PTX)
LIBRARY_SOURCES += sw/probes/probes.c

$(PROBES_PTX): $(addprefix sw/probes/,kernels.cu kernels.h pipes.def) \
               | $(HEDDLE) $(CUDA_HEADERS) $(CUDA_ALIASES) $(TOOLKIT)/libdevice.bc
	@mkdir -p $(@D)
	@echo "CC $<"
	@$(HEDDLE) cc -ptx $< -o $@
	@sed -i 's/^\.target sm_75/.target sm_70/' $@
