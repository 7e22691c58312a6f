#include "tb/stimulus/noise.h"

#include "base/alloc.h"
#include "base/bits.h"
#include "tb/stimulus/stimulus.h"

void noise_start(Noise *noise, const Port *port, InputSet shaped, Random *random) {
  noise->count = 0;
  FOR_EACH_SIGNAL(input, &port->inputs) {
    if (!input->is_optional || shaped & input->self) continue;
    uint8_t odds = random_odds(random);
    noise->odds[noise->count] = input->role == SIGNAL_DETAIL ? 100 : odds;
    noise->inputs[noise->count++] = input;
  }
}

/* Half are evenly spread; the rest lie near zero or near the largest. */
static Value draw_number(Random *random, unsigned bits) {
  Value all = bits_below(bits), value = random_next(random) & all;
  if (random_chance(random, 50)) return value;
  value >>= random_below(random, bits + 1);
  return random_chance(random, 70) ? value : all - value;
}

static void draw_set(Random *random, const Signal *set, PortIn *in) {
  uint8_t *bytes = (uint8_t *)in + set->offset;
  bool is_sparse = random_chance(random, 50);
  for (unsigned low = 0; low < set->bits; low += 8) {
    uint64_t members = random_next(random);
    if (is_sparse) members &= members >> 8 & members >> 16;
    *bytes++ = (uint8_t)(members & bits_below(MIN(set->bits - low, 8)));
  }
}

void noise_next(const Noise *noise, Random *random, PortIn *in) {
  for (unsigned i = 0; i < noise->count; i++) {
    const Signal *input = noise->inputs[i];
    bool happens = random_chance(random, noise->odds[i]);
    if (input->role == SIGNAL_EVENT)
      signal_set(input, in, 0, happens);
    else if (happens && input->role == SIGNAL_SET)
      draw_set(random, input, in);
    else if (happens)
      for (unsigned k = random_magnitude(random, 1, input->count); k; k--) {
        unsigned element = random_below(random, input->count);
        signal_set(input, in, element, draw_number(random, input->bits));
      }
  }
}
