#include "tb/cosim/diagnosis/suspects.h"

#include "base/alloc.h"
#include "base/random.h"

enum {
  CLOCKS = 1200000,       /* for a small design, */
  CLOCK_BYTES = 32 << 10, /* and each time this much more state costs as much again */
  NEAR_STEPS = 4,         /* further back, only the user's own registers are tried */
  BIT_STEPS = 16,         /* and past this, only whole values */
  SCRAMBLES = 12,
  FURTHEST_CHANGE = 1000,
  FEW_WRAPS = 4, /* a counter that has wrapped more often than this is meant to */
};

/* What raises a register's rank. A mend that lasts outweighs whose module it is in, since one of
 * Heddle's may be wrongly connected. */
enum {
  BLAMED = 1000,
  MENDS = 200,
  LASTS = 100, /* for the whole sequel */
  WRAPPED = 90,
  USERS_OWN = 70,
  FEEDS = 10,
};

typedef struct {
  const History *history;
  Trials *trials;
  Suspect *all; /* one for each register */
  bool has_own; /* some are the user's */
  uint64_t budget;
  Random random;
} Search;

static int merit(const Trial *trial) {
  if (trial->effect == TRIAL_MENDS) return MENDS + LASTS * (int)trial->lasts / TRIAL_SEQUEL;
  return trial->effect == TRIAL_FEEDS ? FEEDS : 0;
}

static bool can_afford(const Search *search) {
  return trials_clocks(search->trials) < search->budget;
}

static bool is_mask(const Search *search, const Suspect *suspect) {
  const Register *reg = suspect->reg;
  unsigned members = port_members(search->history->unit.port);
  bool is_small_element = reg->vector_bits <= 8 && strchr(reg->family, '*');
  if (members == 1 || is_small_element || history_is_counter(suspect->history)) return false;
  return reg->is_element ? reg->bits == members : reg->vector_bits % members == 0;
}

/* Of two that do as well, the first is kept, unless the second points at one bit of a mask. */
static bool try_value(Search *search, Suspect *suspect, uint64_t step, uint64_t value) {
  const Register *reg = suspect->reg;
  uint64_t flips = (value ^ trials_value(search->trials, reg)) & bits_below(reg->bits);
  if (!flips || !can_afford(search)) return false;
  Trial trial = trials_try(search->trials, reg, value);
  bool is_one_bit = bits_count(flips) == 1 && is_mask(search, suspect);
  int gain = merit(&trial) - merit(&suspect->trial);
  if (merit(&trial) && (gain > 0 || (!gain && is_one_bit && suspect->bits > 1))) {
    suspect->trial = trial;
    suspect->step = step;
    suspect->first = is_one_bit ? bits_first(flips) : 0;
    suspect->bits = is_one_bit ? 1 : reg->bits;
    suspect->value = suspect_bits(suspect, value);
  }
  return trial.effect != TRIAL_NO_EFFECT;
}

static void try_register(Search *search, Suspect *suspect, uint64_t step) {
  uint64_t real = trials_value(search->trials, suspect->reg), all = bits_below(suspect->reg->bits);
  const uint64_t values[] = {0, suspect->history->previous, real + 1, real - 1, all, ~real};
  bool matters = false;
  for (size_t i = 0; i < COUNT_OF(values); i++) {
    size_t same = 0;
    while ((values[same] ^ values[i]) & all) same++;
    if (same == i) matters |= try_value(search, suspect, step, values[i]);
  }
  uint64_t distance = trials_last_step(search->trials) - step;
  if (distance > BIT_STEPS) return;
  /* All the bits of a mask, changed alike, may make no difference where one of them would. */
  for (unsigned i = 0;
       !matters && !distance && can_afford(search) && i < MIN(suspect->reg->bits / 4, SCRAMBLES);
       i++)
    matters = trials_try(search->trials, suspect->reg, random_next(&search->random)).effect !=
              TRIAL_NO_EFFECT;
  FOR_EACH_BIT(i, matters ? all : 0) try_value(search, suspect, step, real ^ bit(i));
}

static void try_step(Search *search, uint64_t step) {
  bool is_near = trials_last_step(search->trials) - step <= NEAR_STEPS;
  trials_seek(search->trials, step);
  for (int is_library = 0; is_library <= (is_near || !search->has_own); is_library++)
    for (size_t i = 0; i < arrlenu(search->all); i++)
      if (search->all[i].reg->is_library == is_library) try_register(search, &search->all[i], step);
}

/* Had it not wrapped just then: it stays at its last value, or is moved far from the edge. */
static void try_without_wrap(Search *search, Suspect *suspect) {
  const RegisterHistory *of = suspect->history;
  uint64_t step = MIN(of->wrapped, trials_last_step(search->trials));
  trials_seek(search->trials, step);
  try_value(search, suspect, step, of->wrapped_from);
  trials_seek(search->trials, of->wrapped - 1);
  try_value(search, suspect, of->wrapped - 1, bit(suspect->reg->bits - 1));
  try_value(search, suspect, of->wrapped - 1, of->wrapped_to);
}

static int by_score(const void *a, const void *b) {
  const Suspect *x = a, *y = b;
  if (x->score != y->score) return y->score - x->score;
  if (x->step != y->step) return x->step > y->step ? -1 : 1;
  return x->reg < y->reg ? -1 : 1;
}

static void rank(Search *search, const Causes *causes) {
  for (size_t i = 0; i < arrlenu(search->all); i++) {
    Suspect *suspect = &search->all[i];
    bool is_own = !suspect->reg->is_library || !search->has_own;
    suspect->score = merit(&suspect->trial);
    if (suspect->score) suspect->score += is_own * USERS_OWN + suspect->has_wrapped * WRAPPED;
    for (size_t k = 0; k < arrlenu(causes->blamed); k++)
      if (causes->blamed[k] == suspect->reg) suspect->score += is_own ? BLAMED : FEEDS;
  }
  qsort(search->all, arrlenu(search->all), sizeof *search->all, by_score);
}

static void run_trials(Search *search, const Causes *causes) {
  static const uint64_t distances[] = {0, 1, 2, 3, 4, 6, 8, 12, 16, 32, 64};
  uint64_t last = trials_last_step(search->trials), budget = search->budget;
  search->budget = budget / 2;
  for (size_t i = 0; i < arrlenu(search->all); i++)
    if (search->all[i].has_wrapped && can_afford(search)) try_without_wrap(search, &search->all[i]);
  search->budget = trials_clocks(search->trials) + budget / 2;
  for (size_t i = 0; i < COUNT_OF(distances) && distances[i] <= last; i++)
    try_step(search, last - distances[i]);
  /* Then the state that gave the leaders their values. */
  search->budget = trials_clocks(search->trials) + budget / 4;
  rank(search, causes);
  for (size_t i = 0; i < 2 && i < arrlenu(search->all) && search->all[i].score; i++) {
    uint64_t changed = suspect_changed(&search->all[i]);
    if (changed && changed + NEAR_STEPS < last && changed + FURTHEST_CHANGE > last)
      try_step(search, changed - 1);
  }
}

/* An array would crowd out the rest, though two of the user's elements stay, since a pick is
 * between two. So would those of Heddle's registers that mend nothing. */
static bool is_crowding(const Suspect *chosen, const Suspect *suspect) {
  unsigned kin = 0;
  if (chosen && chosen->score >= MENDS && suspect->reg->is_library && suspect->score < MENDS)
    return true;
  for (size_t i = 0; i < arrlenu(chosen); i++)
    kin += !strcmp(chosen[i].reg->family, suspect->reg->family);
  return kin > !suspect->reg->is_library;
}

Suspect *suspects_find(const History *history, const Causes *causes) {
  const Shim *shim = history->unit.setup.shim;
  if (!history->registers) return NULL;
  Search search = {history, .budget = CLOCKS / (1 + shim->state_size / CLOCK_BYTES)};
  for (size_t i = 0; i < arrlenu(history->registers); i++) {
    const Register *reg = &history->registers[i];
    const RegisterHistory *of = &history->of[i];
    arrput(search.all, ((Suspect){reg, of, .bits = reg->bits,
                                  .has_wrapped = of->wraps && of->wraps <= FEW_WRAPS}));
    search.has_own |= !reg->is_library;
  }
  if (shim->restore) {
    search.trials = trials_create(history);
    run_trials(&search, causes);
    trials_free(search.trials);
  }
  rank(&search, causes);
  Suspect *chosen = NULL;
  for (size_t i = 0; i < arrlenu(search.all) && search.all[i].score; i++)
    if (arrlenu(chosen) < MOST_SUSPECTS && !is_crowding(chosen, &search.all[i]))
      arrput(chosen, search.all[i]);
  arrfree(search.all);
  return chosen;
}
