/* A program built by nvcc may name any call. It loads, and is stopped if it makes one of these. */
#include "sw/runtime/state.h"

#define X(name) \
  void name(void) { runtime_unsupported(#name); }
#define BOTH(name, suffix) \
  X(name)                  \
  void name##suffix(void) { name(); }
#include "sw/runtime/unsupported.def"
