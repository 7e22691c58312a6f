/* The calls' names under --default-stream per-thread. */
#include "sw/runtime/stream.h"

/* Each gives `apply` every type and a name for it. */
#define EACH_1(apply, type) apply(type, a)
#define EACH_2(apply, type, ...) apply(type, b), EACH_1(apply, __VA_ARGS__)
#define EACH_3(apply, type, ...) apply(type, c), EACH_2(apply, __VA_ARGS__)
#define EACH_4(apply, type, ...) apply(type, d), EACH_3(apply, __VA_ARGS__)
#define EACH_5(apply, type, ...) apply(type, e), EACH_4(apply, __VA_ARGS__)
#define EACH_6(apply, type, ...) apply(type, f), EACH_5(apply, __VA_ARGS__)
#define EACH_7(apply, type, ...) apply(type, g), EACH_6(apply, __VA_ARGS__)
#define EACH_8(apply, type, ...) apply(type, h), EACH_7(apply, __VA_ARGS__)
#define EACH_9(apply, type, ...) apply(type, i), EACH_8(apply, __VA_ARGS__)
#define TENTH(a, b, c, d, e, f, g, h, i, chosen, ...) chosen
#define EACH(apply, ...)                                                                        \
  TENTH(__VA_ARGS__, EACH_9, EACH_8, EACH_7, EACH_6, EACH_5, EACH_4, EACH_3, EACH_2, EACH_1, )( \
      apply, __VA_ARGS__)
#define PARAMETER(type, name) __typeof__(type) name
#define ARGUMENT(type, name) name

#define HEDDLE_PER_THREAD(name, suffix, ...)                \
  cudaError_t name##suffix(EACH(PARAMETER, __VA_ARGS__)) {  \
    has_own_default_stream = true;                          \
    cudaError_t status = name(EACH(ARGUMENT, __VA_ARGS__)); \
    has_own_default_stream = false;                         \
    return status;                                          \
  }
#include "sw/runtime/include/heddle/per_thread.h"

cudaError_t __cudaLaunchKernel_ptsz(cudaKernel_t handle, dim3 grid, dim3 block, void **arguments,
                                    size_t shared_bytes, cudaStream_t stream) {
  return cudaLaunchKernel_ptsz(handle, grid, block, arguments, shared_bytes, stream);
}
