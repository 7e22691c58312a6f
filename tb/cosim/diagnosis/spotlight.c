#include "tb/cosim/diagnosis/spotlight.h"

#include "base/alloc.h"

/* In cycles. A picture of the first has room for values, and of the second for edges. */
enum { SHORT_SCENE = 45, LONG_SCENE = 120 };

typedef struct {
  uint64_t values[MOST_SUSPECTS];
  uint8_t events[MOST_DISPUTED];
  bool scene, high;
  uint8_t zero; /* picks the only label of a text that never changes */
} Shown;

struct Spotlight {
  const Diagnosis *diagnosis;
  Wave *wave;
  const char *unit;
  WaveGroup group;
  Register *registers;
  const Register *suspects[MOST_SUSPECTS]; /* among those; NULL if this variant lacks one */
  char *labels[1 << EVENT_KINDS], *remarks[MOST_SUSPECTS], *summaries[MOST_DISPUTED];
  uint64_t scene;
  Events events;
};

/* Takes `scope` and `name`. */
static void declare(Spotlight *spotlight, char *scope, char *name, size_t offset, unsigned bits,
                    char *const *labels) {
  char *path = xasprintf("%s.why.%s", spotlight->unit, scope);
  wave_declare(spotlight->wave, &spotlight->group, path,
               &(WaveVariable){name, offset, bits, .labels = (const char *const *)labels});
  free(path), free(scope), free(name);
}

static void declare_suspect(Spotlight *spotlight, size_t rank) {
  const Suspect *suspect = &spotlight->diagnosis->suspects[rank];
  for (size_t i = 0; i < arrlenu(spotlight->registers); i++) {
    const Register *reg = &spotlight->registers[i];
    if (reg->low == suspect->reg->low && !strcmp(reg->name, suspect->reg->name))
      spotlight->suspects[rank] = reg;
  }
  if (!spotlight->suspects[rank]) return;
  spotlight->remarks[rank] = diagnosis_remark(spotlight->diagnosis, suspect);
  declare(spotlight, xasprintf("rank%zu", rank + 1), diagnosis_name(suspect),
          offsetof(Shown, values[rank]), suspect->bits, NULL);
  declare(spotlight, xasprintf("rank%zu", rank + 1), xstrdup("remark"), offsetof(Shown, zero), 8,
          &spotlight->remarks[rank]);
}

static void reach_back(Spotlight *spotlight, uint64_t cycle, uint64_t limit) {
  if (cycle + limit >= spotlight->diagnosis->history->last.cycle)
    spotlight->scene = MIN(spotlight->scene, cycle);
}

/* Far enough back for the leaders' last changes and wraps, and the last event of each member. */
static void set_scene(Spotlight *spotlight) {
  const Diagnosis *diagnosis = spotlight->diagnosis;
  const History *history = diagnosis->history;
  spotlight->scene = history->last.cycle;
  for (size_t i = 0; i < MIN(arrlenu(diagnosis->suspects), 2); i++) {
    const Suspect *suspect = &diagnosis->suspects[i];
    uint64_t limit = i ? SHORT_SCENE : LONG_SCENE;
    reach_back(spotlight, history->steps[suspect_changed(suspect)].cycle, limit);
    if (suspect->has_wrapped)
      reach_back(spotlight, history->steps[suspect->history->wrapped].cycle, limit);
  }
  for (size_t i = 0; i < arrlenu(diagnosis->disputed); i++) {
    uint64_t after = events_latest(&history->events, diagnosis->disputed[i]);
    if (after) reach_back(spotlight, after - 1, SHORT_SCENE);
  }
}

Spotlight *spotlight_attach(const Diagnosis *diagnosis, Wave *wave, const char *unit,
                            const UnitSetup *setup) {
  Spotlight *spotlight = xcalloc(1, sizeof *spotlight);
  *spotlight = (Spotlight){diagnosis, wave, unit, .registers = registers_list(setup)};
  events_start(&spotlight->events, &setup->dut->design.port);
  set_scene(spotlight);
  for (size_t kinds = 0; kinds < COUNT_OF(spotlight->labels); kinds++)
    spotlight->labels[kinds] = events_label(&spotlight->events, (uint8_t)kinds);
  declare(spotlight, xstrdup(""), xstrdup("scene"), offsetof(Shown, scene), 1, NULL);
  if (diagnosis->broken)
    declare(spotlight, xstrdup("text"), xstrdup("broken"), offsetof(Shown, zero), 8,
            &diagnosis->broken);
  for (size_t i = 0; i < arrlenu(diagnosis->causes.sentences); i++)
    declare(spotlight, xstrdup("text"), xasprintf("cause%zu", i + 1), offsetof(Shown, zero), 8,
            &diagnosis->causes.sentences[i]);
  if (diagnosis->wrong)
    declare(spotlight, xstrdup("output"), xasprintf("%s_o", diagnosis->wrong->name),
            offsetof(Shown, high), 1, NULL);
  for (size_t i = 0; i < arrlenu(diagnosis->disputed); i++) {
    char *name = events_member_name(&spotlight->events, diagnosis->disputed[i]);
    *strchr(name, ' ') = '_';
    declare(spotlight, xstrdup("events"), name, offsetof(Shown, events[i]), 8, spotlight->labels);
    spotlight->summaries[i] = events_summary(&diagnosis->history->events, diagnosis->disputed[i]);
    declare(spotlight, xstrdup("events"), xasprintf("latest_of_%u", diagnosis->disputed[i]),
            offsetof(Shown, zero), 8, &spotlight->summaries[i]);
  }
  for (size_t rank = 0; rank < arrlenu(diagnosis->suspects); rank++)
    declare_suspect(spotlight, rank);
  return spotlight;
}

void spotlight_free(Spotlight *spotlight) {
  for (size_t i = 0; i < COUNT_OF(spotlight->labels); i++) free(spotlight->labels[i]);
  for (size_t i = 0; i < COUNT_OF(spotlight->remarks); i++) free(spotlight->remarks[i]);
  for (size_t i = 0; i < COUNT_OF(spotlight->summaries); i++) free(spotlight->summaries[i]);
  registers_free(spotlight->registers);
  wave_group_free(&spotlight->group);
  free(spotlight);
}

void spotlight_sample(Spotlight *spotlight, const SchedulerUnit *unit, const Step *step) {
  const Diagnosis *diagnosis = spotlight->diagnosis;
  Shown shown = {.scene = step->cycle >= spotlight->scene, .high = true};
  events_see(&spotlight->events, step, unit->failure.stop ? &(PortOut){0} : &unit->out);
  for (size_t i = 0; i < arrlenu(diagnosis->disputed); i++)
    shown.events[i] = events_at(&spotlight->events, diagnosis->disputed[i], step->cycle);
  for (size_t i = 0; i < arrlenu(diagnosis->suspects); i++)
    if (spotlight->suspects[i])
      shown.values[i] =
          suspect_bits(&diagnosis->suspects[i],
                       register_get(spotlight->suspects[i], unit->setup.shim->state(unit->rtl)));
  wave_sample(spotlight->wave, &spotlight->group, &shown);
}
