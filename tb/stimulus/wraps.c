#include "tb/stimulus/wraps.h"

#include "base/alloc.h"

enum {
  NARROWEST = 13, /* bits; a narrower counter wraps hundreds of times anyway */
  LOW_BITS = 16,
  MOST_WATCHES = 1024,
  FASTEST = 64 * WRAPS_PERIOD, /* counts in a period */
  STEADY_LOOKS = 8,
  PERIODS_AHEAD = 3,
  EACH = 3,
  IN_ALL = 24,
};

struct WrapWatch {
  const Register *reg;
  uint64_t value;
  unsigned steady;    /* looks in a row at which it had not jumped */
  unsigned announced; /* its wraps */
  bool rises;
};

void wraps_start(Wraps *wraps, const UnitSetup *setup) {
  *wraps = (Wraps){.registers = registers_list(setup)};
  for (size_t i = 0; i < arrlenu(wraps->registers) && arrlenu(wraps->watches) < MOST_WATCHES; i++) {
    const Register *reg = &wraps->registers[i];
    if (reg->bits >= NARROWEST && (!reg->is_library || setup->dut->design.built_in))
      arrput(wraps->watches, (struct WrapWatch){.reg = reg});
  }
}

void wraps_free(Wraps *wraps) {
  registers_free(wraps->registers);
  arrfree(wraps->watches);
}

/* The counts that are left before its low `bits` wrap. */
static uint64_t left(const struct WrapWatch *watch, uint64_t value, unsigned bits) {
  return (watch->rises ? ~value : value) & bits_below(MIN(bits, watch->reg->bits));
}

static bool is_due(struct WrapWatch *watch, uint64_t value) {
  uint64_t all = bits_below(watch->reg->bits), up = (value - watch->value) & all;
  if (!up) return false;
  watch->rises = up <= all / 2;
  watch->value = value;
  uint64_t pace = watch->rises ? up : -up & all;
  watch->steady = pace <= MIN(FASTEST, all / 16) ? watch->steady + 1 : 0;
  if (watch->steady < STEADY_LOOKS || left(watch, value, LOW_BITS) >= PERIODS_AHEAD * pace)
    return false;
  watch->steady = 0;
  return watch->announced++ < EACH ||
         (watch->reg->bits > LOW_BITS && left(watch, value, 64) < PERIODS_AHEAD * pace);
}

bool wraps_look(Wraps *wraps, const SchedulerUnit *unit) {
  wraps->due = NULL;
  for (size_t i = 0; i < arrlenu(wraps->watches); i++) {
    struct WrapWatch *watch = &wraps->watches[i];
    if (is_due(watch, register_get(watch->reg, unit->setup.shim->state(unit->rtl))))
      wraps->due = watch;
  }
  return wraps->due && wraps->announced++ < IN_ALL;
}

bool wraps_is_past(const Wraps *wraps, const SchedulerUnit *unit) {
  const struct WrapWatch *watch = wraps->due;
  uint64_t value = register_get(watch->reg, unit->setup.shim->state(unit->rtl));
  return left(watch, value, LOW_BITS) > left(watch, watch->value, LOW_BITS);
}
