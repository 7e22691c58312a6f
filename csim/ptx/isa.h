/* The vocabulary of PTX. Each word is declared once, in the .def file beside this header. */
#pragma once

#include <stdbool.h>

typedef enum {
  PTX_NO_TYPE,
#define TYPE(name, spelling, bytes, kind) PTX_##name,
#include "csim/ptx/types.def"
#undef TYPE
  PTX_TYPE_COUNT
} PtxType;

typedef enum {
  PTX_KIND_BITS,
  PTX_KIND_UNSIGNED,
  PTX_KIND_SIGNED,
  PTX_KIND_FLOAT,
  PTX_KIND_PREDICATE,
  PTX_KIND_HANDLE
} PtxTypeKind;

typedef enum {
#define OPCODE(name, spelling, effect, timing) PTX_OP_##name,
#include "csim/ptx/opcodes.def"
#undef OPCODE
  PTX_OPCODE_COUNT
} PtxOpcode;

/* What an instruction does besides reading and writing registers. */
typedef enum {
  PTX_EFFECT_PURE,
  PTX_EFFECT_LOAD,
  PTX_EFFECT_STORE,
  PTX_EFFECT_COLLECTIVE, /* depends on which other lanes execute it */
  PTX_EFFECT_ORDERED,    /* synchronises, or may touch any memory */
  PTX_EFFECT_JUMP        /* ends a basic block */
} PtxEffect;

/* An opcode's timing class. An instruction's type or state space then picks its latency. */
typedef enum {
  PTX_TIMING_ADD,
  PTX_TIMING_MAX,
  PTX_TIMING_MUL,
  PTX_TIMING_MAD,
  PTX_TIMING_DIV,
  PTX_TIMING_SFU,
  PTX_TIMING_SHUFFLE,
  PTX_TIMING_SIMPLE, /* moves, logic, shifts, comparisons, conversions and votes */
  PTX_TIMING_MEMORY,
  PTX_TIMING_SHARED, /* always on shared memory, whatever its address is written as */
  PTX_TIMING_COPY,
  PTX_TIMING_TENSOR,
  PTX_TIMING_TEXTURE,
  PTX_TIMING_BARRIER,
  PTX_TIMING_FENCE,
  PTX_TIMING_BRANCH,
  PTX_TIMING_EXIT
} PtxTiming;

typedef enum {
  PTX_NO_MODIFIER,
#define MODIFIER(name, spelling) PTX_MOD_##name,
#include "csim/ptx/modifiers.def"
#undef MODIFIER
  PTX_MODIFIER_COUNT
} PtxModifier;

typedef enum {
#define SPECIAL(name, spelling, type) PTX_SREG_##name,
#include "csim/ptx/specials.def"
#undef SPECIAL
  PTX_SPECIAL_COUNT
} PtxSpecial;

typedef enum {
  PTX_SPACE_GENERIC,
  PTX_SPACE_GLOBAL,
  PTX_SPACE_SHARED,
  PTX_SPACE_LOCAL,
  PTX_SPACE_CONST,
  PTX_SPACE_PARAM,
  PTX_SPACE_REG,
  PTX_SPACE_COUNT
} PtxSpace;

/* Spellings, without the leading dot. A special register's includes its percent sign. */
const char *ptx_type_name(PtxType type);
const char *ptx_opcode_name(PtxOpcode opcode);
const char *ptx_modifier_name(PtxModifier modifier);
const char *ptx_special_name(PtxSpecial special);
const char *ptx_space_name(PtxSpace space);

unsigned ptx_type_bytes(PtxType type);
PtxTypeKind ptx_type_kind(PtxType type);
PtxType ptx_special_type(PtxSpecial special);
PtxEffect ptx_opcode_effect(PtxOpcode opcode);
PtxTiming ptx_opcode_timing(PtxOpcode opcode);

static inline bool ptx_is_float(PtxType type) { return ptx_type_kind(type) == PTX_KIND_FLOAT; }

/* %ntid and %nctaid, which machine code reads from the constant bank. */
static inline bool ptx_is_launch_shape(int special) {
  return (special >= PTX_SREG_NTID_X && special <= PTX_SREG_NTID_Z) ||
         (special >= PTX_SREG_NCTAID_X && special <= PTX_SREG_NCTAID_Z);
}
