/* The vector path, where the host has one. */
#include "csim/exec/handlers.h"

#ifdef __x86_64__
#include "csim/exec/simd.h"

bool vector_is_available(void) {
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
         __builtin_cpu_supports("f16c");
}

Handler *vector_arithmetic(const Op *op) {
  PtxOpcode opcode = op->instruction->opcode;
  bool is_combined = ptx_modifier_among(op->instruction, PTX_MOD_AND, PTX_MOD_XOR);
  Handler *narrow = vector_narrow(op);
  if (narrow) return narrow;
  if (op->is_packed || is_combined || op_has(op, PTX_MOD_CC) || op->type == PTX_NO_TYPE)
    return NULL;
  if (op->result_count != 1 && opcode != PTX_OP_MOV) return NULL;
  bool only_moves_bits = opcode == PTX_OP_MOV || opcode == PTX_OP_SELP;
  if (!only_moves_bits && (ptx_is_float(op->type) || ptx_is_float(op->from)))
    return vector_floating(op);
  return op_has(op, PTX_MOD_SAT) || op_has(op, PTX_MOD_RELU) ? NULL : vector_integer(op);
}
#else
bool vector_is_available(void) { return false; }

Handler *vector_arithmetic(const Op *op) {
  (void)op;
  return NULL;
}

Handler *vector_access(const Op *op) { return vector_arithmetic(op); }

LaneMask vector_sample(const Warp *warp, const Op *op, LaneMask lanes, const Texture *texture,
                       unsigned dimensions) {
  (void)warp, (void)op, (void)lanes, (void)texture, (void)dimensions;
  return 0;
}
#endif
