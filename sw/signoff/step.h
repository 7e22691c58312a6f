/* What the steps of a sign-off share. Private to sw/signoff.
 *
 * A step is made of jobs. A job fills one item, which is an object of the report: it works on its
 * own copy in a child process, and what it leaves there is merged into the report. */
#pragma once

#include "sw/signoff/pool.h"
#include "sw/signoff/signoff.h"
#include "sw/signoff/waivers.h"
#include "tb/stimulus/bench.h"

/* From best to worst. A step has the worst of its jobs' and its own. */
typedef enum {
  RESULT_PASSED,
  RESULT_SHORT,      /* it found no fault, and missed its goal */
  RESULT_SKIPPED,    /* it was not asked for */
  RESULT_UNFINISHED, /* the time ran out, or another step found a fault */
  RESULT_ERROR,      /* a tool could not run */
  RESULT_FAILED,     /* it found a fault in the design */
  RESULTS
} Result;

extern const char *const result_names[RESULTS];

/* The order in which jobs start: first what is likeliest to find a fault soon. */
enum { RANK_FIRST, RANK_FAULTS, RANK_MEASURES, RANK_MUTANTS, RANK_LAST };

typedef struct MutantPlan MutantPlan;

typedef struct {
  const SignoffRequest *request;
  Dut dut; /* at the GPU's size */
  Waiver *waivers;
  json_t *report;
  char *scratch;
  Pool pool;
  Result results[STEPS];
  double seconds[STEPS], seconds_counted; /* of the processor */
  Error fault, trouble;                   /* the first of each */
  MutantPlan *mutants;
} Signoff;

typedef struct {
  StepId step;
  int rank;
  /* An error of status 123 is a fault, which ends the sign-off. It may set the item's "status" to
   * something other than passed, and its "summary" is shown as progress. */
  bool (*work)(const Signoff *signoff, json_t *item, Error *error);
  /* In the parent, if the work came to its end with no error. May be NULL. */
  void (*then)(Signoff *signoff, json_t *item);
  bool is_minor; /* one of many, whose step says how many there was no time for */
} Job;

void job_add(Signoff *signoff, const Job *job, json_t *item, const char *title, ...) PRINTF_LIKE(4);

/* `start` adds a step's first jobs. When all jobs are over, `conclude` gives the step its figures
 * and its "summary", and returns whether it met its goal. */
#define DECLARE_STEP(ID, key, title)                \
  void key##_start(Signoff *signoff, json_t *step); \
  bool key##_conclude(Signoff *signoff, json_t *step);
SIGNOFF_STEPS(DECLARE_STEP)
#undef DECLARE_STEP

/* ---- For jobs ---- */

/* When work that begins now must stop, if it may take this share of the whole time. */
double job_deadline(const Signoff *signoff, double share);

/* The amount of work for this sign-off's effort. */
uint64_t job_effort(const Signoff *signoff, uint64_t each_minute);

/* The design at another size. Leaves a Dut to be freed, even when it fails. */
bool job_open(const Signoff *signoff, const PortParams *params, Dut *dut, Error *error);

/* Runs a bench, and puts its tally in the item. A failure leaves DIR/NAME.replay and DIR/NAME.fst.
 */
bool job_bench(const Signoff *signoff, const Bench *bench, const char *name, json_t *item,
               Error *error);

/* The odd size. A built-in policy's constants are cut there, so that its limits are reached. */
PortParams small_params(const Signoff *signoff);

/* The same at 4 warps or 3 SMs, for proofs. */
PortParams tiny_params(const Signoff *signoff);

void progress(const char *format, ...) PRINTF_LIKE(1);

/* ---- Items ---- */

void set_result(json_t *item, Result result);
bool has_result(const json_t *item, Result result);
void set_count(json_t *item, const char *key, uint64_t count);
void set_text(json_t *item, const char *key, const char *format, ...) PRINTF_LIKE(3);
uint64_t count_at(const json_t *item, const char *key);   /* or 0 */
const char *text_at(const json_t *item, const char *key); /* or "" */
json_t *list_at(json_t *item, const char *key);           /* made if it is missing */
json_t *add_item(json_t *item, const char *list_key);     /* an empty object */

/* Gives a finding its "file", its "line" and its "owner": "design" or "library". */
void set_place(const Signoff *signoff, json_t *finding, const char *file, unsigned line);
bool is_librarys(const json_t *finding);

/* Gives it the reason and the line of its waiver, which may be NULL. */
void set_waiver(json_t *finding, const Waiver *waiver);
bool is_waived(const json_t *finding);

/* The waiver of a finding that has a place, by its FILE:LINE and then `suffix`. */
const Waiver *waiver_at_place(const Signoff *signoff, WaiverKind kind, const json_t *finding,
                              const char *suffix);

/* As "98.5", rounded down, so that 100 means all. */
double percent_of(uint64_t part, uint64_t whole);

#define FOR_EACH_ITEM(each, item, list_key)                                                     \
  for (size_t each##_index = 0, each##_more = 1; each##_more; each##_more = 0)                  \
    for (json_t * each; (each = json_array_get(json_object_get(item, list_key), each##_index)); \
         each##_index++)
