#include "csim/exec/kernel.h"

#include <string.h>

#include "base/bits.h"
#include "csim/ptx/matrix.h"

static OpClass arithmetic_class(const PtxInstruction *instruction, OpClass integer_class) {
  PtxType type = instruction->types[0];
  if (!ptx_is_float(type)) return integer_class;
  return integer_class + (type == PTX_F64 ? OP_F64_ADD : OP_F32_ADD);
}

static OpClass memory_class(PtxSpace space) {
  switch (space) {
    case PTX_SPACE_PARAM: return OP_PARAM;
    case PTX_SPACE_CONST: return OP_CONSTANT;
    case PTX_SPACE_SHARED: return OP_SHARED;
    case PTX_SPACE_LOCAL: return OP_LOCAL;
    default: return OP_GLOBAL;
  }
}

/* As on an A100, tf32 takes twice as long as halves, doubles 16 times, and bytes half. */
static OpClass tensor_class(const PtxInstruction *instruction) {
  if (instruction->is_opaque || instruction->operand_count != MATRIX_PARTS) return OP_SIMPLE;
  Fragment a = ptx_fragment(instruction, MATRIX_A), b = ptx_fragment(instruction, MATRIX_B);
  unsigned work = a.batch * a.rows * a.columns * b.columns;
  work = a.type == PTX_F64 ? 16 * work : work * ptx_type_bytes(a.type) / 2;
  return OP_TENSOR_512 + bits_first(work / 512);
}

OpClass op_class(const PtxInstruction *instruction) {
  if (instruction->timed_as) return (OpClass)(instruction->timed_as - 1);
  switch (ptx_opcode_timing(instruction->opcode)) {
    case PTX_TIMING_ADD: return arithmetic_class(instruction, OP_INT_ADD);
    case PTX_TIMING_MAX: return arithmetic_class(instruction, OP_INT_MAX);
    case PTX_TIMING_MUL: return arithmetic_class(instruction, OP_INT_MUL);
    case PTX_TIMING_MAD: return arithmetic_class(instruction, OP_INT_MAD);
    case PTX_TIMING_DIV: return arithmetic_class(instruction, OP_INT_DIV);
    case PTX_TIMING_SFU: return OP_SFU;
    case PTX_TIMING_SHUFFLE: return OP_SHUFFLE;
    case PTX_TIMING_MEMORY: return memory_class(instruction->space);
    case PTX_TIMING_SHARED: return OP_SHARED;
    case PTX_TIMING_TENSOR: return tensor_class(instruction);
    case PTX_TIMING_COPY:
      if (ptx_has(instruction, PTX_MOD_MBARRIER)) return OP_SHARED;
      return instruction->operand_count > 1 ? OP_GLOBAL : OP_SIMPLE;
    case PTX_TIMING_TEXTURE: return OP_TEXTURE;
    case PTX_TIMING_BARRIER: return ptx_has(instruction, PTX_MOD_WARP) ? OP_SIMPLE : OP_BARRIER;
    case PTX_TIMING_FENCE: return OP_FENCE;
    case PTX_TIMING_BRANCH: return OP_BRANCH;
    case PTX_TIMING_EXIT: return OP_EXIT;
    case PTX_TIMING_SIMPLE: break;
  }
  return OP_SIMPLE;
}

void kernel_place(const Kernel *kernel, unsigned pc, char *text, size_t size) {
  const PtxInstruction *instruction = kernel->origins[pc].instruction, *known = instruction;
  /* Code that the compiler made up has no line; the nearest one before it will do. */
  while (!known->source.line && known > kernel->origins[pc].function->instructions) known--;
  const char *path = known->source.line ? ptx_file_path(kernel->module, known->source.file) : NULL;
  const char *slash = path ? strrchr(path, '/') : NULL;
  if (path)
    snprintf(text, size, "%s:%d", slash ? slash + 1 : path, known->source.line);
  else
    snprintf(text, size, "%s:%d", kernel->module->name, instruction->line);
}

bool kernel_fits_architecture(const Kernel *kernel, unsigned architecture, Error *error) {
  unsigned newest = 0, needed = 0;
  for (unsigned pc = 0; pc < kernel->op_count; pc++) {
    unsigned first = ptx_architecture_of(kernel->origins[pc].instruction);
    if (first > needed) needed = first, newest = pc;
  }
  if (needed <= architecture) return true;
  char place[256];
  kernel_place(kernel, newest, place, sizeof place);
  return fail(error,
              "%s: in kernel %s: %s needs sm_%u, and this GPU is sm_%u (gpu.architecture).\n"
              "  --gpu %s has it.",
              place, kernel->name, kernel->origins[newest].instruction->mnemonic, needed,
              architecture, needed > 70 ? "a100" : "v100");
}

void kernel_add_branches(const Kernel *kernel, const BranchCount *more) {
  for (BranchCount *sum = kernel->branches; sum < kernel->branches + kernel->op_count;
       sum++, more++) {
    sum->taken += more->taken;
    sum->not_taken += more->not_taken;
    sum->split += more->split;
  }
}
