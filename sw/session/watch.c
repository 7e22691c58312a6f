#include "sw/session/watch.h"

#include <inttypes.h>
#include <math.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "sw/session/hot_lines.h"

#define PROGRESS_DELAY 1.0 /* seconds */
#define PROGRESS_PERIOD 0.05

struct Watch {
  Observer observer;
  Journal *journal;
  uint64_t limit;                           /* of spans, and of blocks */
  unsigned sms;                             /* those whose warps are watched */
  SpanRecord (*open_spans)[WARP_MAX_WARPS]; /* by SM and warp */
  bool keeps_lines;
  BlockRun *finished; /* stb_ds array: the latest blocks, in order and yet to be recorded */

  const char *kernel;
  Tally before, added; /* the run up to this stretch, and the stretch */
  double started, next_progress;
  bool shows_progress;

  void (*check)(void *context, uint64_t instructions);
  void *check_context;
};

static bool wants_spans(const Watch *watch) {
  return watch->before.spans + watch->added.spans < watch->limit;
}

/* Steals come at the end of a kernel, so as many of those again are kept past the limit. */
static void record_block(Watch *watch, const BlockRun *run) {
  if (watch->before.blocks + watch->added.blocks < watch->limit)
    watch->added.blocks++;
  else if (run->stolen && watch->before.late_steals + watch->added.late_steals < watch->limit)
    watch->added.late_steals++;
  else
    return;
  journal_add(watch->journal, &(Record){RECORD_BLOCK, .block = *run});
}

static bool comes_before(const BlockRun *a, const BlockRun *b) {
  if (a->end != b->end) return a->end < b->end;
  if (a->sm != b->sm) return a->sm < b->sm;
  return a->launch != b->launch ? a->launch < b->launch : a->number < b->number;
}

static void record_blocks_before(Watch *watch, uint64_t cycle) {
  size_t count = 0;
  while (count < arrlenu(watch->finished) && watch->finished[count].end < cycle)
    record_block(watch, &watch->finished[count++]);
  if (count) arrdeln(watch->finished, 0, count);
}

/* The model tells of blocks up to a cycle out of order, in a way that depends on sim.windows. */
static void block_finished(void *context, const BlockRun *run) {
  Watch *watch = context;
  record_blocks_before(watch, run->end - 1);
  size_t at = arrlenu(watch->finished);
  arrput(watch->finished, *run);
  for (; at && comes_before(run, &watch->finished[at - 1]); at--)
    watch->finished[at] = watch->finished[at - 1];
  watch->finished[at] = *run;
}

static void close_span(Watch *watch, SpanRecord *span, uint64_t cycle) {
  span->end = cycle;
  if (span->state != STATE_EMPTY && span->end > span->start) {
    Record record; /* mostly unused, and too large to clear for each span */
    record.kind = RECORD_SPAN;
    record.text = NULL;
    record.span = *span;
    journal_add(watch->journal, &record);
    watch->added.spans++;
  }
  span->state = STATE_EMPTY;
}

/* Those of one launch, or with 0 of all. */
static void close_spans(Watch *watch, uint64_t launch, uint64_t cycle) {
  for (unsigned sm = 0; sm < BLOCK_MAX_SMS && sm_mask_has(&watch->observer.watched, sm); sm++)
    for (unsigned warp = 0; warp < WARP_MAX_WARPS; warp++) {
      SpanRecord *span = &watch->open_spans[sm][warp];
      if (!launch || span->launch == launch) close_span(watch, span, cycle);
    }
}

/* A running warp changes state almost every cycle. Only the long waits are worth a span. */
static WarpState coarse(WarpState state) {
  bool is_brief = state == STATE_NOT_PICKED || state == STATE_UNIT || state == STATE_FETCH ||
                  state == STATE_DEPENDENCE;
  return is_brief ? STATE_ISSUED : state;
}

static void warp_changed(void *context, unsigned sm, unsigned warp, const BlockRun *run,
                         WarpState state, uint64_t cycle) {
  Watch *watch = context;
  SpanRecord *span = &watch->open_spans[sm][warp];
  bool is_same =
      span->state == coarse(state) && span->block == run->number && span->launch == run->launch;
  if (!wants_spans(watch) || is_same) return;
  close_span(watch, span, cycle);
  *span = (SpanRecord){run->launch,  run->number,    cycle,        cycle,
                       (uint16_t)sm, (uint16_t)warp, coarse(state)};
  if (wants_spans(watch)) return;
  close_spans(watch, 0, cycle);
  watch->observer.watched = (SmMask){0};
}

static void show_progress(Watch *watch, uint64_t cycles, uint64_t instructions) {
  double now = wall_seconds();
  if (now < watch->next_progress) return;
  watch->next_progress = now + PROGRESS_PERIOD;
  watch->shows_progress = true;
  fflush(stdout);
  fprintf(stderr,
          "\rheddle: %.0f s, launch %" PRIu64 " (%.16s), %" PRIu64
          " cycles, %.1f M instructions"
          "\033[K",
          now - watch->started, watch->before.launches + 1, watch->kernel,
          watch->before.cycles + cycles, (double)(watch->before.instructions + instructions) / 1e6);
}

void watch_hide_progress(Watch *watch) {
  if (watch->shows_progress) fputs("\r\033[K", stderr);
  watch->shows_progress = false;
}

static void progressed(void *context, uint64_t cycles, uint64_t instructions) {
  Watch *watch = context;
  watch->check(watch->check_context, watch->before.instructions + instructions);
  show_progress(watch, cycles, instructions);
}

Watch *watch_create(const RunOptions *options, Journal *journal,
                    void (*check)(void *context, uint64_t instructions), void *context) {
  Watch *watch = xmalloc(sizeof *watch);
  *watch = (Watch){.observer = {.context = watch, .progress = progressed},
                   .journal = journal,
                   .limit = options->timeline ? TIMELINE_MAX_EVENTS : options->detail,
                   .sms = options->timeline ? options->config.gpu_sms : 1,
                   .keeps_lines = options->detail,
                   .started = wall_seconds(),
                   .check = check,
                   .check_context = context};
  watch->open_spans = xcalloc(watch->sms, sizeof *watch->open_spans);
  if (watch->limit) watch->observer.warp_changed = warp_changed;
  if (watch->limit) watch->observer.block_finished = block_finished;
  watch->next_progress = isatty(STDERR_FILENO) ? watch->started + PROGRESS_DELAY : INFINITY;
  return watch;
}

Observer *watch_observer(Watch *watch) { return &watch->observer; }

void watch_begin(Watch *watch, const char *name, Tally before) {
  watch->kernel = name;
  watch->before = before;
  watch->added = (Tally){0};
  for (unsigned sm = 0; sm < watch->sms; sm++)
    sm_mask_set(&watch->observer.watched, sm, wants_spans(watch));
  progressed(watch, 0, 0);
}

Tally watch_end(Watch *watch, const char *name, const KernelRun *run) {
  watch_hide_progress(watch);
  record_blocks_before(watch, UINT64_MAX);
  close_spans(watch, run->launch->number, run->end);
  if (watch->keeps_lines && run->profile) hot_lines_record(watch->journal, name, run);
  watch->added.launches = 1;
  watch->added.cycles = run->counters.cycles;
  watch->added.instructions = run->counters.warp_instructions;
  return watch->added;
}
