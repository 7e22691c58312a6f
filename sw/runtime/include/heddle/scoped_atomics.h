/* CUDA 12.8's atomic builtins, which take an order and a scope. The scope only chooses the fence.
 */
#pragma once

enum {
  __NV_ATOMIC_RELAXED,
  __NV_ATOMIC_CONSUME,
  __NV_ATOMIC_ACQUIRE,
  __NV_ATOMIC_RELEASE,
  __NV_ATOMIC_ACQ_REL,
  __NV_ATOMIC_SEQ_CST
};

enum {
  __NV_THREAD_SCOPE_THREAD,
  __NV_THREAD_SCOPE_BLOCK,
  __NV_THREAD_SCOPE_CLUSTER,
  __NV_THREAD_SCOPE_DEVICE,
  __NV_THREAD_SCOPE_SYSTEM
};

#define HEDDLE_ORDERED int order, int scope = __NV_THREAD_SCOPE_SYSTEM

HEDDLE_DEVICE void __nv_atomic_thread_fence(HEDDLE_ORDERED) {
  if (order == __NV_ATOMIC_RELAXED || scope == __NV_THREAD_SCOPE_THREAD) return;
  if (scope == __NV_THREAD_SCOPE_BLOCK) return __threadfence_block();
  scope == __NV_THREAD_SCOPE_SYSTEM ? __threadfence_system() : __threadfence();
}

namespace __heddle {
/* Lives around one access, and makes the fences before and after it. */
struct Fenced {
  __device__ __forceinline__ Fenced(int order, int scope) : order(order), scope(scope) {
    if (order >= __NV_ATOMIC_RELEASE) __nv_atomic_thread_fence(order, scope);
  }
  __device__ __forceinline__ ~Fenced() {
    if (order != __NV_ATOMIC_RELEASE) __nv_atomic_thread_fence(order, scope);
  }
  int order, scope;
};

/* Bits is the unsigned integer of T's size. An argument of type Value does not decide T. */
template <class T, int bytes = sizeof(T)>
struct Atom;
#define HEDDLE_ATOM(Unsigned)        \
  template <class T>                 \
  struct Atom<T, sizeof(Unsigned)> { \
    typedef T Value;                 \
    typedef Unsigned Bits;           \
  };
HEDDLE_ATOM(unsigned char)
HEDDLE_ATOM(unsigned short)
HEDDLE_ATOM(unsigned)
HEDDLE_ATOM(unsigned long long)
#undef HEDDLE_ATOM
}  // namespace __heddle

#define HEDDLE_VALUE typename __heddle::Atom<T>::Value
#define HEDDLE_BITS typename __heddle::Atom<T>::Bits

template <class T>
HEDDLE_DEVICE T __nv_atomic_load_n(const T *from, HEDDLE_ORDERED) {
  __heddle::Fenced fenced(order, scope);
  HEDDLE_BITS bits = *(const volatile HEDDLE_BITS *)from;
  return __builtin_bit_cast(T, bits);
}

template <class T>
HEDDLE_DEVICE void __nv_atomic_store_n(T *to, HEDDLE_VALUE value, HEDDLE_ORDERED) {
  __heddle::Fenced fenced(order, scope);
  *(volatile HEDDLE_BITS *)to = __builtin_bit_cast(HEDDLE_BITS, value);
}

template <class T>
HEDDLE_DEVICE T __nv_atomic_exchange_n(T *at, HEDDLE_VALUE value, HEDDLE_ORDERED) {
  __heddle::Fenced fenced(order, scope);
  return __builtin_bit_cast(T,
                            atomicExch((HEDDLE_BITS *)at, __builtin_bit_cast(HEDDLE_BITS, value)));
}

template <class T>
HEDDLE_DEVICE bool __nv_atomic_compare_exchange_n(T *at, T *expected, HEDDLE_VALUE value, bool,
                                                  int success, int failure,
                                                  int scope = __NV_THREAD_SCOPE_SYSTEM) {
  __heddle::Fenced fenced(success, scope);
  HEDDLE_BITS wanted = __builtin_bit_cast(HEDDLE_BITS, *expected);
  HEDDLE_BITS found = atomicCAS((HEDDLE_BITS *)at, wanted, __builtin_bit_cast(HEDDLE_BITS, value));
  if (found == wanted) return true;
  __nv_atomic_thread_fence(failure, scope);
  *expected = __builtin_bit_cast(T, found);
  return false;
}

template <class T>
HEDDLE_DEVICE void __nv_atomic_load(const T *from, T *result, HEDDLE_ORDERED) {
  *result = __nv_atomic_load_n(from, order, scope);
}

template <class T>
HEDDLE_DEVICE void __nv_atomic_store(T *to, const T *value, HEDDLE_ORDERED) {
  __nv_atomic_store_n(to, *value, order, scope);
}

template <class T>
HEDDLE_DEVICE void __nv_atomic_exchange(T *at, const T *value, T *result, HEDDLE_ORDERED) {
  *result = __nv_atomic_exchange_n(at, *value, order, scope);
}

template <class T>
HEDDLE_DEVICE bool __nv_atomic_compare_exchange(T *at, T *expected, const T *value, bool weak,
                                                int success, int failure,
                                                int scope = __NV_THREAD_SCOPE_SYSTEM) {
  return __nv_atomic_compare_exchange_n(at, expected, *value, weak, success, failure, scope);
}

#define HEDDLE_UPDATE(name, builtin, sign)                                              \
  template <class T>                                                                    \
  HEDDLE_DEVICE T __nv_atomic_fetch_##name(T *at, HEDDLE_VALUE value, HEDDLE_ORDERED) { \
    __heddle::Fenced fenced(order, scope);                                              \
    return builtin(at, sign value, __ATOMIC_SEQ_CST);                                   \
  }                                                                                     \
  template <class T>                                                                    \
  HEDDLE_DEVICE void __nv_atomic_##name(T *at, HEDDLE_VALUE value, HEDDLE_ORDERED) {    \
    __nv_atomic_fetch_##name(at, value, order, scope);                                  \
  }
HEDDLE_UPDATE(add, __atomic_fetch_add, +)
HEDDLE_UPDATE(sub, __atomic_fetch_add, -)
HEDDLE_UPDATE(and, __atomic_fetch_and, +)
HEDDLE_UPDATE(or, __atomic_fetch_or, +)
HEDDLE_UPDATE(xor, __atomic_fetch_xor, +)
HEDDLE_UPDATE(min, __atomic_fetch_min, +)
HEDDLE_UPDATE(max, __atomic_fetch_max, +)

#undef HEDDLE_UPDATE
#undef HEDDLE_BITS
#undef HEDDLE_VALUE
#undef HEDDLE_ORDERED
