/* Coverage of the bench at the GPU's size: lines, toggles, the port's situations and the design's
 * own covers. Each point is covered, waived or missed, and is the design's or the library's. */
#include <inttypes.h>

#include "base/alloc.h"
#include "base/file.h"
#include "sw/signoff/step.h"
#include "tb/cosim/verilator/covers.h"
#include "tb/cosim/verilator/links.h"
#include "tb/signoff/functional.h"
#include "tb/signoff/toggles.h"

enum { CYCLES = 150000 /* for each minute */, SHOWN_RUNS = 12 };
#define COVERAGE_SHARE 0.3

static const struct {
  WaiverKind kind;
  unsigned goal; /* percent */
} measures[] = {{WAIVE_LINE, 100}, {WAIVE_TOGGLE, 95}, {WAIVE_FUNCTIONAL, 100}, {WAIVE_COVER, 100}};

typedef struct {
  const Signoff *signoff;
  json_t *step;
  SourceMap map;
  Toggles *toggles;
  Functional functional;
} Coverage;

static void see(void *context, const SchedulerUnit *unit, const Step *step) {
  Coverage *coverage = context;
  functional_see(&coverage->functional, unit, step);
  toggles_sample(coverage->toggles, unit->setup.shim->state(unit->rtl), !step->cycle);
}

/* ---- Counting ---- */

static void count(json_t *step, WaiverKind kind, bool in_library, const char *key,
                  uint64_t points) {
  json_t *tally = json_object_get(in_library ? json_object_get(step, "library") : step,
                                  waiver_kind_names[kind]);
  set_count(tally, key, count_at(tally, key) + points);
}

/* Takes the finding, and keeps it if it is a hole. */
static void judge(Coverage *coverage, WaiverKind kind, json_t *finding, bool covered,
                  const Waiver *waiver, uint64_t points) {
  count(coverage->step, kind, is_librarys(finding),
        covered  ? "covered"
        : waiver ? "waived"
                 : "missed",
        points);
  set_text(finding, "kind", "%s", waiver_kind_names[kind]);
  set_count(finding, "points", points);
  set_waiver(finding, waiver);
  if (!covered) json_array_append(list_at(coverage->step, "holes"), finding);
  json_decref(finding);
}

/* The arms of ?: are left out, since many only choose between sizes. */
static void judge_code(void *context, const RtlCover *block) {
  if (!block->is_code) return;
  Coverage *coverage = context;
  const char *what = strchr(block->path, ' ') + 1;
  char *file = verilator_real_paths(&coverage->signoff->dut.design, block->file);
  if (!has_prefix(what, "cond_") &&
      (block->hits || !source_map_is_idle(&coverage->map, file, block->line))) {
    json_t *finding = json_object();
    set_place(coverage->signoff, finding, file, block->line);
    set_text(finding, "name", "%s", what);
    judge(coverage, WAIVE_LINE, finding, block->hits,
          waiver_at_place(coverage->signoff, WAIVE_LINE, finding, ""), 1);
  }
  free(file);
}

static void judge_situation(void *context, const char *description, bool reached) {
  Coverage *coverage = context;
  judge(coverage, WAIVE_FUNCTIONAL, json_pack("{s:s}", "name", description), reached,
        waiver_find(coverage->signoff->waivers, WAIVE_FUNCTIONAL, description, 0), 1);
}

static void judge_covers(Coverage *coverage, const Shim *variant) {
  const Signoff *signoff = coverage->signoff;
  Cover *covers = covers_read(variant, &signoff->dut.design);
  for (const Cover *cover = covers; cover < covers + arrlenu(covers); cover++) {
    json_t *finding = json_object();
    set_text(finding, "name", "%s", cover->name);
    set_place(signoff, finding, cover->file, cover->line);
    set_count(finding, "hits", cover->hits);
    json_array_append_new(list_at(coverage->step, "covers"), json_copy(finding));
    judge(coverage, WAIVE_COVER, finding, cover->hits,
          waiver_find(signoff->waivers, WAIVE_COVER, cover->name, 0), 1);
  }
  covers_free(covers);
}

/* ---- Toggles. A hole is the bits of one net that have one waiver, or none. ---- */

typedef struct {
  TogglePoint point;
  const Waiver *waiver;
} Toggle;

static int compare_holes(const Toggle *a, const Toggle *b) {
  int order = strcmp(a->point.net, b->point.net);
  if (!order) order = a->point.covered - b->point.covered;
  return order ? order : (a->waiver ? a->waiver->line : 0) - (b->waiver ? b->waiver->line : 0);
}

static int compare_toggles(const void *a, const void *b) {
  int order = compare_holes(a, b);
  return order ? order : (int)((const Toggle *)b)->point.bit - (int)((const Toggle *)a)->point.bit;
}

/* As "31:20 7", from bits in falling order. */
static char *bits_text(const Toggle *first, const Toggle *end) {
  char *text;
  size_t size;
  FILE *stream = open_memstream(&text, &size);
  for (unsigned runs = 0; first < end && runs < SHOWN_RUNS; runs++) {
    unsigned high = first->point.bit, low = high;
    for (; first < end && first->point.bit + 1 >= low; first++) low = first->point.bit;
    fprintf(stream, "%s%u", runs ? " " : "", high);
    if (low < high) fprintf(stream, ":%u", low);
  }
  if (first < end) fputs(" ...", stream);
  fclose(stream);
  return text;
}

static void judge_toggles(Coverage *coverage) {
  TogglePoint *points = toggles_list(coverage->toggles);
  size_t total = arrlenu(points);
  Toggle *toggles = xcalloc(total + 1, sizeof *toggles);
  for (size_t i = 0; i < total; i++) {
    toggles[i].point = points[i];
    if (!points[i].covered)
      toggles[i].waiver =
          waiver_find(coverage->signoff->waivers, WAIVE_TOGGLE, points[i].net, points[i].bit);
  }
  qsort(toggles, total, sizeof *toggles, compare_toggles);
  for (const Toggle *first = toggles, *end = first; first < toggles + total; first = end) {
    while (end < toggles + total && !compare_holes(first, end)) end++;
    json_t *finding = json_object();
    char *bits = bits_text(first, end);
    set_place(coverage->signoff, finding, first->point.file, first->point.line);
    set_text(finding, "name", "%s", first->point.net);
    set_text(finding, "bits", "%s", bits);
    judge(coverage, WAIVE_TOGGLE, finding, first->point.covered, first->waiver,
          (uint64_t)(end - first));
    free(bits);
  }
  free(toggles);
  arrfree(points);
}

/* ---- The step ---- */

static void start_tallies(json_t *owner) {
  for (size_t i = 0; i < COUNT_OF(measures); i++)
    json_object_set_new(owner, waiver_kind_names[measures[i].kind],
                        json_pack("{s:i,s:i,s:i}", "covered", 0, "waived", 0, "missed", 0));
}

/* Registers start at zero: leaving a random value would count as a toggle. */
static bool measure(const Signoff *signoff, json_t *step, Error *error) {
  const Design *design = &signoff->dut.design;
  Coverage coverage = {signoff, .step = step};
  const Shim *variant = variant_load(design, VARIANT_COVERAGE, error);
  bool ready = variant && source_map_read(&coverage.map, design, error) &&
               (coverage.toggles = toggles_create(design, &coverage.map, variant, error));
  Bench bench = {.unit = {&signoff->dut, variant},
                 .seed = signoff->request->seed,
                 .cycles = job_effort(signoff, CYCLES),
                 .long_cycles = job_effort(signoff, CYCLES / 3),
                 .deadline = job_deadline(signoff, COVERAGE_SHARE),
                 .zeroed = true,
                 .watcher = {see, &coverage}};
  bool passed = ready && job_bench(signoff, &bench, "coverage", step, error);
  if (passed) {
    json_object_set_new(step, "library", json_object());
    start_tallies(step);
    start_tallies(json_object_get(step, "library"));
    list_at(step, "holes");
    variant->visit_covers(judge_code, &coverage);
    judge_toggles(&coverage);
    functional_visit(&coverage.functional, design, judge_situation, &coverage);
    judge_covers(&coverage, variant);
    set_text(step, "summary", "measured over %" PRIu64 " cycles", count_at(step, "cycles"));
  }
  toggles_free(coverage.toggles);
  source_map_free(&coverage.map);
  return passed;
}

void coverage_start(Signoff *signoff, json_t *step) {
  static const Job job = {STEP_COVERAGE, RANK_MEASURES, .work = measure};
  job_add(signoff, &job, step, "coverage");
}

/* Of the points that are not waived. */
static double set_percent(json_t *tally) {
  uint64_t covered = count_at(tally, "covered");
  double percent = percent_of(covered, covered + count_at(tally, "missed"));
  json_object_set_new(tally, "percent", json_real(percent));
  return percent;
}

bool coverage_conclude(Signoff *signoff, json_t *step) {
  if (!json_object_get(step, "holes")) return false;
  bool met = true;
  uint64_t waived = 0;
  set_text(step, "summary", "%s", "");
  for (size_t i = 0; i < COUNT_OF(measures); i++) {
    const char *name = waiver_kind_names[measures[i].kind];
    json_t *tally = json_object_get(step, name);
    double percent = set_percent(tally);
    set_percent(json_object_get(json_object_get(step, "library"), name));
    set_count(tally, "goal", measures[i].goal);
    met &= percent >= measures[i].goal;
    waived += count_at(tally, "waived");
    if (count_at(tally, "covered") + count_at(tally, "missed"))
      set_text(step, "summary", "%s%s %.1f%%, ", text_at(step, "summary"), name, percent);
  }
  set_text(step, "summary", "%s%" PRIu64 " waived", text_at(step, "summary"), waived);
  if (signoff->dut.design.built_in) json_object_del(step, "library");
  return met;
}
