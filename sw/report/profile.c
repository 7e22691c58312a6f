#include "sw/report/profile.h"

#include <string.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/json.h"
#include "csim/counters/counters.h"
#include "csim/observer.h"
#include "sw/run/detail.h"

static const char *const explaining[] = {"cycles",
                                         "launch_cycles",
                                         "timed_instructions",
                                         "l1_misses",
                                         "l2_misses",
                                         "dram_sector_reads",
                                         "mshr_stall_cycles",
                                         "instruction_misses",
                                         "noc_flits",
                                         "steals",
                                         "barrier_wait_cycles",
                                         "shared_conflict_cycles"};

json_t *profile_legend(void) {
  json_t *counters = json_array(), *states = json_array();
  for (size_t i = 0; i < COUNT_OF(explaining); i++)
    json_array_append_new(counters, json_string(explaining[i]));
  for (size_t i = 0; i < COUNTER_COUNT; i++)
    if (has_prefix(counter_names[i], "stall_"))
      json_array_append_new(counters, json_string(counter_names[i]));
  for (int state = STATE_ISSUED; state < STATE_COUNT; state++)
    json_array_append_new(states, json_string(warp_state_names[state]));
  return json_pack("{so so s{}}", "counters", counters, "states", states, "texts");
}

/* The texts are the keys of an object, and their values count from 0. */
static void add_text(json_t *row, json_t *legend, const char *text) {
  json_t *texts = json_object_get(legend, "texts");
  if (!json_object_get(texts, text))
    json_object_set_new(texts, text, json_integer((json_int_t)json_object_size(texts)));
  json_array_append(row, json_object_get(texts, text));
}

static void add_numbers(json_t *row, const json_t *from, const json_t *names) {
  for (size_t i = 0; i < json_array_size(names); i++) {
    const json_t *number = json_object_get(from, json_string_value(json_array_get(names, i)));
    json_array_append_new(row, json_integer(json_integer_value(number)));
  }
}

static const char *text_at(const json_t *object, const char *key) {
  const char *text = json_string_value(json_object_get(object, key));
  return text ? text : "";
}

static json_t *line_row(const json_t *line, json_t *legend) {
  json_t *row = json_array();
  char *place = xasprintf("%s:%lld  %s", basename(text_at(line, "file")),
                          json_integer_value(json_object_get(line, "line")), text_at(line, "text"));
  add_text(row, legend, text_at(line, "kernel"));
  add_text(row, legend, place);
  add_numbers(row, json_object_get(line, "warp_cycles"), json_object_get(legend, "states"));
  free(place);
  return row;
}

json_t *profile_of(const json_t *run, json_t *legend, size_t room) {
  json_t *kernels = json_object_get(run, "kernels"),
         *counters = json_object_get(legend, "counters");
  const json_t *lines = json_at(run, "detail.lines");
  size_t needed = json_object_size(kernels) * json_array_size(counters);
  if (needed > room) return NULL;
  json_t *kernel_rows = json_array(), *line_rows = json_array(), *sums;
  const char *name;
  json_object_foreach(kernels, name, sums) {
    json_t *row = json_array();
    add_text(row, legend, name);
    add_numbers(row, sums, counters);
    json_array_append_new(kernel_rows, row);
  }
  size_t shown = MIN(json_array_size(lines), (room - needed) / (2 + STATE_COUNT));
  for (size_t i = 0; i < shown; i++)
    json_array_append_new(line_rows, line_row(json_array_get(lines, i), legend));
  bool is_cut = !shown || shown < json_array_size(lines) || shown == DETAIL_HOT_LINES;
  return json_pack("{sO? so so sb sb}", "cycles", json_at(run, "total.cycles"), "kernels",
                   kernel_rows, "lines", line_rows, "is_cut", is_cut, "is_estimate",
                   json_is_true(json_at(run, "sampling.estimate")));
}
