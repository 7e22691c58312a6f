/* The device intrinsics that clang's headers leave out. */
#pragma once

namespace __heddle {
/* The value's bits, in the low end of a wider integer. */
template <class Bits, class T>
HEDDLE_DEVICE Bits bits_of(T value) {
  Bits bits = 0;
  __builtin_memcpy(&bits, &value, sizeof value < sizeof bits ? sizeof value : sizeof bits);
  return bits;
}

/* A parameter that matches worse than any other, so that a program's own overload is preferred. */
struct LastResort {
  template <class Number>
  __device__ LastResort(Number number) : value(number) {}
  int value;
};
}  // namespace __heddle

/* Before compute capability 7.0 these took no mask, and meant the lanes that are active. */
#define HEDDLE_SHUFFLE(name)                                                                   \
  template <class T>                                                                           \
  HEDDLE_DEVICE auto name(T value, __heddle::LastResort lane, __heddle::LastResort width = 32) \
      -> decltype(name##_sync(0, value, 0)) {                                                  \
    return name##_sync(__activemask(), value, lane.value, width.value);                        \
  }
HEDDLE_SHUFFLE(__shfl)
HEDDLE_SHUFFLE(__shfl_up)
HEDDLE_SHUFFLE(__shfl_down)
HEDDLE_SHUFFLE(__shfl_xor)
#undef HEDDLE_SHUFFLE

#define HEDDLE_VOTE(T, name)                        \
  HEDDLE_DEVICE T name(__heddle::LastResort vote) { \
    return name##_sync(__activemask(), vote.value); \
  }
HEDDLE_VOTE(unsigned, __ballot)
HEDDLE_VOTE(int, __all)
HEDDLE_VOTE(int, __any)
#undef HEDDLE_VOTE

HEDDLE_BOTH unsigned short __nv_bswap16(unsigned short x) { return __builtin_bswap16(x); }
HEDDLE_BOTH unsigned __nv_bswap32(unsigned x) { return __builtin_bswap32(x); }
HEDDLE_BOTH unsigned long long __nv_bswap64(unsigned long long x) { return __builtin_bswap64(x); }

HEDDLE_DEVICE float __tanhf(float x) { return __nv_fast_tanhf(x); }

template <class T>
HEDDLE_DEVICE unsigned __match_any_sync(unsigned mask, T value) {
  if (sizeof value <= 4) return __match32_any_sync(mask, __heddle::bits_of<unsigned>(value));
  return __match64_any_sync(mask, __heddle::bits_of<unsigned long long>(value));
}

template <class T>
HEDDLE_DEVICE unsigned __match_all_sync(unsigned mask, T value, int *all) {
  if (sizeof value <= 4) return __match32_all_sync(mask, __heddle::bits_of<unsigned>(value), all);
  return __match64_all_sync(mask, __heddle::bits_of<unsigned long long>(value), all);
}

HEDDLE_DEVICE void __nanosleep(unsigned nanoseconds) {
  asm volatile("nanosleep.u32 %0;" ::"r"(nanoseconds));
}

/* Dot products of bytes, or of half-words and bytes, added to c. */
#define HEDDLE_DOT(name, T, instruction)                            \
  HEDDLE_DEVICE T name(T a, T b, T c) {                             \
    asm(instruction " %0, %1, %2, %0;" : "+r"(c) : "r"(a), "r"(b)); \
    return c;                                                       \
  }
HEDDLE_DOT(__dp4a, int, "dp4a.s32.s32")
HEDDLE_DOT(__dp4a, unsigned, "dp4a.u32.u32")
HEDDLE_DOT(__dp2a_lo, int, "dp2a.lo.s32.s32")
HEDDLE_DOT(__dp2a_lo, unsigned, "dp2a.lo.u32.u32")
HEDDLE_DOT(__dp2a_hi, int, "dp2a.hi.s32.s32")
HEDDLE_DOT(__dp2a_hi, unsigned, "dp2a.hi.u32.u32")
#undef HEDDLE_DOT

HEDDLE_DEVICE int __dp4a(char4 a, char4 b, int c) {
  return __dp4a(__heddle::bits_of<int>(a), __heddle::bits_of<int>(b), c);
}
HEDDLE_DEVICE unsigned __dp4a(uchar4 a, uchar4 b, unsigned c) {
  return __dp4a(__heddle::bits_of<unsigned>(a), __heddle::bits_of<unsigned>(b), c);
}

/* Global loads and stores with a cache operator, for any type of 1, 2, 4, 8 or 16 bytes. */
#define HEDDLE_LOAD(name, instruction)                                                      \
  template <class T>                                                                        \
  HEDDLE_DEVICE T name(const T *from) {                                                     \
    unsigned long long word[2];                                                             \
    if (sizeof(T) == 1)                                                                     \
      asm volatile(instruction ".u8 %0, [%1];" : "=l"(*word) : "l"(from) : "memory");       \
    if (sizeof(T) == 2)                                                                     \
      asm volatile(instruction ".u16 %0, [%1];" : "=l"(*word) : "l"(from) : "memory");      \
    if (sizeof(T) == 4)                                                                     \
      asm volatile(instruction ".u32 %0, [%1];" : "=l"(*word) : "l"(from) : "memory");      \
    if (sizeof(T) == 8)                                                                     \
      asm volatile(instruction ".u64 %0, [%1];" : "=l"(*word) : "l"(from) : "memory");      \
    if (sizeof(T) == 16)                                                                    \
      asm volatile(instruction ".v2.u64 {%0, %1}, [%2];"                                    \
                   : "=l"(word[0]), "=l"(word[1])                                           \
                   : "l"(from)                                                              \
                   : "memory");                                                             \
    T value;                                                                                \
    __builtin_memcpy(&value, word, sizeof value);                                           \
    _Static_assert(sizeof(T) <= 16 && 16 % sizeof(T) == 0, "no single load has this size"); \
    return value;                                                                           \
  }
HEDDLE_LOAD(__ldca, "ld.global.ca")
HEDDLE_LOAD(__ldcg, "ld.global.cg")
HEDDLE_LOAD(__ldcs, "ld.global.cs")
HEDDLE_LOAD(__ldlu, "ld.global.lu")
HEDDLE_LOAD(__ldcv, "ld.global.cv")
#undef HEDDLE_LOAD

#define HEDDLE_STORE(name, instruction)                                                        \
  template <class T, class Value>                                                              \
  HEDDLE_DEVICE void name(T *to, Value given) {                                                \
    _Static_assert(sizeof(T) <= 16 && 16 % sizeof(T) == 0, "no single store has this size");   \
    T value = given;                                                                           \
    unsigned long long word[2] = {0, 0};                                                       \
    __builtin_memcpy(word, &value, sizeof value);                                              \
    if (sizeof(T) == 1)                                                                        \
      asm volatile(instruction ".u8 [%0], %1;" ::"l"(to), "l"(*word) : "memory");              \
    if (sizeof(T) == 2)                                                                        \
      asm volatile(instruction ".u16 [%0], %1;" ::"l"(to), "l"(*word) : "memory");             \
    if (sizeof(T) == 4)                                                                        \
      asm volatile(instruction ".u32 [%0], %1;" ::"l"(to), "l"(*word) : "memory");             \
    if (sizeof(T) == 8)                                                                        \
      asm volatile(instruction ".u64 [%0], %1;" ::"l"(to), "l"(*word) : "memory");             \
    if (sizeof(T) == 16)                                                                       \
      asm volatile(instruction ".v2.u64 [%0], {%1, %2};" ::"l"(to), "l"(word[0]), "l"(word[1]) \
                   : "memory");                                                                \
  }
HEDDLE_STORE(__stwb, "st.global.wb")
HEDDLE_STORE(__stcg, "st.global.cg")
HEDDLE_STORE(__stcs, "st.global.cs")
HEDDLE_STORE(__stwt, "st.global.wt")
#undef HEDDLE_STORE
