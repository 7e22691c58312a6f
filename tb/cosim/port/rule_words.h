/* The words that a port's rules may use (see tb/checkers/rules.def), and what its rows are in C. */
#pragma once

#include "base/bits.h"

static inline uint64_t only(unsigned number) { return bit(number); }
static inline bool has(uint64_t set, unsigned number) { return bits_has(set, number); }

static inline bool exceeds(uint64_t set, unsigned limit) {
  return __builtin_constant_p(limit) && limit == 1 ? set & (set - 1) : bits_count(set) > limit;
}

#define DEFINE_TERM(name, width, value) __attribute__((unused)) const uint64_t name = (value);
#define RETURN_IF_BROKEN(is_proved, name, broken, message) \
  if (__builtin_expect(!!(broken), 0)) return message;
#define TAKE_STEP(when, state, value) \
  if (when) (state) = (__typeof__(state))(value);
