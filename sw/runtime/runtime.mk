# The stand-in for NVIDIA's runtime, under the name and symbol version that CUDA 13's programs need.
PACKAGES += liblz4-dev libzstd-dev
CUDART := $(LIB)/libcudart.so.13
PRODUCTS += $(CUDART) $(LIB)/libcudart.so

$(CUDART): $(call objects,$(wildcard sw/runtime/*.c)) $(LIBRARY) sw/runtime/exports.map
	@mkdir -p $(@D)
	@echo "LINK $@"
	@$(CC) -shared $(LDFLAGS) -Wl,-soname,$(@F),--version-script=sw/runtime/exports.map \
	  -Wl,-z,defs,-z,nodelete,-Bsymbolic $(filter %.o,$^) $(LIBRARY) $(LDLIBS) \
	  -llz4 -lzstd -o $@

$(LIB)/libcudart.so: | $(CUDART)
	@ln -sf libcudart.so.13 $@
