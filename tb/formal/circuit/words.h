/* Arithmetic as gates. A Word is an stb_ds array of bits, the lowest first. Operands are left as
 * they are, and each result is the caller's to free. Two operands have one width. */
#pragma once

#include "tb/formal/circuit/aig.h"

typedef Lit *Word;

/* Cut short, or extended with zeros or its sign. */
Word word_resized(const Lit *word, size_t width, bool is_signed);
Word word_of(Lit bit);

/* Of `count` bits, which need be no Word. */
Lit word_any(Aig *aig, const Lit *bits, size_t count);
Lit word_all(Aig *aig, const Lit *bits, size_t count);

Lit word_equal(Aig *aig, const Lit *a, const Lit *b);
Lit word_less(Aig *aig, const Lit *a, const Lit *b, bool is_signed);
Lit word_at_most_one(Aig *aig, const Lit *word);

Word word_sum(Aig *aig, const Lit *a, const Lit *b, bool subtract);
Word word_product(Aig *aig, const Lit *a, const Lit *b);
Word word_power(Aig *aig, const Lit *base, const Lit *exponent); /* of any width, unsigned */

/* Rounds towards zero, or gives the remainder. */
Word word_quotient(Aig *aig, const Lit *a, const Lit *b, bool is_signed, bool remainder);

/* `amount` is unsigned, and of any width. */
Word word_shifted_up(Aig *aig, const Lit *word, const Lit *amount);

/* `width` bits of `word` from position `start`, with `fill` for those outside it. */
Word word_window(Aig *aig, const Lit *word, const Lit *start, bool is_signed, size_t width,
                 Lit fill);
