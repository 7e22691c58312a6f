#include "tb/cosim/diagnosis/diagnosis.h"

#include <inttypes.h>

#include "base/alloc.h"
#include "tb/cosim/verilator/links.h"

enum { DECIMAL_BITS = 16 };

/* ---- What is in dispute ---- */

static void dispute(Diagnosis *diagnosis, unsigned member) {
  for (size_t i = 0; i < arrlenu(diagnosis->disputed); i++)
    if (diagnosis->disputed[i] == member) return;
  if (member < port_members(diagnosis->history->unit.port) &&
      arrlenu(diagnosis->disputed) < MOST_DISPUTED)
    arrput(diagnosis->disputed, member);
}

static void dispute_latest(Diagnosis *diagnosis) {
  const Events *events = &diagnosis->history->events;
  unsigned latest = 0;
  for (unsigned member = 0; member < port_members(events->port); member++)
    if (events_latest(events, member) > events_latest(events, latest)) latest = member;
  dispute(diagnosis, latest);
}

/* With no reference to say what is right, the best mend does. */
static void find_dispute(Diagnosis *diagnosis) {
  const SchedulerUnit *unit = &diagnosis->history->unit;
  const Suspect *best = diagnosis->suspects;
  const PortOut *right = unit->failure.mismatch ? &unit->expected : &unit->out;
  if (!unit->failure.mismatch && !unit->failure.stop && best && best->trial.effect == TRIAL_MENDS)
    right = &best->trial.out;
  const Signal *wrong = diagnosis->wrong = signals_differ(&unit->port->outputs, &unit->out, right);
  if (unit->port->params.kind == PORT_BLOCK) {
    if (unit->out.block.valid) dispute(diagnosis, unit->out.block.sm);
    if (right->block.valid) dispute(diagnosis, right->block.sm);
  } else if (wrong && wrong->role == SIGNAL_SET) {
    FOR_EACH_BIT(warp, signal_get(wrong, &unit->out, 0) ^ signal_get(wrong, right, 0))
      dispute(diagnosis, warp);
  }
  if (!diagnosis->disputed) dispute_latest(diagnosis);
}

static uint64_t cycle_of(const Diagnosis *diagnosis, uint64_t step) {
  return diagnosis->history->steps[step].cycle;
}

/* The leader's wrap, and that of any wide counter of the user's, which few designs mean to do. */
static void note_wraps(Diagnosis *diagnosis) {
  const char *named = "";
  for (size_t i = 0; i < arrlenu(diagnosis->registers); i++) {
    const Register *reg = &diagnosis->registers[i];
    const RegisterHistory *of = &diagnosis->history->of[i];
    const Suspect *best = diagnosis->suspects;
    bool leads = best && best->reg == reg && best->has_wrapped;
    bool is_wide = reg->bits > 12 && !reg->is_library && of->wraps && of->counts > 1000;
    if (!leads && (!is_wide || !strcmp(named, reg->family))) continue;
    char *name = register_name(reg, 0, reg->bits);
    arrput(
        diagnosis->causes.sentences,
        xasprintf("%s (%s) wrapped from %" PRIu64 " to %" PRIu64 " at cycle %" PRIu64, name,
                  reg->place, of->wrapped_from, of->wrapped_to, cycle_of(diagnosis, of->wrapped)));
    named = reg->family;
    free(name);
  }
}

/* An initial value hides a missing reset at power-on, but not in mid-run. */
static void note_survivor(Diagnosis *diagnosis) {
  uint64_t reset = diagnosis->history->reset;
  for (size_t i = 0; i < arrlenu(diagnosis->suspects) && !diagnosis->causes.sentences; i++) {
    const Suspect *suspect = &diagnosis->suspects[i];
    if (!reset || suspect->reg->is_reset || suspect->reg->is_library ||
        suspect->trial.effect != TRIAL_MENDS)
      continue;
    char *name = diagnosis_name(suspect);
    arrput(diagnosis->causes.sentences,
           xasprintf("%s (%s) has no reset, so it kept its value through the one at cycle %" PRIu64,
                     name, suspect->reg->place, cycle_of(diagnosis, reset - 1)));
    free(name);
  }
}

/* A picture should not tell the user's folders. */
static char *broken_text(const SchedulerUnit *unit) {
  if (!unit->failure.stop) return unit->failure.rule ? xstrdup(unit->failure.rule) : NULL;
  char *said = verilator_real_paths(&unit->setup.dut->design, unit->failure.stop);
  const char *folder_end = memrchr(said, '/', strcspn(said, ":"));
  const char *start = folder_end ? folder_end + 1 : said;
  char *text = xstrndup(start, strcspn(start, "\n"));
  free(said);
  return text;
}

Diagnosis *diagnose(const UnitSetup *setup, const Trace *trace) {
  UnitSetup silent = *setup;
  silent.silent = true;
  Diagnosis *diagnosis = xcalloc(1, sizeof *diagnosis);
  diagnosis->registers = registers_list(&silent);
  registers_find_resets(setup->shim, diagnosis->registers);
  diagnosis->history = history_record(&silent, trace, diagnosis->registers);
  if (!unit_failed(&diagnosis->history->unit)) return diagnosis_free(diagnosis), NULL;
  diagnosis->broken = broken_text(&diagnosis->history->unit);
  if (setup->shim) diagnosis->causes = causes_find(diagnosis->history);
  diagnosis->suspects = suspects_find(diagnosis->history, &diagnosis->causes);
  note_wraps(diagnosis);
  note_survivor(diagnosis);
  find_dispute(diagnosis);
  return diagnosis;
}

void diagnosis_free(Diagnosis *diagnosis) {
  if (!diagnosis) return;
  free(diagnosis->broken);
  arrfree(diagnosis->disputed);
  arrfree(diagnosis->suspects);
  causes_free(&diagnosis->causes);
  history_free(diagnosis->history);
  registers_free(diagnosis->registers);
  free(diagnosis);
}

/* ---- The message ---- */

enum { NAME, PLACE, VALUE, CHANGE, MEND, COLUMNS };

static char *value_text(const Suspect *suspect, uint64_t value) {
  bool is_number = suspect->bits <= DECIMAL_BITS || history_is_counter(suspect->history);
  return xasprintf(is_number || !value ? "%" PRIu64 : "0x%" PRIx64, value);
}

static char *change_text(const Diagnosis *diagnosis, const Suspect *suspect) {
  const RegisterHistory *of = suspect->history;
  uint64_t step = suspect_changed(suspect);
  if (!step) return xstrdup(suspect->reg->is_reset ? "not since reset" : "not since power-on");
  char *was = value_text(suspect, suspect->bits == 1 ? !suspect_bits(suspect, of->value)
                                                     : suspect_bits(suspect, of->previous));
  char *text = xasprintf("at %" PRIu64 ", from %s", cycle_of(diagnosis, step), was);
  free(was);
  return text;
}

static char *mend_text(const Diagnosis *diagnosis, const Suspect *suspect) {
  if (suspect->trial.effect != TRIAL_MENDS) return xstrdup("none found");
  char *value = value_text(suspect, suspect->value), *text;
  uint64_t cycle = cycle_of(diagnosis, suspect->step);
  if (diagnosis->history->unit.reference)
    text = xasprintf("%s at %" PRIu64 ", for %u%s", value, cycle, suspect->trial.lasts + 1,
                     suspect->trial.lasts == TRIAL_SEQUEL ? "+ cycles"
                     : suspect->trial.lasts               ? " cycles"
                                                          : " cycle");
  else
    text = xasprintf("%s at %" PRIu64, value, cycle);
  free(value);
  return text;
}

char *diagnosis_name(const Suspect *suspect) {
  return register_name(suspect->reg, suspect->first, suspect->bits);
}

char *diagnosis_remark(const Diagnosis *diagnosis, const Suspect *suspect) {
  char *change = change_text(diagnosis, suspect), *mend = mend_text(diagnosis, suspect);
  char *remark =
      xasprintf("%s   last changed: %s   mended by: %s", suspect->reg->place, change, mend);
  free(change), free(mend);
  return remark;
}

static void print_suspects(const Diagnosis *diagnosis, FILE *stream) {
  static const char *const titles[] = {"register", "declared", "value", "last changed",
                                       "mended by"};
  char *cells[MOST_SUSPECTS + 1][COLUMNS];
  size_t count = arrlenu(diagnosis->suspects), widths[COLUMNS] = {0};
  for (size_t column = 0; column < COLUMNS; column++) cells[0][column] = xstrdup(titles[column]);
  for (size_t i = 0; i < count; i++) {
    const Suspect *suspect = &diagnosis->suspects[i];
    char **row = cells[i + 1];
    row[NAME] = diagnosis_name(suspect);
    row[PLACE] = xstrdup(suspect->reg->place);
    row[VALUE] = value_text(suspect, suspect_bits(suspect, suspect->history->value));
    row[CHANGE] = change_text(diagnosis, suspect);
    row[MEND] = mend_text(diagnosis, suspect);
  }
  for (size_t i = 0; i <= count; i++)
    for (size_t column = 0; column < MEND; column++)
      widths[column] = MAX(widths[column], strlen(cells[i][column]));
  fprintf(stream, "\n  registers that feed %s%s, the likeliest first:",
          diagnosis->wrong ? diagnosis->wrong->name : "it", diagnosis->wrong ? "_o" : "");
  for (size_t i = 0; i <= count; i++)
    for (size_t column = 0; column < COLUMNS; column++) {
      fprintf(stream, "%s  %-*s", column ? "" : "\n  ", (int)widths[column], cells[i][column]);
      free(cells[i][column]);
    }
}

void diagnosis_append(const Diagnosis *diagnosis, Error *failure) {
  const History *history = diagnosis->history;
  const Shim *shim = history->unit.setup.shim;
  char *text;
  size_t size;
  FILE *stream = open_memstream(&text, &size);
  if (history->reset)
    fprintf(stream, "\n  reset at %" PRIu64, cycle_of(diagnosis, history->reset - 1));
  for (size_t i = 0; i < arrlenu(diagnosis->disputed); i++) {
    char *name = events_member_name(&history->events, diagnosis->disputed[i]);
    char *summary = events_summary(&history->events, diagnosis->disputed[i]);
    fprintf(stream, "\n  %s: %s", name, summary);
    free(summary), free(name);
  }
  if (diagnosis->suspects)
    print_suspects(diagnosis, stream);
  else if (diagnosis->registers && shim->restore)
    fputs("\n  no value that was tried in any one register changes this: look at the logic",
          stream);
  else if (diagnosis->registers)
    fputs("\n  no register was tried: the design's strings or queues cannot be saved", stream);
  for (size_t i = 0; i < arrlenu(diagnosis->causes.sentences); i++)
    fprintf(stream, "\n  cause:    %s", diagnosis->causes.sentences[i]);
  fclose(stream);
  error_append(failure, "%s", text);
  free(text);
}
