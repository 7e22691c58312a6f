#include "tests/run/stats_file.h"

#include <string.h>

#include "sw/run/stats.h"
#include "tests/support/test.h"

static void keep_launch(void *launches, json_t *launch) { json_array_append(launches, launch); }

json_t *stats_load(const char *name) {
  Error error = {0};
  json_t *launches = json_array();
  json_t *stats = stats_stream(scratch_path(name), keep_launch, launches, &error);
  assert_ok(stats, &error);
  json_object_set_new(stats, "kernels", launches);
  return stats;
}

json_t *stats_at(json_t *stats, const char *path) {
  char *copy = xstrdup(path), *rest = copy;
  for (const char *step; (step = strsep(&rest, "."));)
    stats = json_is_array(stats) ? json_array_get(stats, strtoul(step, NULL, 10))
                                 : json_object_get(stats, step);
  free(copy);
  if (!stats) fail_msg("the stats have no %s", path);
  return stats;
}

json_int_t stats_number(json_t *stats, const char *path) {
  assert_true(json_is_integer(stats_at(stats, path)));
  return json_integer_value(stats_at(stats, path));
}

const char *stats_text(json_t *stats, const char *path) {
  return json_string_value(stats_at(stats, path));
}
