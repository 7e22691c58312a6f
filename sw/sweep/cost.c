#include "sw/sweep/cost.h"

#include <string.h>

#include "base/alloc.h"
#include "base/json.h"
#include "sw/synth/row.h"

static const char *const port_names[PORT_KINDS] = {"warp", "block"};

/* Keys of a result. A column has its key after the port's name, with '_' for '.'. */
static const char *const figures[] = {"area_um2",
                                      "fo4",
                                      "luts",
                                      "fmax_mhz",
                                      "flip_flops",
                                      "memory_bits",
                                      "layout.area_um2",
                                      "layout.fo4",
                                      "layout.fmax_mhz",
                                      "power_mw",
                                      "scaled.sm_share",
                                      "scaled.power_mw",
                                      "cycle_fo4",
                                      "meets_clock"};

static bool varies(const Study *study, PortKind port) {
  for (const Axis *axis = study->axes; axis < study->axes + arrlen(study->axes); axis++)
    for (size_t i = 0; arrlenu(axis->choices) > 1 && i < arrlenu(axis->choices); i++)
      for (size_t j = 0; j < arrlenu(axis->choices[i].settings); j++)
        if (axis->choices[i].settings[j].port == (int)port) return true;
  return false;
}

/* Those that make the GPU, its schedulers and its code, as words that end with NULL. */
static char **options_for_activity(const RunOptions *options) {
  char **words = NULL;
  for (const Setting *each = options->settings;
       each < options->settings + arrlen(options->settings); each++) {
    if (!run_option_is(each->name, OPTION_SHAPES)) continue;
    arrput(words, xasprintf("--%s", each->name));
    arrput(words, xstrdup(each->value));
  }
  arrput(words, NULL);
  return words;
}

/* The study's own programs are not run again for the power, since they may write files or take
 * hours. A GPU too small for the usual workload still gets its other costs. */
static json_t *synthesize(const Study *study, SynthRequest request, const RunOptions *options,
                          Error *error) {
  if (request.target != SYNTH_ASIC) return synth_run(&request, error);
  char **words = options_for_activity(options);
  const char *const *given = (const char *const *)study->activity;
  request.activity = (ActivityRun){given ? given : usual_activity, (const char *const *)words,
                                   study->folder, .is_shipped = !given, .is_optional = !given};
  json_t *result = synth_run(&request, error);
  if (result && !json_at(result, "power"))
    fprintf(stderr,
            "heddle: a variant has no power, since it cannot run %s; name a program in [study] "
            "activity\n",
            usual_activity[0]);
  strings_free(words);
  return result;
}

/* Appends a combination's result for each port: that of a user's file, else the built-in one's. */
static bool measure(Costs *costs, const Study *study, const RunOptions *options, Error *error) {
  json_t *found[PORT_KINDS] = {0};
  SynthRequest request = {.config = &options->config, .target = study->synth};
  for (int i = 0; i < COSIM_MAX_RTL_FILES && (request.rtl_file = options->cosim.rtl_files[i]);
       i++) {
    json_t *result = synthesize(study, request, options, error);
    if (!result) return false;
    bool is_warp = !strcmp(json_text_at(result, "port"), port_names[PORT_WARP]);
    json_decref(found[is_warp ? PORT_WARP : PORT_BLOCK]);
    found[is_warp ? PORT_WARP : PORT_BLOCK] = result;
  }
  request.rtl_file = NULL;
  for (request.port = 0; request.port < PORT_KINDS; request.port++) {
    json_t *result = found[request.port], *all = costs->results[request.port];
    if (all && !result && !error->message) result = synthesize(study, request, options, error);
    json_array_append_new(all, result); /* which frees it, if this port is not wanted */
  }
  return !error->message;
}

/* Ideal hardware is nobody's rival, and so has no price. */
static bool is_bound(const Study *study, size_t combination) {
  return study->bounds && *study_choice(study, combination, arrlenu(study->axes) - 1)->name;
}

static void find_columns(Costs *costs, int port) {
  for (size_t row = 0; row < json_array_size(costs->results[port]); row++)
    for (size_t i = 0; i < COUNT_OF(figures); i++)
      if (json_at(json_array_get(costs->results[port], row), figures[i]))
        costs->columns[port] |= 1U << i;
}

bool costs_measure(Costs *costs, const Study *study, Error *error) {
  if (!study->has_costs) return true;
  bool varies_blocks = varies(study, PORT_BLOCK);
  if (varies_blocks) costs->results[PORT_BLOCK] = json_array();
  if (!varies_blocks || varies(study, PORT_WARP)) costs->results[PORT_WARP] = json_array();
  bool ok = true;
  for (size_t combination = 0; ok && combination < study->combinations; combination++) {
    if (is_bound(study, combination)) {
      for (int port = 0; port < PORT_KINDS; port++)
        json_array_append(costs->results[port], json_null());
      continue;
    }
    RunOptions options = {0};
    ok = study_options(study, combination, &options, error) &&
         measure(costs, study, &options, error);
    run_options_free(&options);
  }
  for (int port = 0; port < PORT_KINDS; port++) find_columns(costs, port);
  return ok;
}

void costs_add_header(const Costs *costs, Table *table) {
  for (int port = 0; port < PORT_KINDS; port++)
    for (size_t i = 0; i < COUNT_OF(figures); i++) {
      const char *dot = strchrnul(figures[i], '.');
      if (costs->columns[port] >> i & 1)
        table_add(table, "%s_%.*s%s%s", port_names[port], (int)(dot - figures[i]), figures[i],
                  *dot ? "_" : "", dot + !!*dot);
    }
}

void costs_add_cells(const Costs *costs, size_t combination, Table *table) {
  for (int port = 0; port < PORT_KINDS; port++)
    for (size_t i = 0; i < COUNT_OF(figures); i++) {
      const json_t *value = json_at(json_array_get(costs->results[port], combination), figures[i]);
      if (json_is_boolean(value))
        table_add(table, "%d", json_is_true(value));
      else if (costs->columns[port] >> i & 1)
        table_add_number(table, value);
    }
}

void costs_free(Costs *costs) {
  for (int port = 0; port < PORT_KINDS; port++) json_decref(costs->results[port]);
}
