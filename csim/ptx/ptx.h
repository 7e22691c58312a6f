/* A PTX module in memory: what the parser makes, the model executes and the compiler edits.
 *
 * The parser resolves every name and checks each instruction against forms.def, so a reader can
 * trust the count, kinds and types of its operands. Nested scopes are flattened, vector registers
 * are split into scalars, and constants are converted to the type in which they are used.
 *
 * The module owns everything that it points to. Fields marked "array" are stb_ds arrays. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include "base/error.h"
#include "csim/ptx/isa.h"

enum {
  PTX_MAX_TEXT_BYTES = 128 << 20,
  PTX_MAX_NESTING = 64,   /* of scopes, initialisers and constant expressions */
  PTX_MAX_ELEMENTS = 256, /* operands of one instruction, counted through its vectors and lists */
  PTX_MAX_TYPES = 4,
  PTX_NONE = -1 /* in place of an index */
};

typedef struct PtxFunction PtxFunction;
typedef struct PtxVariable PtxVariable;
typedef struct PtxOperand PtxOperand;

typedef enum { PTX_INTERNAL, PTX_VISIBLE, PTX_WEAK, PTX_COMMON, PTX_EXTERN } PtxLinkage;

/* An address inside an initialiser: store `bytes` bytes of (address + addend) >> shift. */
typedef struct {
  uint64_t offset;
  unsigned bytes, shift;
  const PtxVariable *variable; /* one of these two is set */
  const PtxFunction *function;
  int64_t addend;
  bool is_generic; /* the generic address, not the one within the variable's space */
} PtxRelocation;

struct PtxVariable {
  const char *name;
  int index;                   /* in the module's variables */
  const PtxFunction *function; /* NULL at module scope */
  PtxSpace space;
  PtxLinkage linkage;
  PtxType type;
  uint64_t bytes; /* 0 for an array of unstated size, such as dynamic shared memory */
  unsigned alignment;
  bool is_array, is_managed;
  int reg;                    /* for a parameter or result in PTX_SPACE_REG: its register */
  uint8_t *data;              /* array: the first bytes of the initial value; the rest are zero */
  PtxRelocation *relocations; /* array, by offset */
  int line;
};

typedef enum {
  PTX_OPERAND_REGISTER,  /* index; is_negated for !p (or a video instruction's -r); selector */
  PTX_OPERAND_SPECIAL,   /* index is a PtxSpecial */
  PTX_OPERAND_IMMEDIATE, /* value holds the bits in `type`, zero-extended */
  PTX_OPERAND_VARIABLE,  /* the address of variable within its space, plus value */
  PTX_OPERAND_FUNCTION,  /* function */
  PTX_OPERAND_LABEL,     /* index, in the function's labels */
  PTX_OPERAND_SINK,      /* _ */
  PTX_OPERAND_ADDRESS,   /* [elements[0] + value]: a register, a variable or an immediate 0 */
  PTX_OPERAND_IMAGE,     /* [handle, sampler if count is 3, coordinates]; the last is a vector */
  PTX_OPERAND_VECTOR,    /* {elements} */
  PTX_OPERAND_PAIR,      /* elements[0]|elements[1] */
  PTX_OPERAND_LIST       /* (elements) */
} PtxOperandKind;

struct PtxOperand {
  PtxOperandKind kind;
  PtxType type; /* as the instruction reads or writes it; ld, st and cvt allow a wider register */
  bool is_written, is_negated;
  int index;
  int count; /* of elements; 0 for a scalar */
  uint64_t value;
  union {
    PtxOperand *elements;
    const PtxVariable *variable;
    const PtxFunction *function;
    const char *selector; /* of a video instruction, such as "b0" or "h10"; usually NULL */
  };
};

/* A place in the CUDA source, from .loc. The line is 0 where there is none. */
typedef struct {
  int file, line, column;
} PtxSource;

/* Operands come in the manual's order, with two made regular:
 *   call     always (results), callee, (arguments); the callee is a function or a register, and
 *            the lists hold .param variables, registers or immediates
 *   brx.idx  index, (labels) */
typedef struct {
  const char *mnemonic; /* as written: "ld.global.v2.f32" */
  PtxOpcode opcode;
  PtxType types[PTX_MAX_TYPES]; /* as written, so cvt has the destination's first */
  uint64_t modifiers[(PTX_MODIFIER_COUNT + 63) / 64];
  PtxSpace space; /* the first one named */
  int vector;     /* 1, 2, 4 or 8 */
  bool is_opaque; /* valid PTX that is carried along unchecked, and cannot be executed */
  bool is_guard_negated;
  bool discards_old; /* set by the compiler: where the guard is false, its results are undefined */
  bool is_folded;    /* set by lowering: it is part of the next instruction; see csim/lower */
  uint8_t timed_as;  /* set by lowering: one more than the OpClass that it has, or 0 for its own */
  int guard;         /* a predicate register, or PTX_NONE */
  int operand_count;
  PtxOperand *operands;
  int line; /* in the PTX text */
  PtxSource source;
  const char *pragma; /* the .pragma string just before it, or NULL */
} PtxInstruction;

typedef struct {
  const char *name;
  PtxType type;
  bool is_folded; /* set by lowering: a folded instruction writes it, so it fills no register */
  bool is_narrow; /* set by lowering: of its 64 bits, the machine keeps only the low 32 */
} PtxRegister;

/* The 32-bit machine registers that it fills. */
static inline int ptx_register_words(const PtxRegister *reg) {
  if (reg->type == PTX_PRED || reg->is_folded) return 0;
  return reg->is_narrow ? 1 : (int)(ptx_type_bytes(reg->type) + 3) / 4;
}

typedef struct {
  const char *name;
  int target; /* an instruction's index */
} PtxLabel;

struct PtxFunction {
  const char *name;
  int index; /* in the module's functions */
  PtxLinkage linkage;
  bool is_kernel, is_defined, never_returns;
  PtxVariable **parameters, **results; /* arrays */
  PtxVariable **variables;             /* array: the body's .local, .shared and call .param */
  PtxRegister *registers;              /* array: only those in use */
  PtxLabel *labels;                    /* array */
  PtxInstruction *instructions;        /* array; control never runs off its end */
  /* Launch bounds, all 0 where not given: .maxntid, .reqntid, .minnctapersm, .maxnreg. */
  unsigned max_threads[3], required_threads[3], min_blocks, max_registers;
  bool is_lowered;              /* set by lowering: every register that is not folded fills one */
  unsigned registers_taken;     /* set by lowering: those that a kernel takes for its own code */
  unsigned register_limit;      /* set by lowering: what those bounds and the GPU leave a thread */
  const char *other_directives; /* such as cluster shapes, as written; or NULL */
  unsigned long long last_suffix; /* the highest N in a name that ends in $N */
  int line;
};

typedef struct {
  int number;
  const char *path;
} PtxFile;

typedef struct {
  const char *name; /* for messages */
  int version_major, version_minor;
  const char *target;      /* "sm_75" */
  PtxVariable **variables; /* array: those of every scope, parameters too */
  PtxFunction **functions; /* array */
  PtxFile *files;          /* array */
  struct PtxArena *arena;
} PtxModule;

/* Parses `length` bytes of text, which end early at a NUL, and keeps no pointer into them.
 * Returns NULL on an error, whose message gives name:line:column, the line and a caret. */
PtxModule *ptx_parse(const char *name, const char *text, size_t length, Error *error);
void ptx_free(PtxModule *module);

/* Each returns NULL if there is none. Only variables at module scope are found. */
PtxFunction *ptx_find_function(const PtxModule *module, const char *name);
PtxVariable *ptx_find_variable(const PtxModule *module, const char *name);
const char *ptx_file_path(const PtxModule *module, int number);

bool ptx_is_parameter(const PtxFunction *function, const PtxVariable *variable);

static inline bool ptx_has(const PtxInstruction *instruction, PtxModifier modifier) {
  return instruction->modifiers[modifier / 64] >> (modifier % 64) & 1;
}

/* Whether it ends the life of the values that were in the registers it writes. */
static inline bool ptx_overwrites(const PtxInstruction *instruction) {
  return instruction->guard == PTX_NONE || instruction->discards_old;
}

/* Just past the machine instruction that starts at `first`: any folded ones, and one that is not.
 */
static inline int ptx_bundle_end(const PtxFunction *function, int first) {
  while (function->instructions[first].is_folded) first++;
  return first + 1;
}

/* Whether it reads the carry flag, which an instruction with .cc writes. */
static inline bool ptx_reads_carry(const PtxInstruction *instruction) {
  PtxOpcode opcode = instruction->opcode;
  return opcode == PTX_OP_ADDC || opcode == PTX_OP_SUBC || opcode == PTX_OP_MADC;
}

/* The instruction's modifier from first to last in modifiers.def, or PTX_NO_MODIFIER. */
PtxModifier ptx_modifier_among(const PtxInstruction *instruction, PtxModifier first,
                               PtxModifier last);

/* The registers that an instruction reads (its guard too) and writes, each listed once.
 * The carry flag of .cc, addc, subc and madc is not a register. */
typedef struct {
  int read_count, write_count;
  int reads[PTX_MAX_ELEMENTS + 1], writes[PTX_MAX_ELEMENTS];
} PtxUses;

void ptx_uses(const PtxInstruction *instruction, PtxUses *uses);

/* Writes PTX that ptx_parse and ptxas accept. Line information is kept; DWARF sections are not. */
void ptx_print(const PtxModule *module, FILE *out);
/* Writes one instruction, from its guard to its semicolon. */
void ptx_print_instruction(const PtxFunction *function, const PtxInstruction *instruction,
                           FILE *out);
