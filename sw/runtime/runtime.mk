# The stand-in for NVIDIA's runtime, under the name and symbol version that CUDA 13's programs need.
PACKAGES += liblz4-dev libzstd-dev
CUDART := $(LIB)/libcudart.so.13
CUDART_NAMES := $(LIB)/libcudart.so $(LIB)/libcuda.so.1
PRODUCTS += $(CUDART) $(CUDART_NAMES)

$(CUDART): $(call objects,$(wildcard sw/runtime/*.c)) $(LIBRARY) sw/runtime/exports.map
	@mkdir -p $(@D)
	@echo "LINK $@"
	@$(CC) -shared $(LDFLAGS) -Wl,-soname,$(@F),--version-script=sw/runtime/exports.map \
	  -Wl,-z,defs,-z,nodelete,-Bsymbolic $(filter %.o,$^) $(LIBRARY) $(LDLIBS) \
	  -llz4 -lzstd -o $@

# It has the driver API too. The loader knows a file under any name, so there is one copy.
$(CUDART_NAMES): | $(CUDART)
	@ln -sf libcudart.so.13 $@
