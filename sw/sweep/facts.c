#include "sw/sweep/facts.h"

#include "sw/run/stats.h"

/* An entry may stand for many launches. */
static json_int_t size_of(const json_t *kernel) {
  const json_t *largest = json_object_get(kernel, "largest_warp_instructions");
  return json_integer_value(largest ? largest : json_object_get(kernel, "warp_instructions"));
}

static void keep_largest(void *context, json_t *kernel) {
  Facts *facts = context;
  if (facts->main_kernel && size_of(kernel) <= size_of(facts->main_kernel)) return;
  json_decref(facts->main_kernel);
  facts->main_kernel = json_incref(kernel);
}

bool facts_read(Facts *facts, const char *path, Error *error) {
  *facts = (Facts){0};
  facts->stats = stats_stream(path, keep_largest, facts, error);
  if (!facts->stats) facts_free(facts);
  return facts->stats;
}

void facts_free(Facts *facts) {
  json_decref(facts->stats);
  json_decref(facts->main_kernel);
  *facts = (Facts){0};
}
