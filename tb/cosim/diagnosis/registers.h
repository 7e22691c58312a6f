/* The registers of a Verilated design, by name, as numbers that can be read and overwritten. */
#pragma once

#include <string.h>

#include "base/bits.h"
#include "tb/cosim/lockstep/unit.h"

/* A scalar register, an array's element or a struct's field. A wider vector than 64 bits is given
 * in pieces: one for each warp or SM if it divides so, which is how most designs lay it out. */
typedef struct {
  char *name;        /* "u_table.tab_q[5].hot"; a piece has its vector's */
  char *family;      /* "u_table.tab_q[*].hot" */
  const char *field; /* how the name ends, within its variable: ".hot", "[3]" or "" */
  const char *place; /* of its declaration: "table.sv:13" */
  bool is_library;   /* it is in one of Heddle's modules */
  bool is_reset;     /* one clock of reset gives it a known value */
  size_t variable;   /* the offset in the state of the variable that holds it */
  size_t offset;
  unsigned shift, bits;
  unsigned low, vector_bits; /* a piece's place in its vector; for others, 0 and `bits` */
  bool is_element;           /* a piece that is one warp's or SM's */
} Register;

/* An stb_ds array, in the order of Shim.visit_variables. It is empty for a setup with no Verilog,
 * or whose variant hides its registers. */
Register *registers_list(const UnitSetup *setup);
void registers_free(Register *registers);

/* Clears `is_reset` where that is not so. */
void registers_find_resets(const Shim *shim, Register *registers);

/* The name of `count` of its bits from `first` up, as in "mask_q[5]". The caller frees it. */
char *register_name(const Register *reg, unsigned first, unsigned count);

/* The warps or the SMs of a port. */
unsigned port_members(const Port *port);

/* `state` is Shim.state(), which always has a word to spare after a register. */
static inline uint64_t register_get(const Register *reg, const void *state) {
  const uint8_t *bytes = (const uint8_t *)state + reg->offset;
  uint64_t value;
  memcpy(&value, bytes, sizeof value);
  value >>= reg->shift;
  if (reg->shift + reg->bits > 64) value |= (uint64_t)bytes[8] << (64 - reg->shift);
  return value & bits_below(reg->bits);
}

/* The logic that reads it is stale until Shim.settle(). */
void register_set(const Register *reg, void *state, uint64_t value);
