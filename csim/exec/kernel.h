/* A decoded kernel, as the engines see it. */
#pragma once

#include "csim/ptx/ptx.h"

/* Which latency an instruction has. Integer, f32 and f64 each have the same five, in order. */
typedef enum {
  OP_INT_ADD,
  OP_INT_MAX,
  OP_INT_MUL,
  OP_INT_MAD,
  OP_INT_DIV,
  OP_F32_ADD,
  OP_F32_MAX,
  OP_F32_MUL,
  OP_F32_MAD,
  OP_F32_DIV,
  OP_F64_ADD,
  OP_F64_MAX,
  OP_F64_MUL,
  OP_F64_MAD,
  OP_F64_DIV,
  OP_SHUFFLE,
  OP_SFU,
  OP_SIMPLE,  /* moves, logic, shifts, comparisons, conversions and votes */
  OP_CONVERT, /* only in lowered code: conversions and bit counts that go through the SFU */
  OP_SPECIAL, /* only in lowered code: a read of a special register, such as the thread's index */
  /* Matrix products, by their work: 512 to 4,096 multiply-adds of halves, or as long in others. */
  OP_TENSOR_512,
  OP_TENSOR_1024,
  OP_TENSOR_2048,
  OP_TENSOR_4096,
  OP_BRANCH, /* with calls, and returns from them */
  OP_BARRIER,
  OP_FENCE,
  OP_EXIT,
  OP_PARAM,    /* ld.param and st.param */
  OP_CONSTANT, /* ld.const */
  OP_SHARED,
  OP_LOCAL,
  OP_GLOBAL, /* also a generic access, whose space is known only from its Access */
  OP_TEXTURE,
  OP_CLASS_COUNT
} OpClass;

OpClass op_class(const PtxInstruction *instruction);

enum { OP_MAX_SLOTS = 29 };

/* A cp.async joins the open group, or closes it, or waits. COPY_WAITS + n waits for all groups but
 * the newest n, of which the open one is the first. The oldest of COPY_GROUPS stands for any more.
 */
enum { COPY_NONE, COPY_JOINS, COPY_COMMITS, COPY_WAITS, COPY_GROUPS = 8 };

/* What a pipeline needs to know before it issues an instruction. A slot stands for a register or a
 * predicate. Registers that are never live together share one, as they would in hardware. */
typedef struct {
  uint8_t op_class;    /* an OpClass */
  uint8_t write_count; /* the first slots are written, and the rest are read */
  uint8_t slot_count;
  bool drains : 1;   /* a call or a return: no access may be pending */
  bool is_load : 1;  /* ld, ldu, tex or cp.async, in any space */
  uint8_t guard : 4; /* 1 + the place of its guard among the slots, or 0 */
  uint8_t copy;
  uint16_t slots[OP_MAX_SLOTS];
} OpTiming;

/* Where an instruction came from. */
typedef struct {
  const PtxFunction *function;
  const PtxInstruction *instruction; /* which holds the PTX line and the source position */
} OpOrigin;

/* How often a warp's active lanes all took a branch, all passed it, or parted. */
typedef struct {
  uint64_t taken, not_taken, split;
} BranchCount;

typedef struct {
  uint32_t offset, bytes;
} KernelParameter;

/* A kernel, followed by every function that it can call. A PC is an index into its tables.
 * A folded instruction has none: it runs as part of the next that is not folded. */
typedef struct {
  const char *name; /* as in the PTX, so usually mangled */
  const PtxModule *module;
  const PtxFunction *function; /* which holds the launch bounds */
  KernelParameter *parameters;
  unsigned parameter_count, parameter_bytes;
  unsigned shared_bytes; /* static; dynamic shared memory starts here */
  unsigned local_bytes;  /* per thread, before any call */
  unsigned slot_count;
  unsigned op_count;
  bool may_wait; /* it has a loop that reads what other warps write */
  /* What it does behind the caches' back: it reads constants, textures or printf's strings; it
   * writes surfaces, allocates, or calls the device runtime. */
  bool reads_directly, is_exclusive;
  OpTiming *timing;
  OpOrigin *origins;
  BranchCount *branches; /* summed over all launches */
  struct Code *code;
} Kernel;

/* Writes "file.cu:12" for a PC, or the PTX's name and line where the source is unknown. */
void kernel_place(const Kernel *kernel, unsigned pc, char *text, size_t size);

/* Fails, naming the place, if the kernel has an instruction that came after `architecture`. */
bool kernel_fits_architecture(const Kernel *kernel, unsigned architecture, Error *error);

void kernel_add_branches(const Kernel *kernel, const BranchCount *more); /* one for each PC */

/* For a kernel that the caller owns. */
void kernel_free(Kernel *kernel);
