/* The minimums and maximums for dynamic programming, on words and on pairs of half-words. Those
 * that end in _relu are at least zero, and __vib also says whether the first operand won. */
#pragma once

#define HEDDLE_WORDS(name, wins, type, T)                                                       \
  HEDDLE_BOTH T __vi##name##3_##type(T a, T b, T c) { return name(name(a, b), c); }             \
  HEDDLE_BOTH T __viadd##name##_##type(T a, T b, T c) { return name((T)((unsigned)a + b), c); } \
  HEDDLE_BOTH T __vib##name##_##type(T a, T b, bool *won) { return (*won = a wins b) ? a : b; }

#define HEDDLE_PAIRS(name, wins, type, T)                                                    \
  HEDDLE_BOTH unsigned __vib##name##_##type(unsigned a, unsigned b, bool *high, bool *low) { \
    *high = (T)(a >> 16) wins(T)(b >> 16), *low = (T)a wins(T) b;                            \
    return ((*high ? a : b) & 0xffff0000) | ((*low ? a : b) & 0xffff);                       \
  }                                                                                          \
  HEDDLE_BOTH unsigned __vi##name##3_##type(unsigned a, unsigned b, unsigned c) {            \
    bool high, low;                                                                          \
    return __vib##name##_##type(__vib##name##_##type(a, b, &high, &low), c, &high, &low);    \
  }                                                                                          \
  HEDDLE_BOTH unsigned __viadd##name##_##type(unsigned a, unsigned b, unsigned c) {          \
    unsigned sums = ((a & 0xffff0000) + (b & 0xffff0000)) | ((a + b) & 0xffff);              \
    return __vi##name##3_##type(sums, c, c);                                                 \
  }

#define HEDDLE_RELU(name, type, T)                                 \
  HEDDLE_BOTH T __vi##name##3_##type##_relu(T a, T b, T c) {       \
    return __vimax3_##type(__vi##name##3_##type(a, b, c), 0, 0);   \
  }                                                                \
  HEDDLE_BOTH T __viadd##name##_##type##_relu(T a, T b, T c) {     \
    return __vimax3_##type(__viadd##name##_##type(a, b, c), 0, 0); \
  }                                                                \
  HEDDLE_BOTH T __vi##name##_##type##_relu(T a, T b) {             \
    return __vi##name##3_##type##_relu(a, b, b);                   \
  }

#define HEDDLE_EXTREME(name, wins)                \
  HEDDLE_WORDS(name, wins, s32, int)              \
  HEDDLE_WORDS(name, wins, u32, unsigned)         \
  HEDDLE_PAIRS(name, wins, s16x2, short)          \
  HEDDLE_PAIRS(name, wins, u16x2, unsigned short) \
  HEDDLE_RELU(name, s32, int)                     \
  HEDDLE_RELU(name, s16x2, unsigned)
HEDDLE_EXTREME(max, >=)
HEDDLE_EXTREME(min, <=)
#undef HEDDLE_EXTREME
#undef HEDDLE_RELU
#undef HEDDLE_PAIRS
#undef HEDDLE_WORDS
