/* What the steps of a sign-off share. Private to sw/signoff.
 *
 * A step is made of jobs. A job fills one item, which is an object of the report: it works on its
 * own copy in a child process, and what it leaves there is merged into the report. */
#pragma once

#include "sw/signoff/pool.h"
#include "sw/signoff/request.h"
#include "sw/signoff/waivers.h"
#include "tb/stimulus/bench.h"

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

/* As job_open, at that size. A built-in dispatcher gets 4 kernels there, of up to 7 x 3 x 3 blocks.
 */
bool job_open_tiny(const Signoff *signoff, Dut *dut, Error *error);

void progress(const char *format, ...) PRINTF_LIKE(1);

/* ---- Findings ---- */

/* Gives a finding its "file", its "line" and its "owner": "design" or "library". */
void set_place(const Signoff *signoff, json_t *finding, const char *file, unsigned line);

/* Gives it the reason and the line of its waiver, which may be NULL. */
void set_waiver(json_t *finding, const Waiver *waiver);

/* The waiver of a finding that has a place, by its FILE:LINE and then `suffix`. */
const Waiver *waiver_at_place(const Signoff *signoff, WaiverKind kind, const json_t *finding,
                              const char *suffix);
