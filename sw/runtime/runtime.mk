# The stand-in for NVIDIA's runtime, under the name and symbol version that CUDA 13's programs need.
PACKAGES += liblz4-dev libzstd-dev
CUDART := $(LIB)/libcudart.so.13
PRODUCTS += $(CUDART) $(LIB)/libcudart.so

# With --default-stream per-thread, nvcc adds a suffix to these calls. Here all streams are alike.
PER_THREAD_CALLS := $(addsuffix _ptds,\
  cudaMemcpy2DArrayToArray cudaMemcpy2DFromArray cudaMemcpy2DToArray cudaMemcpy2D cudaMemcpy3D \
  cudaMemcpyFromArray cudaMemcpyFromSymbol cudaMemcpyToArray cudaMemcpyToSymbol cudaMemcpy \
  cudaMemset2D cudaMemset3D cudaMemset) \
  $(addsuffix _ptsz,\
  __cudaLaunchKernel cudaEventRecordWithFlags cudaEventRecord cudaFreeAsync cudaLaunchHostFunc \
  cudaLaunchKernel cudaMallocAsync cudaMemPrefetchAsync cudaMemcpy2DAsync \
  cudaMemcpy2DFromArrayAsync cudaMemcpy2DToArrayAsync cudaMemcpy3DAsync cudaMemcpyAsync \
  cudaMemcpyFromSymbolAsync cudaMemcpyToSymbolAsync cudaMemset2DAsync cudaMemset3DAsync \
  cudaMemsetAsync cudaStreamAddCallback cudaStreamGetFlags \
  cudaStreamGetPriority cudaStreamIsCapturing cudaStreamQuery cudaStreamSynchronize \
  cudaStreamWaitEvent)
PER_THREAD_ALIASES := $(foreach name,$(PER_THREAD_CALLS),\
  -Xlinker --defsym=$(name)=$(patsubst %_ptds,%,$(name:_ptsz=)))

$(CUDART): $(call objects,$(wildcard sw/runtime/*.c)) $(LIBRARY) sw/runtime/exports.map
	@mkdir -p $(@D)
	@echo "LINK $@"
	@$(CC) -shared $(LDFLAGS) -Wl,-soname,$(@F),--version-script=sw/runtime/exports.map \
	  -Wl,-z,defs,-z,nodelete,-Bsymbolic $(filter %.o,$^) $(LIBRARY) $(LDLIBS) \
	  $(PER_THREAD_ALIASES) -llz4 -lzstd -o $@

$(LIB)/libcudart.so: | $(CUDART)
	@ln -sf libcudart.so.13 $@
