/* A program built by nvcc may name any call. It loads, and is stopped if it makes one of these. */
#include "sw/runtime/state.h"

#define X(name) \
  void name(void) { runtime_unsupported(#name); }
#define BOTH(name, suffix) \
  X(name)                  \
  void name##suffix(void) { name(); }
#include "sw/runtime/unsupported.def"

/* NVIDIA's own runtime starts so, on finding Heddle's libcuda.so.1. */
void cuGetProcAddress_v2(void) {
  Error error = {0};
  runtime_lock();
  fail(&error,
       "the program never reached Heddle's CUDA runtime, and uses cuGetProcAddress, which is not "
       "supported.\n  If it is linked to NVIDIA's static runtime (nvcc's default), build it with\n"
       "  heddle cc, or with CUDA 13's nvcc -cudart shared.");
  runtime_stop(&error);
}
