/* Decoded instructions. Private to csim/exec. */
#pragma once

#include "csim/exec/warp.h"

#define NO_PC UINT32_MAX

/* Generic addresses of the spaces outside device memory. No host pointer has these high words. */
#define SHARED_WINDOW (UINT64_C(0x00ff0001) << 32)
#define LOCAL_WINDOW (UINT64_C(0x00ff0002) << 32)
#define PARAM_WINDOW (UINT64_C(0x00ff0003) << 32)

/* A function's address is this plus its index in the module. */
#define FUNCTION_BASE UINT64_C(0x40000000)

/* How the bits of an operand are to be read. */
typedef enum {
  FORM_U32,
  FORM_S32,
  FORM_U16,
  FORM_S16,
  FORM_U8,
  FORM_S8,
  FORM_64,
  FORM_PREDICATE,
  FORM_NEGATED
} Form;

enum { BANK_REGISTERS, BANK_CONSTANTS };

/* Every function's first rows and predicates are reserved. */
enum { ROW_SCRATCH, RESERVED_ROWS = 2 };
enum { PREDICATE_TRUE, PREDICATE_SINK, RESERVED_PREDICATES };

/* Constants are rows too, so that reading one needs no test. */
typedef struct {
  uint16_t index; /* of a row, or of a predicate */
  uint8_t bank, form;
} Operand;

/* The outcomes of a comparison. A relation is the set of those for which it holds. */
enum { IS_LESS = 1, IS_EQUAL = 2, IS_GREATER = 4, IS_UNORDERED = 8 };

enum { OP_RESULTS = 5, OP_SOURCES = 8 };

typedef struct Op Op;
typedef struct Lane Lane;
typedef struct Call Call;
typedef struct Matrix Matrix;

/* Runs an instruction for `lanes`, which is never empty. warp->pc is already past it. */
typedef Step Handler(Warp *warp, const Op *op, LaneMask lanes);

/* Computes an instruction for one thread; see lane.h. */
typedef uint64_t Scalar(Lane *x);

/* Vectors, pairs and addresses are flattened: an address is one source, and `offset`. */
struct Op {
  Handler *run;
  Operand guard;
  uint32_t folded; /* the first of the Ops that run just before it, or 0 for none */
  Operand result[OP_RESULTS], source[OP_SOURCES];
  uint8_t result_count, source_count;
  uint8_t type, from; /* PtxTypes: the first and last named; of one half, for a packed pair */
  uint8_t bytes;      /* of `type` */
  uint8_t relation;
  uint8_t space;   /* a Space, unless is_generic */
  uint8_t cache;   /* a CachePolicy */
  uint8_t kind;    /* an AccessKind */
  uint8_t special; /* the PtxSpecial that run_prepare reads */
  bool is_signed, is_packed, is_generic, flushes;
  bool is_framed; /* `offset` is relative to the function's part of the stack */
  bool may_wait;  /* a branch that closes a loop which reads what other warps write */
  bool is_final;  /* every lane that reaches it ends */
  bool is_last_folded;
  bool acquires, releases;
  bool is_call_parameter; /* in .param space, but kept on the stack */
  uint8_t access_bytes;   /* of all its elements */
  uint8_t operation;      /* the PtxModifier of an atomic */
  int64_t offset;
  uint32_t target, join;
  Handler *then; /* what run_prepare goes on to */
  union {
    Scalar *scalar;
    Call *call;
    Matrix *matrix;
    const Op *poll;    /* of a branch that may wait: its loop's last such access, or NULL */
    uint32_t *targets; /* of brx; an stb_ds array */
  };
  const PtxInstruction *instruction;
};

/* Where an argument, parameter or result of a call lives. */
typedef struct {
  bool is_on_stack;
  Operand operand;
  uint32_t offset, bytes;
} Place;

/* What a function needs of each of a warp's three stacks; or a position in them. */
typedef struct {
  uint32_t rows, predicates, local;
} Extent;

typedef struct {
  uint32_t entry; /* NO_PC for a function that this kernel cannot reach */
  Extent size;
  Place *parameters, *results; /* stb_ds arrays */
} Routine;

struct Call {
  int callee; /* a function's index, or PTX_NONE when source[0] holds its address */
  int caller;
  Place *arguments, *results; /* stb_ds arrays */
};

typedef struct Code {
  Op *ops; /* by PC, and then the folded ones */
  Row *constants;
  Routine *routines; /* by the function's index in the module */
  unsigned routine_count;
  void **owned; /* stb_ds array: what the Ops point to, to be freed with them */
} Code;

static inline bool op_has(const Op *op, PtxModifier modifier) {
  return ptx_has(op->instruction, modifier);
}

static inline Row *row_of(const Warp *warp, Operand operand) {
  return warp->banks[operand.bank] + operand.index;
}

static inline LaneMask predicate_of(const Warp *warp, Operand operand) {
  return warp->predicates[operand.index] ^ -(LaneMask)(operand.form == FORM_NEGATED);
}

static inline void predicate_set(const Warp *warp, Operand operand, LaneMask lanes,
                                 LaneMask value) {
  LaneMask *predicate = &warp->predicates[operand.index];
  *predicate = (*predicate & ~lanes) | (value & lanes);
}

/* Extends a word to 64 bits, as a form of at most 32 bits says. */
static inline uint64_t form_extend(Form form, uint32_t word) {
  switch (form) {
    case FORM_S32: return (uint64_t)(int32_t)word;
    case FORM_U16: return (uint16_t)word;
    case FORM_S16: return (uint64_t)(int16_t)word;
    case FORM_U8: return (uint8_t)word;
    case FORM_S8: return (uint64_t)(int8_t)word;
    default: return word;
  }
}

static inline uint64_t row_read(const Row *row, Form form, unsigned l) {
  if (form == FORM_64) return row[0].lane[l] | (uint64_t)row[1].lane[l] << 32;
  return form_extend(form, row->lane[l]);
}

static inline void row_write(Row *row, Form form, unsigned l, uint64_t value) {
  row[0].lane[l] = (uint32_t)value;
  if (form == FORM_64) row[1].lane[l] = (uint32_t)(value >> 32);
}

static inline uint64_t lane_read(const Warp *warp, Operand operand, unsigned l) {
  if (operand.form >= FORM_PREDICATE) return predicate_of(warp, operand) >> l & 1;
  return row_read(row_of(warp, operand), operand.form, l);
}

static inline void lane_write(const Warp *warp, Operand operand, unsigned l, uint64_t value) {
  if (operand.form >= FORM_PREDICATE)
    predicate_set(warp, operand, 1U << l, -(LaneMask)(value & 1));
  else
    row_write(row_of(warp, operand), operand.form, l, value);
}

/* The first eight bytes of a place in the running function. */
uint64_t place_read(const Warp *warp, const Place *place, unsigned l);
void place_write(const Warp *warp, const Place *place, unsigned l, uint64_t value);

Form form_of(PtxType type);

/* Ends the launch with a fault in lane `l` of the running instruction. */
Step warp_fault(Warp *warp, const Op *op, unsigned l, FaultKind kind, const char *format, ...)
    PRINTF_LIKE(5);
