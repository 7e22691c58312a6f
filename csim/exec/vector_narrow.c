/* The common instructions on halves and bfloat16 in AVX2: those that round to nearest. A float has
 * more than twice their digits, so rounding a sum or a product twice does no harm. */
#ifdef __x86_64__
#include "csim/exec/simd.h"

/* The sum rounded to an odd last digit where it is inexact, so that it can be rounded again. */
AVX2_INLINE Floats sticky_sum(Floats a, Floats b) {
  Floats sum = a + b, part = sum - a, lost = (a - (sum - part)) + (b - part);
  Words is_inexact = (Words)((lost < 0) | (lost > 0));
  Words toward_zero = (Words)sum + (sign_of((Words)sum ^ (Words)lost) & is_inexact);
  return (Floats)(toward_zero | (is_inexact & 1));
}

AVX2_INLINE Words to_bfloats(Floats a) {
  Words bits = (Words)a;
  return pick(are_nans(a), splat(INT16_MAX), (bits + 0x7fff + (bits >> 16 & 1)) >> 16);
}

#define X(upper) half_of_pairs(A, upper)
#define Y(upper) half_of_pairs(B, upper)
#define Z(upper) half_of_pairs(C, upper)
#define SUM(upper) to_halves(X(upper) + Y(upper))
#define DIFFERENCE(upper) to_halves(X(upper) - Y(upper))
#define PRODUCT(upper) to_halves(X(upper) * Y(upper))
#define FUSED(upper) to_halves(sticky_sum(X(upper) * Y(upper), Z(upper)))
#define HALFWISE(name, of)      \
  ELEMENTWISE(name, put, of(0)) \
  ELEMENTWISE(name##_pairs, put, of(0) | of(1) << 16)

HALFWISE(add, SUM)
HALFWISE(subtract, DIFFERENCE)
HALFWISE(multiply, PRODUCT)
HALFWISE(multiply_add, FUSED)
ELEMENTWISE(from_half, put, canonical(X(0)))
ELEMENTWISE(to_half, put, to_halves((Floats)A))
ELEMENTWISE(to_bfloat, put, to_bfloats((Floats)A))

static Handler *convert_handler(const Op *op) {
  const PtxType *types = op->instruction->types;
  if (op->result[0].form == FORM_64) return NULL;
  if (types[0] == PTX_F32 && types[1] == PTX_F16) return from_half;
  if (types[1] != PTX_F32) return NULL;
  return types[0] == PTX_F16 ? to_half : types[0] == PTX_BF16 ? to_bfloat : NULL;
}

Handler *vector_narrow(const Op *op) {
  static Handler *const by_packing[PTX_OPCODE_COUNT][2] = {
      [PTX_OP_ADD] = {add, add_pairs},
      [PTX_OP_SUB] = {subtract, subtract_pairs},
      [PTX_OP_MUL] = {multiply, multiply_pairs},
      [PTX_OP_FMA] = {multiply_add, multiply_add_pairs}};
  const PtxInstruction *instruction = op->instruction;
  for (size_t i = 0; i < sizeof instruction->modifiers / sizeof *instruction->modifiers; i++)
    if (instruction->modifiers[i] & ~((uint64_t)(i == PTX_MOD_RN / 64) << PTX_MOD_RN % 64))
      return NULL;
  if (instruction->opcode == PTX_OP_CVT) return convert_handler(op);
  return op->type == PTX_F16 ? by_packing[instruction->opcode][op->is_packed] : NULL;
}
#endif
