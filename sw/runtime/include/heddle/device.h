/* The device's side of the language: built-in variables, maths, intrinsics and the C library.
 *
 * Most of it comes with clang, in headers that must be read in this order. They call functions
 * named __nv_*, which Heddle's libdevice defines. */
#pragma once

/* clang-format off */
/* clang's pow of an int power multiplies in the base's precision, where C++ asks for the pow of
 * two doubles. These overloads must be declared before <math.h>. */
#define pow __clang_pow
#include <__clang_cuda_math_forward_declares.h>
#undef pow
static inline __device__ float pow(float, float);
static inline __device__ double pow(double, double);
namespace std { using ::pow; }
#include <assert.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include "../cuda.h"

/* Without line numbers of their own, these functions' instructions belong to the caller's line. */
#pragma clang attribute push(__attribute__((nodebug)), apply_to = hasType(functionType))
#include "replaced.h"
#include <__clang_cuda_builtin_vars.h>
#include <__clang_cuda_libdevice_declares.h>
#include "fast_maths.h"
#include <__clang_cuda_device_functions.h>
#define scalbln __clang_scalbln /* which mistakes 0, infinity and NaN under a huge exponent */
#define scalblnf __clang_scalblnf
#include <__clang_cuda_math.h>
#undef scalbln
#undef scalblnf
static inline __device__ float scalblnf(float, long);
#define pow __clang_pow
#include <__clang_cuda_cmath.h>
#undef pow
/* clang-format on */

#define HEDDLE_DEVICE static __device__ __forceinline__
#define HEDDLE_BOTH static __host__ __device__ __forceinline__

/* The simulator serves these calls. clang turns printf into vprintf. */
extern "C" {
__device__ int printf(const char *format, ...);
__device__ int vprintf(const char *format, const char *arguments);
__device__ void *malloc(size_t bytes) __attribute__((nothrow, malloc));
__device__ void free(void *pointer) __attribute__((nothrow));
__device__ void __assertfail(const char *condition, const char *file, unsigned line,
                             const char *function, size_t character_size);

HEDDLE_DEVICE void __assert_fail(const char *condition, const char *file, unsigned line,
                                 const char *function) {
  __assertfail(condition, file, line, function, sizeof(char));
}
}

namespace std {
using ::free;
using ::malloc;
using ::memcpy;
using ::memset;
using ::printf;
}  // namespace std

#define HEDDLE_CONVERSIONS(variable)                                                               \
  __device__ inline __cuda_builtin_##variable##_t::operator dim3() const { return dim3(x, y, z); } \
  __device__ inline __cuda_builtin_##variable##_t::operator uint3() const {                        \
    return make_uint3(x, y, z);                                                                    \
  }
HEDDLE_CONVERSIONS(threadIdx)
HEDDLE_CONVERSIONS(blockIdx)
HEDDLE_CONVERSIONS(blockDim)
HEDDLE_CONVERSIONS(gridDim)
#undef HEDDLE_CONVERSIONS

/* Tests of a generic address's state space, and conversions to and from that space. */
#define HEDDLE_SPACE(Name, name, ptx_name, number)                               \
  HEDDLE_DEVICE unsigned __is##Name(const void *pointer) {                       \
    return __nvvm_isspacep_##ptx_name(pointer);                                  \
  }                                                                              \
  HEDDLE_DEVICE size_t __cvta_generic_to_##name(const void *pointer) {           \
    return (size_t)(const void __attribute__((address_space(number))) *)pointer; \
  }                                                                              \
  HEDDLE_DEVICE void *__cvta_##name##_to_generic(size_t address) {               \
    return (void *)(void __attribute__((address_space(number))) *)address;       \
  }
HEDDLE_SPACE(Global, global, global, 1)
HEDDLE_SPACE(Shared, shared, shared, 3)
HEDDLE_SPACE(Constant, constant, const, 4)
HEDDLE_SPACE(Local, local, local, 5)
#undef HEDDLE_SPACE

/* clang-format off */
#include <__clang_cuda_intrinsics.h>
#include <__clang_cuda_complex_builtins.h>
#include "replaced.h"
#include "atomics.h"
#include "scoped_atomics.h"
#include "intrinsics.h"
#include "maths.h"
#include "packed.h"
#include "textures.h"
#include "texture_fetch.h"
#include "device_runtime.h"
/* clang-format on */

#pragma clang attribute pop

#include <new> /* clang's, which has the device's new and delete */

/* clang calls this after a dynamic loop. It does nothing on a host, and older runtimes lack it. */
#if defined _OPENMP && !defined __CUDA_ARCH__
extern "C" __attribute__((weak, visibility("hidden"))) void __kmpc_dispatch_deinit(void *, int) {}
#endif

/* clang has no managed variables. They are device variables whose host copies lie in one section,
 * and the runtime gives kernels those very copies. */
#ifdef __CUDA_ARCH__
#define __managed__ __device__
#else
#define __managed__ __device__ __attribute__((section("heddle_managed")))

extern "C" {
extern char __start_heddle_managed[] __attribute__((weak, visibility("hidden")));
extern char __stop_heddle_managed[] __attribute__((weak, visibility("hidden")));
void __cudaRegisterHostVar(void **module, const char *name, char *begin, size_t bytes);
}

/* clang registers a file's kernels and variables only after its constructors, which may use them.
 * So that is done early too. A file that has none has no such function, hence the weak reference.
 */
__asm__(
    ".weakref __heddle_module_ctor, __cuda_module_ctor\n"
    ".pushsection .data.rel.ro, \"aw\"\n"
    ".balign 8\n"
    "__heddle_register: .quad __heddle_module_ctor\n"
    ".popsection");
extern "C" void (*__heddle_register)() __attribute__((visibility("hidden")));

__attribute__((constructor(101))) static void __heddle_announce() {
  if (__start_heddle_managed)
    __cudaRegisterHostVar(0, 0, __start_heddle_managed,
                          __stop_heddle_managed - __start_heddle_managed);
  if (__heddle_register) __heddle_register();
}
#endif
