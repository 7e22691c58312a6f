/* The registers that feed a failure, ranked by how well another value in each would mend it. */
#pragma once

#include "tb/cosim/diagnosis/causes.h"
#include "tb/cosim/diagnosis/trial.h"

enum { MOST_SUSPECTS = 6 };

typedef struct {
  const Register *reg;
  const RegisterHistory *history;
  unsigned first, bits; /* of the register: all of it, or in a mask the one bit that matters */
  Trial trial;          /* its best, */
  uint64_t step, value; /* which gave those bits this value in this step */
  bool has_wrapped;     /* and so seldom that this may be the fault */
  int score;
} Suspect;

/* An stb_ds array of at most MOST_SUSPECTS, the likeliest first. The effort is bounded, to about a
 * million clocks. */
Suspect *suspects_find(const History *history, const Causes *causes);

static inline uint64_t suspect_bits(const Suspect *suspect, uint64_t whole) {
  return whole >> suspect->first & bits_below(suspect->bits);
}

/* The step in which its bits last changed, or 0. */
static inline uint64_t suspect_changed(const Suspect *suspect) {
  return history_changed(suspect->history, bits_below(suspect->bits) << suspect->first);
}
