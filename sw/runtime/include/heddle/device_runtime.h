/* CUDA's device runtime, by which kernels launch kernels. The simulator serves the calls. */
#pragma once

#define cudaStreamTailLaunch ((cudaStream_t)3)
#define cudaStreamFireAndForget ((cudaStream_t)4)

#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define HEDDLE_SUFFIX "_ptsz"
#else
#define HEDDLE_SUFFIX
#endif

#define HEDDLE_SERVED(Result, name, ...) \
  __device__ Result cuda##name(__VA_ARGS__) __asm__("__cudaCDP2" #name)
#define HEDDLE_SERVED_IN_STREAM(name, ...) \
  __device__ cudaError_t cuda##name(__VA_ARGS__) __asm__("__cudaCDP2" #name HEDDLE_SUFFIX)

HEDDLE_SERVED(void *, GetParameterBufferV2, void *kernel, dim3 grid, dim3 block,
              unsigned shared_bytes);
HEDDLE_SERVED_IN_STREAM(LaunchDeviceV2, void *parameters, cudaStream_t stream);
HEDDLE_SERVED(cudaError_t, StreamCreateWithFlags, cudaStream_t *stream, unsigned flags);
HEDDLE_SERVED(cudaError_t, StreamDestroy, cudaStream_t stream);
HEDDLE_SERVED_IN_STREAM(StreamWaitEvent, cudaStream_t stream, cudaEvent_t event,
                        unsigned flags = 0);
HEDDLE_SERVED(cudaError_t, EventCreateWithFlags, cudaEvent_t *event, unsigned flags);
HEDDLE_SERVED(cudaError_t, EventDestroy, cudaEvent_t event);
HEDDLE_SERVED_IN_STREAM(EventRecord, cudaEvent_t event, cudaStream_t stream = 0);
HEDDLE_SERVED_IN_STREAM(MemcpyAsync, void *to, const void *from, size_t bytes, cudaMemcpyKind kind,
                        cudaStream_t stream = 0);
HEDDLE_SERVED_IN_STREAM(MemsetAsync, void *pointer, int value, size_t bytes,
                        cudaStream_t stream = 0);
HEDDLE_SERVED(cudaError_t, Malloc, void **pointer, size_t bytes);
HEDDLE_SERVED(cudaError_t, Free, void *pointer);
HEDDLE_SERVED(cudaError_t, GetLastError, void);
HEDDLE_SERVED(cudaError_t, PeekAtLastError, void);
HEDDLE_SERVED(const char *, GetErrorName, cudaError_t error);
HEDDLE_SERVED(const char *, GetErrorString, cudaError_t error);
HEDDLE_SERVED(cudaError_t, GetDevice, int *device);
HEDDLE_SERVED(cudaError_t, GetDeviceCount, int *count);
HEDDLE_SERVED(cudaError_t, DeviceGetAttribute, int *value, cudaDeviceAttr attribute, int device);
#undef HEDDLE_SERVED
#undef HEDDLE_SERVED_IN_STREAM
#undef HEDDLE_SUFFIX

template <class T>
HEDDLE_DEVICE cudaError_t cudaMalloc(T **pointer, size_t bytes) {
  return cudaMalloc((void **)pointer, bytes);
}

/* clang refuses <<<...>>> in device code, so heddle cc gives it this in place of such a launch:
 *
 *   __HEDDLE_LAUNCH(kernel)(grid, block)(arguments)
 */
#if __cplusplus >= 201402L
#define __HEDDLE_LAUNCH(...)                                                                  \
  ::__heddle::launcher_of([&] __host__ __device__(auto pick) -> decltype(pick(__VA_ARGS__)) { \
    return pick(__VA_ARGS__);                                                                 \
  })

namespace __heddle {
struct Shape {
  dim3 grid, block;
  size_t shared_bytes;
  cudaStream_t stream;
};

template <class T>
HEDDLE_DEVICE int put_parameter(char *&at, const T &value) {
  at += -(size_t)at % alignof(T);
  __builtin_memcpy(__builtin_assume_aligned(at, alignof(T)), (const void *)&value, sizeof(T));
  at += sizeof(T);
  return 0;
}

template <class... Parameters>
struct Launch {
  void (*kernel)(Parameters...);
  Shape shape;

  __host__ __device__ __forceinline__ void operator()(Parameters... values) const {
#ifdef __CUDA_ARCH__
    void *buffer =
        cudaGetParameterBufferV2((void *)kernel, shape.grid, shape.block, shape.shared_bytes);
    if (!buffer) return;
    char *at = (char *)__builtin_assume_aligned(buffer, 256);
    int in_order[] = {0, put_parameter(at, values)...};
    (void)in_order;
    cudaLaunchDeviceV2(buffer, shape.stream);
#else
    void *pointers[] = {(void *)&values..., 0};
    cudaLaunchKernel((const void *)kernel, shape.grid, shape.block, pointers, shape.shared_bytes,
                     shape.stream);
#endif
  }
};

/* The first takes a name that stands for one kernel. The others choose among several: by the
 * arguments' exact types, or else by their count. */
struct PickOnly {
  template <class... Parameters>
  __host__ __device__ Launch<Parameters...> operator()(void (*kernel)(Parameters...)) const {
    return {kernel};
  }
};

template <class... Parameters>
struct PickByTypes {
  __host__ __device__ Launch<Parameters...> operator()(void (*kernel)(Parameters...)) const {
    return {kernel};
  }
};

template <int COUNT>
struct PickByCount {};

/* A pack would fit every overload, so each count has its own list. */
#define HEDDLE_LIST_1(word) word P1
#define HEDDLE_LIST_2(word) HEDDLE_LIST_1(word), word P2
#define HEDDLE_LIST_3(word) HEDDLE_LIST_2(word), word P3
#define HEDDLE_LIST_4(word) HEDDLE_LIST_3(word), word P4
#define HEDDLE_LIST_5(word) HEDDLE_LIST_4(word), word P5
#define HEDDLE_LIST_6(word) HEDDLE_LIST_5(word), word P6
#define HEDDLE_LIST_7(word) HEDDLE_LIST_6(word), word P7
#define HEDDLE_LIST_8(word) HEDDLE_LIST_7(word), word P8
#define HEDDLE_LIST_9(word) HEDDLE_LIST_8(word), word P9
#define HEDDLE_LIST_10(word) HEDDLE_LIST_9(word), word P10
#define HEDDLE_LIST_11(word) HEDDLE_LIST_10(word), word P11
#define HEDDLE_LIST_12(word) HEDDLE_LIST_11(word), word P12
#define HEDDLE_PICK(n)                                        \
  template <>                                                 \
  struct PickByCount<n> {                                     \
    template <HEDDLE_LIST_##n(class)>                         \
    __host__ __device__ Launch<HEDDLE_LIST_##n()> operator()( \
        void (*kernel)(HEDDLE_LIST_##n())) const {            \
      return {kernel};                                        \
    }                                                         \
  }
HEDDLE_PICK(1);
HEDDLE_PICK(2);
HEDDLE_PICK(3);
HEDDLE_PICK(4);
HEDDLE_PICK(5);
HEDDLE_PICK(6);
HEDDLE_PICK(7);
HEDDLE_PICK(8);
HEDDLE_PICK(9);
HEDDLE_PICK(10);
HEDDLE_PICK(11);
HEDDLE_PICK(12);
#undef HEDDLE_PICK

/* clang objects to a kernel's address in any function that it sees a kernel reach. It does not
 * follow a pointer; the optimizer does. */
template <class Naming, class Pick, class Result>
struct Unseen {
  static __host__ __device__ Result pick(Naming naming) { return naming(Pick()); }
  static constexpr Result (*pointer)(Naming) = pick;
};

template <class Pick, class Naming>
HEDDLE_BOTH auto launch_of(Naming naming, Shape shape, int) -> decltype(naming(Pick())) {
  auto launch = Unseen<Naming, Pick, decltype(naming(Pick()))>::pointer(naming);
  launch.shape = shape;
  return launch;
}

template <class... Parameters, class Second>
HEDDLE_BOTH Launch<Parameters...> first_found(Launch<Parameters...> first, Second) {
  return first;
}

template <class First, class Second>
HEDDLE_BOTH Second first_found(First, Second second) {
  return second;
}

template <class Naming>
struct LaunchByArguments {
  Naming naming;
  Shape shape;

  template <class... Arguments>
  __host__ __device__ __forceinline__ void operator()(Arguments... arguments) const {
    auto exact = launch_of<PickByTypes<Arguments...>>(naming, shape, 0);
    auto counted = launch_of<PickByCount<sizeof...(Arguments)>>(naming, shape, 0);
    auto launch = first_found(exact, counted);
    static_assert(
        !__is_same(decltype(launch), LaunchByArguments),
        "a launch from the device finds a template's arguments, or one of the overloads of equal "
        "length, only from exact types, so cast its arguments");
    launch(arguments...);
  }
};

template <class Pick, class Naming>
HEDDLE_BOTH LaunchByArguments<Naming> launch_of(Naming naming, Shape shape, long) {
  return {naming, shape};
}

template <class Naming>
struct Launcher {
  Naming naming;

  __host__ __device__ __forceinline__ auto operator()(dim3 grid, dim3 block,
                                                      size_t shared_bytes = 0,
                                                      cudaStream_t stream = 0) const {
    return launch_of<PickOnly>(naming, Shape{grid, block, shared_bytes, stream}, 0);
  }
};

template <class Naming>
HEDDLE_BOTH Launcher<Naming> launcher_of(Naming naming) {
  return {naming};
}
}  // namespace __heddle
#endif
