/* The data of a run's report: its stats, with the launches summed by kernel as they are read. */
#include "base/alloc.h"
#include "base/json.h"
#include "sw/report/profile.h"
#include "sw/report/report.h"
#include "sw/run/stats.h"

enum { SHOWN_LAUNCHES = 4096 }; /* the rows that the block map may have */

typedef struct {
  json_t *kernels;  /* by name: each key's sum */
  json_t *launches; /* by index in the stats: the name, blocks and times of the first timed ones */
  size_t index;
} Sums;

static void add_to(json_t *sums, const char *key, json_int_t more) {
  json_t *sum = json_object_get(sums, key);
  uint64_t total = (uint64_t)json_integer_value(sum) + (uint64_t)more;
  if (sum)
    json_integer_set(sum, (json_int_t)total);
  else
    json_object_set_new(sums, key, json_integer(more));
}

/* Those that took issue slots, or in a sampled run were estimated to. */
static json_int_t timed_instructions(const json_t *launch) {
  if (json_is_false(json_object_get(launch, "timed")) &&
      !json_is_true(json_object_get(launch, "estimated")))
    return 0;
  return json_integer_value(json_object_get(launch, "warp_instructions"));
}

static json_t *shown_part(const json_t *launch, const char *name) {
  static const char *const keys[] = {"grid",  "launch", "stream", "priority",
                                     "ready", "start",  "end",    "slowdown"};
  json_t *part = json_pack("{ss}", "name", name);
  for (size_t i = 0; i < COUNT_OF(keys); i++)
    json_object_set(part, keys[i], json_object_get(launch, keys[i]));
  return part;
}

static void add_launch(void *context, json_t *launch) {
  Sums *all = context;
  const char *name = json_string_value(json_object_get(launch, "name")), *key;
  if (!name) name = "?";
  if (timed_instructions(launch) && json_object_size(all->launches) < SHOWN_LAUNCHES) {
    char *index = xasprintf("%zu", all->index);
    json_object_set_new(all->launches, index, shown_part(launch, name));
    free(index);
  }
  all->index++;
  if (!json_object_get(all->kernels, name)) json_object_set_new(all->kernels, name, json_object());
  json_t *sums = json_object_get(all->kernels, name), *value;
  add_to(sums, "launches", !json_object_get(launch, "launches")); /* else it is a sum itself */
  add_to(sums, "timed_instructions", timed_instructions(launch));
  add_to(sums, "timed_blocks",
         timed_instructions(launch) ? json_integer_value(json_object_get(launch, "blocks")) : 0);
  add_to(sums, "unfinished", json_is_false(json_object_get(launch, "finished")));
  json_object_foreach(launch, key, value) {
    if (json_is_integer(value)) add_to(sums, key, json_integer_value(value));
  }
}

json_t *report_run_data(const char *stats_path, Error *error) {
  Sums sums = {.kernels = json_object(), .launches = json_object()};
  json_t *stats = stats_stream(stats_path, add_launch, &sums, error);
  if (stats) {
    json_object_set(stats, "kernels", sums.kernels);
    json_object_set(stats, "shown_launches", sums.launches);
  }
  json_decref(sums.kernels);
  json_decref(sums.launches);
  return stats;
}

json_t *report_pair_data(char *const stats_paths[2], Error *error) {
  json_t *runs = json_array(), *legend = profile_legend();
  json_t *data = json_pack("{so so}", "runs", runs, "legend", legend);
  for (size_t i = 0; i < 2; i++) {
    json_t *run = report_run_data(stats_paths[i], error);
    if (!run) return json_decref(data), NULL;
    json_object_set_new(run, "file", json_text(stats_paths[i]));
    json_object_set_new(run, "profile", profile_of(run, legend, SIZE_MAX));
    static const char *const bulky[] = {"kernels", "shown_launches", "detail", "copies"};
    for (size_t key = 0; key < COUNT_OF(bulky); key++) json_object_del(run, bulky[key]);
    json_array_append_new(runs, run);
  }
  return data;
}
