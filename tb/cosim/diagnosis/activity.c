#include "tb/cosim/diagnosis/activity.h"

#include "base/alloc.h"
#include "tb/cosim/diagnosis/registers.h"

/* Only registers whose top bit has yet to move are read. Past this many, as in a large memory, they
 * take turns, and a value that lasts only a few cycles may be missed. */
enum { READS_A_CYCLE = 128 };

typedef struct {
  const Register *first;
  uint64_t moved;
} Family;

typedef struct {
  const Register *reg;
  size_t family;
  uint64_t value, life; /* as last read, and in which */
} Watch;

struct Activity {
  Register *registers;
  Family *families;
  Watch *watches;
  size_t next;
  uint64_t life; /* counts the restarts, from 1 */
};

Activity *activity_create(const UnitSetup *setup) {
  Activity *activity = xcalloc(1, sizeof *activity);
  *activity = (Activity){registers_list(setup), .life = 1};
  registers_find_resets(setup->shim, activity->registers);
  struct {
    char *key;
    size_t value;
  } *places = NULL;
  for (size_t i = 0; i < arrlenu(activity->registers); i++) {
    const Register *reg = &activity->registers[i];
    bool is_top = reg->is_element || reg->low + reg->bits == reg->vector_bits;
    if (!is_top || (reg->is_library && !setup->dut->design.built_in)) continue;
    if (shgeti(places, reg->family) < 0) {
      shput(places, reg->family, arrlenu(activity->families));
      arrput(activity->families, ((Family){reg, 0}));
    }
    arrput(activity->watches, ((Watch){reg, .family = shget(places, reg->family)}));
  }
  shfree(places);
  return activity;
}

void activity_free(Activity *activity) {
  registers_free(activity->registers);
  arrfree(activity->families);
  arrfree(activity->watches);
  free(activity);
}

static unsigned moved_bits(const Family *family) {
  return family->moved ? 64 - (unsigned)__builtin_clzll(family->moved) : 0;
}

void activity_sample(Activity *activity, const SchedulerUnit *unit, bool restarts) {
  activity->life += restarts;
  if (!activity->watches) return;
  const void *state = unit->setup.shim->state(unit->rtl);
  for (size_t left = MIN(arrlenu(activity->watches), READS_A_CYCLE); left; left--) {
    if (++activity->next >= arrlenu(activity->watches)) activity->next = 0;
    Watch *watch = &activity->watches[activity->next];
    Family *family = &activity->families[watch->family];
    uint64_t value = register_get(watch->reg, state);
    /* With no reset, a bit that falls may only be losing its value from power-on. */
    uint64_t counted = watch->reg->is_reset ? ~UINT64_C(0) : value;
    if (watch->life == activity->life) family->moved |= (value ^ watch->value) & counted;
    watch->value = value;
    watch->life = activity->life;
    if (moved_bits(family) >= family->first->bits) arrdelswap(activity->watches, activity->next);
  }
}

static char *describe(const Family *family) {
  const Register *reg = family->first;
  unsigned first = moved_bits(family), count = reg->bits - first;
  if (reg->is_element)
    return xasprintf("bits %u:%u of each %u in %s (%s)", reg->bits - 1, first, reg->bits,
                     reg->family, reg->place);
  Register any = *reg;
  any.name = reg->family;
  char *name = register_name(&any, first, count), *text = xasprintf("%s (%s)", name, reg->place);
  free(name);
  return text;
}

char **activity_stuck(const Activity *activity) {
  char **stuck = NULL;
  for (size_t i = 0; i < arrlenu(activity->families); i++) {
    const Family *family = &activity->families[i];
    if (moved_bits(family) < family->first->bits) arrput(stuck, describe(family));
  }
  return stuck;
}
