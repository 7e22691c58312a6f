# Stand-ins for cuBLAS, cuBLASLt and cuRAND: CUDA, built by heddle cc into one static library.
STANDINS := $(LIB)/cuda/lib64/libheddle_standins.a
STANDIN_NAMES := $(addprefix $(LIB)/cuda/lib64/lib,cublas.a cublasLt.a curand.a)
PRODUCTS += $(STANDINS) $(STANDIN_NAMES)

$(OBJ)/sw/standins/%.o: sw/standins/% $(wildcard sw/standins/*.h) $(CUDA_HEADERS) $(CUDA_ALIASES) \
                        $(TOOLKIT)/libdevice.bc sw/cc/clang.c | $(HEDDLE)
	@mkdir -p $(@D)
	@echo "CC $<"
	@NVCC_PREPEND_FLAGS= NVCC_APPEND_FLAGS= $(HEDDLE) cc -O2 -I. \
	  -Xcompiler -fPIC,-fno-exceptions,-Wall,-Wextra,-Wconversion,-Wno-sign-conversion,-Werror -c $< -o $@

$(STANDINS): $(patsubst %,$(OBJ)/%.o,$(wildcard sw/standins/*.cu sw/standins/*.cc))
	@mkdir -p $(@D) && rm -f $@ && $(AR) rcs $@ $^

$(STANDIN_NAMES):
	@mkdir -p $(@D) && echo 'INPUT(-lheddle_standins -lcudart)' >$@
