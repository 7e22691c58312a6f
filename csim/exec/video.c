/* The video instructions: arithmetic on selected bytes and half-words. */
#include <stdlib.h>
#include <string.h>

#include "csim/exec/lane.h"

/* A selector's digits count from its right; `count` is 0 where there is none. */
typedef struct {
  unsigned bits, count, digits[4];
} Selector;

static Selector selector_of(const Lane *x, int operand) {
  const PtxOperand *ptx = &x->op->instruction->operands[operand];
  const char *text = ptx->kind == PTX_OPERAND_REGISTER ? ptx->selector : NULL;
  if (!text) return (Selector){.bits = 32};
  Selector selector = {.bits = text[0] == 'b' ? 8 : 16, .count = (unsigned)strnlen(text + 1, 4)};
  for (unsigned i = 0; i < selector.count; i++)
    selector.digits[i] = (unsigned)(text[selector.count - i] - '0') % (64 / selector.bits);
  return selector;
}

/* Operand 0 is the result. vset names no type for it. */
static bool is_signed(const Lane *x, int operand) {
  const PtxType *types = x->op->instruction->types;
  if (x->op->relation) return operand > 0 && types[operand - 1] == PTX_S32;
  return types[operand] == PTX_S32;
}

static int64_t field(uint64_t bits, unsigned size, unsigned index, bool is_signed_field) {
  uint64_t top = bits >> size * index << (64 - size);
  return is_signed_field ? (int64_t)top >> (64 - size) : (int64_t)(top >> (64 - size));
}

static int64_t selected(const Lane *x, int operand) {
  Selector selector = selector_of(x, operand);
  return field(operand == 1 ? x->a : x->b, selector.bits, selector.digits[0],
               is_signed(x, operand));
}

static int64_t operate(const Lane *x, PtxOpcode opcode, int64_t a, int64_t b) {
  int64_t shift = has(x, PTX_MOD_CLAMP) ? clamp(b, 0, 32) : b & 31;
  switch (opcode) {
    case PTX_OP_VADD:
    case PTX_OP_VADD2:
    case PTX_OP_VADD4: return a + b;
    case PTX_OP_VSUB:
    case PTX_OP_VSUB2:
    case PTX_OP_VSUB4: return a - b;
    case PTX_OP_VABSDIFF:
    case PTX_OP_VABSDIFF2:
    case PTX_OP_VABSDIFF4: return labs(a - b);
    case PTX_OP_VMIN:
    case PTX_OP_VMIN2:
    case PTX_OP_VMIN4: return a < b ? a : b;
    case PTX_OP_VMAX:
    case PTX_OP_VMAX2:
    case PTX_OP_VMAX4: return a < b ? b : a;
    case PTX_OP_VAVRG2:
    case PTX_OP_VAVRG4: return (a + b + (a + b >= 0)) >> 1;
    case PTX_OP_VSHL: return field((uint64_t)a << shift, 34, 0, true);
    case PTX_OP_VSHR: return a >> shift;
    default: return ((a < b ? IS_LESS : a == b ? IS_EQUAL : IS_GREATER) & x->op->relation) != 0;
  }
}

static uint64_t merge(uint64_t into, uint64_t value, unsigned bits, unsigned index) {
  uint64_t mask = low_bits(bits) << bits * index;
  return (into & ~mask) | (value << bits * index & mask);
}

static uint64_t single(Lane *x) {
  Selector result = selector_of(x, 0);
  int64_t value = operate(x, x->op->instruction->opcode, selected(x, 1), selected(x, 2));
  if (has(x, PTX_MOD_SAT)) value = (int64_t)saturate(value, result.bits, is_signed(x, 0));
  int64_t c = field(x->c, 32, 0, is_signed(x, 0));
  if (has(x, PTX_MOD_ADD)) value += c;
  if (has(x, PTX_MOD_MIN)) value = operate(x, PTX_OP_VMIN, value, c);
  if (has(x, PTX_MOD_MAX)) value = operate(x, PTX_OP_VMAX, value, c);
  return merge(x->c, (uint64_t)value, result.bits, result.digits[0]);
}

static uint64_t multiply_add(Lane *x) {
  const PtxOperand *operands = x->op->instruction->operands;
  bool negates_product = operands[1].is_negated != operands[2].is_negated;
  bool is_signed_result =
      is_signed(x, 1) || is_signed(x, 2) || negates_product || operands[3].is_negated;
  __int128 product = (__int128)selected(x, 1) * selected(x, 2);
  int64_t c = field(x->c, 32, 0, is_signed_result);
  __int128 total = (negates_product ? -product : product) + (operands[3].is_negated ? -c : c) +
                   has(x, PTX_MOD_PO);
  total >>= has(x, PTX_MOD_SHR7) ? 7 : has(x, PTX_MOD_SHR15) ? 15 : 0;
  if (!has(x, PTX_MOD_SAT)) return (uint64_t)total;
  int64_t bounded = total > INT64_MAX ? INT64_MAX : total < INT64_MIN ? INT64_MIN : (int64_t)total;
  return saturate(bounded, 32, is_signed_result);
}

static uint64_t several(const Lane *x, unsigned count) {
  Selector mask = selector_of(x, 0), first = selector_of(x, 1), second = selector_of(x, 2);
  unsigned bits = 32 / count;
  uint64_t both = x->b << 32 | (uint32_t)x->a, result = x->c;
  for (unsigned k = 0; k < (mask.count ? mask.count : count); k++) {
    unsigned i = mask.count ? mask.digits[k] : k;
    int64_t a = field(both, bits, first.count ? first.digits[i] : i, is_signed(x, 1));
    int64_t b = field(both, bits, second.count ? second.digits[i] : count + i, is_signed(x, 2));
    int64_t exact = operate(x, x->op->instruction->opcode, a, b);
    uint64_t value = has(x, PTX_MOD_SAT) ? saturate(exact, bits, is_signed(x, 0)) : (uint64_t)exact;
    result = has(x, PTX_MOD_ADD) ? result + value : merge(result, value, bits, i);
  }
  return result;
}

static uint64_t two(Lane *x) { return several(x, 2); }
static uint64_t four(Lane *x) { return several(x, 4); }

Scalar *video_scalar(const Op *op) {
  static Scalar *const scalars[PTX_OPCODE_COUNT] = {
      [PTX_OP_VADD] = single,   [PTX_OP_VSUB] = single,    [PTX_OP_VABSDIFF] = single,
      [PTX_OP_VMIN] = single,   [PTX_OP_VMAX] = single,    [PTX_OP_VSHL] = single,
      [PTX_OP_VSHR] = single,   [PTX_OP_VSET] = single,    [PTX_OP_VMAD] = multiply_add,
      [PTX_OP_VADD2] = two,     [PTX_OP_VSUB2] = two,      [PTX_OP_VAVRG2] = two,
      [PTX_OP_VABSDIFF2] = two, [PTX_OP_VMIN2] = two,      [PTX_OP_VMAX2] = two,
      [PTX_OP_VSET2] = two,     [PTX_OP_VADD4] = four,     [PTX_OP_VSUB4] = four,
      [PTX_OP_VAVRG4] = four,   [PTX_OP_VABSDIFF4] = four, [PTX_OP_VMIN4] = four,
      [PTX_OP_VMAX4] = four,    [PTX_OP_VSET4] = four};
  return scalars[op->instruction->opcode];
}
