#include "tb/formal/circuit/words.h"

#include "base/alloc.h"

Word word_resized(const Lit *word, size_t width, bool is_signed) {
  Word result = NULL;
  Lit above = is_signed && arrlenu(word) ? word[arrlenu(word) - 1] : LIT_FALSE;
  for (size_t i = 0; i < width; i++) arrput(result, i < arrlenu(word) ? word[i] : above);
  return result;
}

Word word_of(Lit bit) {
  Word word = NULL;
  arrput(word, bit);
  return word;
}

static void replace(Word *word, Word with) {
  arrfree(*word);
  *word = with;
}

static Lit conjunction(Aig *aig, const Lit *bits, size_t count, Lit invert) {
  if (count < 2) return count ? bits[0] ^ invert : LIT_TRUE;
  Lit low = conjunction(aig, bits, count / 2, invert);
  return aig_and(aig, low, conjunction(aig, bits + count / 2, count - count / 2, invert));
}

Lit word_any(Aig *aig, const Lit *bits, size_t count) {
  return conjunction(aig, bits, count, 1) ^ 1;
}
Lit word_all(Aig *aig, const Lit *bits, size_t count) { return conjunction(aig, bits, count, 0); }

Lit word_equal(Aig *aig, const Lit *a, const Lit *b) {
  Word differences = NULL;
  for (size_t i = 0; i < arrlenu(a); i++) arrput(differences, aig_xor(aig, a[i], b[i]));
  Lit differ = word_any(aig, differences, arrlenu(differences));
  arrfree(differences);
  return differ ^ 1;
}

static Lit majority(Aig *aig, Lit a, Lit b, Lit c) {
  if (c <= LIT_TRUE) return c ? aig_or(aig, a, b) : aig_and(aig, a, b);
  if (b <= LIT_TRUE) return majority(aig, a, c, b);
  if (a <= LIT_TRUE) return majority(aig, b, c, a);
  Lit both = aig_and(aig, a, b);
  return aig_or(aig, both, aig_and(aig, aig_or(aig, a, b), c));
}

Lit word_less(Aig *aig, const Lit *a, const Lit *b, bool is_signed) {
  Lit less = LIT_FALSE;
  for (size_t i = 0; i < arrlenu(a); i++) {
    Lit sign = is_signed && i + 1 == arrlenu(a);
    less = majority(aig, a[i] ^ 1 ^ sign, b[i] ^ sign, less);
  }
  return less;
}

Lit word_at_most_one(Aig *aig, const Lit *word) {
  Lit seen = LIT_FALSE, fine = LIT_TRUE;
  for (size_t i = 0; i < arrlenu(word); i++) {
    fine = aig_and(aig, fine, aig_and(aig, seen, word[i]) ^ 1);
    seen = aig_or(aig, seen, word[i]);
  }
  return fine;
}

Word word_sum(Aig *aig, const Lit *a, const Lit *b, bool subtract) {
  Word sum = NULL;
  Lit carry = subtract;
  for (size_t i = 0; i < arrlenu(a); i++) {
    Lit bit = aig_xor(aig, aig_xor(aig, a[i], b[i] ^ subtract), carry);
    arrput(sum, bit);
    carry = majority(aig, a[i], b[i] ^ subtract, carry);
  }
  return sum;
}

static size_t nonzero_bits(const Lit *word) {
  size_t count = 0;
  for (size_t i = 0; i < arrlenu(word); i++) count += word[i] != LIT_FALSE;
  return count;
}

Word word_product(Aig *aig, const Lit *a, const Lit *b) {
  if (nonzero_bits(a) < nonzero_bits(b)) return word_product(aig, b, a);
  size_t width = arrlenu(a);
  Word product = word_resized(NULL, width, false), row = word_resized(NULL, width, false);
  for (size_t shift = 0; shift < width; shift++) {
    if (b[shift] == LIT_FALSE) continue;
    for (size_t i = 0; i < width; i++)
      row[i] = i < shift ? LIT_FALSE : aig_and(aig, a[i - shift], b[shift]);
    replace(&product, word_sum(aig, product, row, false));
  }
  arrfree(row);
  return product;
}

/* Where `select` is high, `word` becomes `other`, which is freed. */
static void take_if(Aig *aig, Lit select, Word word, Word other) {
  for (size_t i = 0; i < arrlenu(word); i++) word[i] = aig_mux(aig, select, other[i], word[i]);
  arrfree(other);
}

Word word_power(Aig *aig, const Lit *base, const Lit *exponent) {
  Word power = word_resized(NULL, arrlenu(base), false);
  Word square = word_resized(base, arrlenu(base), false);
  if (power) power[0] = LIT_TRUE;
  for (size_t i = 0; i < arrlenu(exponent); i++) {
    take_if(aig, exponent[i], power, word_product(aig, power, square));
    replace(&square, word_product(aig, square, square));
  }
  arrfree(square);
  return power;
}

static Word negated_if(Aig *aig, Lit negate, const Lit *word) {
  Word result = word_resized(word, arrlenu(word), false);
  Word zero = word_resized(NULL, arrlenu(word), false);
  take_if(aig, negate, result, word_sum(aig, zero, word, true));
  arrfree(zero);
  return result;
}

Word word_quotient(Aig *aig, const Lit *a, const Lit *b, bool is_signed, bool remainder) {
  size_t width = arrlenu(a);
  Lit sign_a = is_signed ? a[width - 1] : LIT_FALSE, sign_b = is_signed ? b[width - 1] : LIT_FALSE;
  Word quotient = negated_if(aig, sign_a, a), divisor = negated_if(aig, sign_b, b);
  Word rest = word_resized(NULL, width + 1, false);
  arrput(divisor, LIT_FALSE);
  for (size_t i = width; i--;) {
    for (size_t j = width; j; j--) rest[j] = rest[j - 1];
    rest[0] = quotient[i];
    quotient[i] = word_less(aig, rest, divisor, false) ^ 1;
    take_if(aig, quotient[i], rest, word_sum(aig, rest, divisor, true));
  }
  Word result = remainder ? negated_if(aig, sign_a, rest)
                          : negated_if(aig, aig_xor(aig, sign_a, sign_b), quotient);
  arrfree(quotient);
  arrfree(divisor);
  arrfree(rest);
  return result;
}

/* The bits that it takes to count below `limit`. */
static size_t stages_for(size_t limit) {
  size_t stages = 0;
  while ((size_t)1 << stages < limit) stages++;
  return stages;
}

static void fill_if_beyond(Aig *aig, Word word, const Lit *amount, size_t stages, Lit fill) {
  if (stages >= arrlenu(amount)) return;
  Lit beyond = word_any(aig, amount + stages, arrlenu(amount) - stages);
  for (size_t i = 0; i < arrlenu(word); i++) word[i] = aig_mux(aig, beyond, fill, word[i]);
}

Word word_shifted_up(Aig *aig, const Lit *word, const Lit *amount) {
  size_t width = arrlenu(word), stages = MIN(stages_for(width), arrlenu(amount));
  Word result = word_resized(word, width, false);
  for (size_t stage = 0, step = 1; stage < stages; stage++, step *= 2)
    for (size_t i = width; i--;)
      result[i] = aig_mux(aig, amount[stage], i < step ? LIT_FALSE : result[i - step], result[i]);
  fill_if_beyond(aig, result, amount, stages, LIT_FALSE);
  return result;
}

/* The longest step comes first, so that each leaves fewer bits for the next. */
static Word shifted_down(Aig *aig, const Lit *word, const Lit *amount, size_t width, Lit fill) {
  size_t stages = MIN(stages_for(arrlenu(word)), arrlenu(amount));
  Word result = word_resized(word, arrlenu(word), false);
  while (arrlenu(result) < width + ((size_t)1 << stages)) arrput(result, fill);
  for (size_t stage = stages; stage--;)
    for (size_t i = 0, step = (size_t)1 << stage; i < width + step - 1; i++)
      result[i] = aig_mux(aig, amount[stage], result[i + step], result[i]);
  replace(&result, word_resized(result, width, false));
  fill_if_beyond(aig, result, amount, stages, fill);
  return result;
}

/* A start that may be negative is counted from a margin below the word. */
Word word_window(Aig *aig, const Lit *word, const Lit *start, bool is_signed, size_t width,
                 Lit fill) {
  if (!is_signed || start[arrlenu(start) - 1] == LIT_FALSE)
    return shifted_down(aig, word, start, width, fill);
  size_t stages = stages_for(width), margin = (size_t)1 << stages;
  size_t bits = MAX(arrlenu(start), stages_for(margin + arrlenu(word))) + 2;
  Word padded = NULL, wide = word_resized(start, bits, true),
       offset = word_resized(NULL, bits, false);
  for (size_t i = 0; i < margin + arrlenu(word); i++)
    arrput(padded, i < margin ? fill : word[i - margin]);
  offset[stages] = LIT_TRUE;
  replace(&wide, word_sum(aig, wide, offset, false));
  Word window = shifted_down(aig, padded, wide, width, fill);
  arrfree(padded);
  arrfree(wide);
  arrfree(offset);
  return window;
}
