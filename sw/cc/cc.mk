# heddle cc, and the folder that it presents as a CUDA toolkit.
PACKAGES += clang-19 llvm-19 libclc-19 libomp5
TOOLKIT := $(LIB)/cuda
$(HEDDLE): $(call objects,$(wildcard sw/cc/*.c))

$(OBJ)/sw/cc/cached.o: $(wildcard sw/cc/*.c) sw/cc/flags.def
$(OBJ)/sw/cc/cached.o tidy/sw/cc/cached.c: \
    CPPFLAGS += -DCC_SOURCES='"$(shell cat sw/cc/*.c sw/cc/flags.def | cksum)"'

CUDA_HEADERS := $(patsubst sw/runtime/%,$(TOOLKIT)/%,$(shell find sw/runtime/include -name '*.h'))
$(CUDA_HEADERS): $(TOOLKIT)/%: sw/runtime/%
	@mkdir -p $(@D) && cp $< $@

# Headers that programs name, whose contents cuda_runtime.h has. clang asks for the one in crt/.
CUDA_ALIASES := $(addprefix $(TOOLKIT)/include/,crt/sm_70_rt.hpp $(addsuffix .h, \
    builtin_types cublas_api channel_descriptor common_functions cuda_device_runtime_api cuda_profiler_api \
    cuda_surface_types cuda_texture_types device_atomic_functions device_functions \
    device_launch_parameters device_types driver_functions math_functions sm_20_atomic_functions \
    sm_20_intrinsics sm_30_intrinsics sm_35_intrinsics surface_functions surface_types \
    texture_fetch_functions vector_functions cooperative_groups/scan nvToolsExt \
    device_double_functions sm_32_atomic_functions sm_32_intrinsics sm_35_atomic_functions \
    sm_60_atomic_functions sm_61_intrinsics surface_indirect_functions texture_indirect_functions))
$(CUDA_ALIASES):
	@mkdir -p $(@D) && echo '#include <$(SOURCE_OF_ALIAS)>' >$@
$(CUDA_ALIASES): SOURCE_OF_ALIAS := cuda_runtime.h
$(TOOLKIT)/include/nvToolsExt.h: SOURCE_OF_ALIAS := nvtx3/nvToolsExt.h
$(TOOLKIT)/include/cublas_api.h: SOURCE_OF_ALIAS := cublas_v2.h
$(TOOLKIT)/include/cooperative_groups/scan.h: SOURCE_OF_ALIAS := cooperative_groups/reduce.h

# Libraries that makefiles name, as linker scripts that stand for the one runtime.
CUDA_LIBRARIES := $(addprefix $(TOOLKIT)/lib64/lib,cuda.so cudart_static.a cudadevrt.a)
$(CUDA_LIBRARIES):
	@mkdir -p $(@D) && echo 'INPUT(-lcudart)' >$@

# clang's OpenMP code calls LLVM's runtime, which serves g++'s calls too. A program must have one
# runtime, so that one also stands for GNU's. Both compilers read GNU's header.
OPENMP_FILES := $(TOOLKIT)/lib64/libgomp.so $(TOOLKIT)/include/heddle/fallback/gnu_omp.h
$(TOOLKIT)/lib64/libgomp.so:
	@mkdir -p $(@D) && echo 'INPUT(AS_NEEDED(-l:libomp.so.5))' >$@
$(TOOLKIT)/include/heddle/fallback/gnu_omp.h:
	@mkdir -p $(@D) && echo "#include \"$$(g++ -print-file-name=include/omp.h)\"" >$@

CUDA_LINKS := $(addprefix $(TOOLKIT)/lib64/,libcudart.so libcudart.so.13 libcuda.so.1)
$(CUDA_LINKS):
	@mkdir -p $(@D) && ln -sf ../../libcudart.so.13 $@

$(TOOLKIT)/bin/nvcc: sw/cc/nvcc.sh
	@mkdir -p $(@D) && cp $< $@

# Each part takes from libclc only what it calls. LLVM inlines a function only into one with the
# same features, so these must be those of the device pass in clang.c.
DEVICE_FLAGS := --target=nvptx64-nvidia-cuda -march=sm_75 -nocudalib --cuda-path=sw/cc \
                --cuda-feature=+ptx78 -nostdlibinc
LIBDEVICE_SOURCES := $(wildcard sw/cc/libdevice/*.c)
$(addprefix tidy/,$(LIBDEVICE_SOURCES)): CPPFLAGS := $(DEVICE_FLAGS)

$(OBJ)/sw/cc/libdevice/%.bc: sw/cc/libdevice/%.c sw/cc/libdevice/libdevice.h sw/cc/cc.mk | packages
	@mkdir -p $(@D)
	@echo "CC $<"
	@clang-19 $(DEVICE_FLAGS) -std=c11 -O2 $(WARNINGS) -Wno-linker-warnings -emit-llvm -c $< -o $@ \
	    -mllvm -nvvm-reflect-enable=false -Xclang -mlink-builtin-bitcode -Xclang /usr/lib/clc/nvptx64--nvidiacl.bc

$(TOOLKIT)/libdevice.bc: $(LIBDEVICE_SOURCES:%.c=$(OBJ)/%.bc)
	@mkdir -p $(@D) && llvm-link-19 $^ -o $@

PRODUCTS += $(CUDA_HEADERS) $(CUDA_ALIASES) $(CUDA_LIBRARIES) $(CUDA_LINKS) $(TOOLKIT)/bin/nvcc \
            $(TOOLKIT)/libdevice.bc $(OPENMP_FILES)
