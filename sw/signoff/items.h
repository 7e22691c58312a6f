/* The report of a sign-off is JSON: an object for each step, and in those lists of items. */
#pragma once

#include <stdint.h>

#include "base/json.h"

#define SIGNOFF_STEPS(STEP)                    \
  STEP(LINT, lint, "Lint")                     \
  STEP(RANDOM, random, "Benches and programs") \
  STEP(COVERAGE, coverage, "Coverage")         \
  STEP(PROOFS, proofs, "Proofs")               \
  STEP(MUTANTS, mutants, "Mutants")            \
  STEP(GATES, gates, "Netlist against RTL")

#define STEP_ID(ID, key, title) STEP_##ID,
typedef enum { SIGNOFF_STEPS(STEP_ID) STEPS } StepId;
#undef STEP_ID

extern const char *const step_keys[STEPS];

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

void set_result(json_t *item, Result result);
bool has_result(const json_t *item, Result result);
void set_count(json_t *item, const char *key, uint64_t count);
void set_text(json_t *item, const char *key, const char *format, ...) PRINTF_LIKE(3);
uint64_t count_at(const json_t *item, const char *key);   /* or 0 */
const char *text_at(const json_t *item, const char *key); /* or "" */
json_t *list_at(json_t *item, const char *key);           /* made if it is missing */
json_t *add_item(json_t *item, const char *list_key);     /* an empty object */

bool is_librarys(const json_t *finding);

bool is_waived(const json_t *finding);

/* As "98.5", rounded down, so that 100 means all. */
double percent_of(uint64_t part, uint64_t whole);

#define FOR_EACH_ITEM(each, item, list_key)                                                     \
  for (size_t each##_index = 0, each##_more = 1; each##_more; each##_more = 0)                  \
    for (json_t * each; (each = json_array_get(json_object_get(item, list_key), each##_index)); \
         each##_index++)
