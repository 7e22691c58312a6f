/* The ports' tables of signals as data, at one size, and the inputs that a scheduler is given. */
#pragma once

#include <stddef.h>
#include <string.h>

#include "csim/sched/block_port.h"
#include "csim/sched/warp_port.h"

typedef enum {
  SIGNAL_LEVEL,  /* a number */
  SIGNAL_SET,    /* a bit for each warp, SM or unit */
  SIGNAL_EVENT,  /* a flag that is high for one cycle, and takes effect in the next */
  SIGNAL_DETAIL, /* means nothing unless one of the events just before it in the table is high */
} SignalRole;

/* A field of the port's C struct, and the Verilog port NAME_i or NAME_o. */
typedef struct {
  const char *name, *group;
  SignalRole role;
  unsigned offset, size;              /* in bytes: of the field, and of one element */
  unsigned bits, count;               /* element k is bits [k * bits +: bits] of the Verilog port */
  bool is_optional;                   /* for an output: it is one of the scheduler's own counters */
  InputSet self;                      /* an input's own bit */
  InputSet events;                    /* a detail's, whose flags lie side by side */
  unsigned event_offset, event_count; /* here */
} Signal;

enum { PORT_MAX_SIGNALS = 64 };

typedef struct {
  Signal list[PORT_MAX_SIGNALS + 1]; /* ends with a NULL name */
  unsigned size;                     /* bytes of the C struct that hold them all, in whole words */
} Signals;

#define FOR_EACH_SIGNAL(signal, signals) \
  for (const Signal *signal = (signals)->list; signal->name; signal++)

void warp_signals(const WarpParams *params, Signals *inputs, Signals *outputs);
void block_signals(const BlockParams *params, Signals *inputs, Signals *outputs);

/* Leaves the inputs that a scheduler is given if it reads `reads`, and returns them: those, the
 * events of their details, and all that are not optional. */
InputSet signals_keep(Signals *inputs, InputSet reads);

enum {
  PORT_IN_WORDS = (sizeof(BlockIn) > sizeof(WarpIn) ? sizeof(BlockIn) : sizeof(WarpIn)) / 8,
};

typedef struct {
  size_t offset; /* in bytes */
  uint64_t mask;
} InputWord;

/* Where some inputs lie in their struct, as 64-bit words in order. Whatever compares, copies or
 * records inputs in every cycle goes by this, so that the others cost nothing. */
typedef struct {
  unsigned count;
  InputWord words[PORT_IN_WORDS];
} InputLayout;

#define FOR_EACH_INPUT_WORD(place, layout)                               \
  _Pragma("GCC unroll 4") for (const InputWord *place = (layout)->words, \
                               *end_ = place + (layout)->count;          \
                               place != end_; place++)

void inputs_lay_out(InputLayout *layout, const Signals *inputs);

static inline uint64_t input_word(const InputWord *place, const void *in) {
  uint64_t word;
  memcpy(&word, (const char *)in + place->offset, sizeof word);
  return word & place->mask;
}

static inline void inputs_pack(const InputLayout *layout, const void *in, uint64_t *packed) {
  FOR_EACH_INPUT_WORD(place, layout) *packed++ = input_word(place, in);
}

static inline bool inputs_equal(const InputLayout *layout, const void *in, const uint64_t *packed) {
  FOR_EACH_INPUT_WORD(place, layout) {
    if (*packed++ != input_word(place, in)) return false;
  }
  return true;
}

/* The bit of the packed words at which a byte of the struct lies. */
unsigned inputs_packed_bit(const InputLayout *layout, unsigned offset);
