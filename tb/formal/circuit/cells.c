#include "tb/formal/circuit/cells.h"

#include <string.h>

#include "base/alloc.h"

static const struct {
  const char *type;
  Operation operation;
} operations[] = {
    {"$buf", OP_COPY},
    {"$pos", OP_COPY},
    {"$mux", OP_MUX},
    {"$bwmux", OP_MUX},
    {"$not", OP_NOT},
    {"$and", OP_AND},
    {"$or", OP_OR},
    {"$xor", OP_XOR},
    {"$xnor", OP_XNOR},
    {"$dff", OP_REGISTER},
    {"$dlatch", OP_LATCH},
    {"$neg", OP_NEGATE},
    {"$add", OP_ADD},
    {"$sub", OP_SUBTRACT},
    {"$mul", OP_MULTIPLY},
    {"$div", OP_DIVIDE},
    {"$mod", OP_REMAINDER},
    {"$pow", OP_POWER},
    {"$eq", OP_EQUAL},
    {"$eqx", OP_EQUAL},
    {"$ne", OP_UNEQUAL},
    {"$nex", OP_UNEQUAL},
    {"$lt", OP_LESS},
    {"$le", OP_AT_MOST},
    {"$gt", OP_GREATER},
    {"$ge", OP_AT_LEAST},
    {"$reduce_or", OP_ANY},
    {"$reduce_bool", OP_ANY},
    {"$logic_not", OP_NONE},
    {"$reduce_and", OP_ALL},
    {"$reduce_xor", OP_ODD},
    {"$reduce_xnor", OP_EVEN},
    {"$logic_and", OP_BOTH},
    {"$logic_or", OP_EITHER},
    {"$shl", OP_SHIFT_UP},
    {"$sshl", OP_SHIFT_UP},
    {"$shr", OP_SHIFT_DOWN},
    {"$sshr", OP_SHIFT_DOWN_SIGNED},
    {"$shift", OP_SHIFT},
    {"$shiftx", OP_SELECT},
    {"$pmux", OP_ONE_HOT_MUX},
    {"$bmux", OP_BINARY_MUX},
    {"$demux", OP_DEMUX},
};

Operation cell_operation(const Cell *cell) {
  for (size_t i = 0; i < COUNT_OF(operations); i++)
    if (!strcmp(cell->type, operations[i].type)) return operations[i].operation;
  return OP_UNKNOWN;
}

Lit cell_bit(Aig *aig, Operation operation, Lit a, Lit b, Lit select) {
  switch (operation) {
    case OP_NOT: return a ^ 1;
    case OP_AND: return aig_and(aig, a, b);
    case OP_OR: return aig_or(aig, a, b);
    case OP_XOR: return aig_xor(aig, a, b);
    case OP_XNOR: return aig_xor(aig, a, b) ^ 1;
    case OP_MUX: return aig_mux(aig, select, b, a);
    default: return a;
  }
}

static Lit any(Aig *aig, Word word) { return word_any(aig, word, arrlenu(word)); }

static Lit defined_if(Aig *aig, Lit is_defined, Lit value) {
  return is_defined == LIT_TRUE ? value : aig_mux(aig, is_defined, value, aig_leaf(aig, "", 0));
}

static Word divided(Aig *aig, Word a, Word b, bool is_signed, bool remainder) {
  Word result = word_quotient(aig, a, b, is_signed, remainder);
  for (size_t i = 0; i < arrlenu(result); i++) result[i] = defined_if(aig, any(aig, b), result[i]);
  return result;
}

/* The operands have one width. A negation's second is zero. */
static Word arithmetic(Aig *aig, Operation operation, Word a, Word b, bool is_signed) {
  switch (operation) {
    case OP_NEGATE: return word_sum(aig, b, a, true);
    case OP_ADD: return word_sum(aig, a, b, false);
    case OP_SUBTRACT: return word_sum(aig, a, b, true);
    case OP_MULTIPLY: return word_product(aig, a, b);
    case OP_DIVIDE: return divided(aig, a, b, is_signed, false);
    case OP_REMAINDER: return divided(aig, a, b, is_signed, true);
    case OP_POWER: return word_power(aig, a, b);
    case OP_EQUAL: return word_of(word_equal(aig, a, b));
    case OP_UNEQUAL: return word_of(word_equal(aig, a, b) ^ 1);
    case OP_LESS: return word_of(word_less(aig, a, b, is_signed));
    case OP_AT_MOST: return word_of(word_less(aig, b, a, is_signed) ^ 1);
    case OP_GREATER: return word_of(word_less(aig, b, a, is_signed));
    default: return word_of(word_less(aig, a, b, is_signed) ^ 1);
  }
}

static Lit reduced(Aig *aig, Operation operation, Word a, Word b) {
  if (operation == OP_ALL) return word_all(aig, a, arrlenu(a));
  if (operation == OP_ODD || operation == OP_EVEN) {
    Lit parity = operation == OP_EVEN;
    for (size_t i = 0; i < arrlenu(a); i++) parity = aig_xor(aig, parity, a[i]);
    return parity;
  }
  Lit first = any(aig, a), second = any(aig, b);
  if (operation == OP_BOTH) return aig_and(aig, first, second);
  return aig_or(aig, first, second) ^ (operation == OP_NONE);
}

static Word selected(Aig *aig, Word a, Word start, bool is_signed, size_t width) {
  Word ones = NULL;
  for (size_t i = 0; i < arrlenu(a); i++) arrput(ones, LIT_TRUE);
  Word inside = word_window(aig, ones, start, is_signed, width, LIT_FALSE);
  Word result = word_window(aig, a, start, is_signed, width, LIT_FALSE);
  for (size_t i = 0; i < width; i++) result[i] = defined_if(aig, inside[i], result[i]);
  arrfree(ones);
  arrfree(inside);
  return result;
}

static Word shifted(Aig *aig, Operation operation, const Cell *cell, Word a, Word b, size_t width) {
  if (operation == OP_SELECT) return selected(aig, a, b, cell->b_signed, width);
  Word wide = word_resized(a, MAX(width, arrlenu(a)), cell->a_signed);
  Lit fill = operation == OP_SHIFT_DOWN_SIGNED && cell->a_signed ? arrlast(wide) : LIT_FALSE;
  Word result =
      operation == OP_SHIFT_UP
          ? word_shifted_up(aig, wide, b)
          : word_window(aig, wide, b, operation == OP_SHIFT && cell->b_signed, width, fill);
  arrfree(wide);
  return result;
}

static Word one_hot_mux(Aig *aig, Word otherwise, Word cases, Word select) {
  size_t width = arrlenu(otherwise);
  Word result = word_resized(otherwise, width, false);
  for (size_t s = 0; s < arrlenu(select); s++)
    for (size_t i = 0; i < width; i++)
      result[i] = aig_mux(aig, select[s], cases[s * width + i], result[i]);
  return result;
}

static Word binary_mux(Aig *aig, Word cases, Word select) {
  Word result = word_resized(cases, arrlenu(cases), false);
  for (size_t s = arrlenu(select), half = arrlenu(cases) / 2; s--; half /= 2)
    for (size_t i = 0; i < half; i++)
      result[i] = aig_mux(aig, select[s], result[half + i], result[i]);
  return result;
}

static Word demux(Aig *aig, Word a, Word select) {
  Word result = NULL, bits = word_resized(select, arrlenu(select), false);
  for (size_t place = 0; place < (size_t)1 << arrlenu(select); place++) {
    for (size_t s = 0; s < arrlenu(select); s++) bits[s] = select[s] ^ !(place >> s & 1);
    Lit here = word_all(aig, bits, arrlenu(bits));
    for (size_t i = 0; i < arrlenu(a); i++) arrput(result, aig_and(aig, here, a[i]));
  }
  arrfree(bits);
  return result;
}

static Word of_any_width(Aig *aig, Operation operation, const Cell *cell, Word a, Word b,
                         Word select) {
  size_t width = arrlenu(cell->pins[PIN_Y]);
  if (operation == OP_DEMUX) return demux(aig, a, select);
  if (operation == OP_BINARY_MUX) return binary_mux(aig, a, select);
  if (operation == OP_ONE_HOT_MUX) return one_hot_mux(aig, a, b, select);
  if (operation >= OP_SHIFT_UP) return shifted(aig, operation, cell, a, b, width);
  if (operation >= OP_ANY) return word_of(reduced(aig, operation, a, b));
  bool is_signed =
      cell->a_signed && (cell->b_signed || operation == OP_NEGATE || operation == OP_POWER);
  if (operation >= OP_DIVIDE) width = MAX(width, MAX(arrlenu(a), arrlenu(b)));
  Word left = word_resized(a, width, is_signed);
  Word right = word_resized(b, width, is_signed && operation != OP_POWER);
  Word result = arithmetic(aig, operation, left, right, is_signed);
  arrfree(left);
  arrfree(right);
  return result;
}

Word cell_word(Aig *aig, Operation operation, const Cell *cell, Word a, Word b, Word select) {
  Word result = of_any_width(aig, operation, cell, a, b, select);
  Word fitted = word_resized(result, arrlenu(cell->pins[PIN_Y]), false);
  arrfree(result);
  return fitted;
}
