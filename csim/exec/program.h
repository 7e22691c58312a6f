/* A PTX module loaded on a device: its variables in memory, and its kernels decoded to run. */
#pragma once

#include "csim/exec/memory.h"
#include "csim/ptx/ptx.h"

typedef struct Program Program;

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
  OP_SIMPLE, /* moves, logic, shifts, comparisons, conversions and votes */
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

enum { OP_MAX_SLOTS = 14 };

/* What a pipeline needs to know before it issues an instruction. A slot stands for a register or a
 * predicate. Registers that are never live together share one, as they would in hardware. */
typedef struct {
  uint8_t op_class;    /* an OpClass */
  uint8_t write_count; /* the first slots are written, and the rest are read */
  uint8_t slot_count;
  bool drains : 1;  /* a call, a return or a wait for copies: no access may be pending */
  bool is_load : 1; /* ld, ldu, tex or cp.async, in any space */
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

/* A kernel, followed by every function that it can call. A PC is an index into its tables. */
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
  OpTiming *timing;
  OpOrigin *origins;
  BranchCount *branches; /* summed over all launches */
  struct Code *code;
} Kernel;

/* Places the module's variables in `memory`. The module and the memory must outlive the program.
 * `use_vectors` allows the host's vector instructions, which never change a result. */
Program *program_load(const PtxModule *module, DeviceMemory *memory, bool use_vectors,
                      Error *error);

/* The same, but the variables that are named live at these addresses, which kernels can reach.
 * Those with an initialiser are given its value. */
typedef struct {
  const char *name;
  uint64_t address;
} Placement;

Program *program_load_placed(const PtxModule *module, DeviceMemory *memory, bool use_vectors,
                             const Placement *placed, size_t placed_count, Error *error);
void program_free(Program *program);

/* Decodes a kernel when first asked for it; the program owns it. Fails, naming the place, if it can
 * reach an instruction that is not supported or a function that is not defined. */
const Kernel *program_kernel(Program *program, const char *name, Error *error);

/* Decodes a kernel of `edited`, which differs from the program's module only in its code. It shares
 * the program's variables. The caller frees it, before `edited`. */
Kernel *program_link(const Program *program, const PtxModule *edited, const PtxFunction *function,
                     Error *error);
void kernel_free(Kernel *kernel);

/* Finds a variable in global or constant memory, or a texture or surface reference. */
bool program_variable(const Program *program, const char *name, Allocation *found);

/* Writes "file.cu:12" for a PC, or the PTX's name and line where the source is unknown. */
void kernel_place(const Kernel *kernel, unsigned pc, char *text, size_t size);
