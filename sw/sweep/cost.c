#include "sw/sweep/cost.h"

#include <string.h>

#include "base/alloc.h"

static const char *const port_names[PORT_KINDS] = {"warp", "block"};
static const char *const figures[] = {"area_um2", "fo4",        "luts",
                                      "fmax_mhz", "flip_flops", "memory_bits"};

static bool varies(const Study *study, PortKind port) {
  for (const Axis *axis = study->axes; axis < study->axes + arrlen(study->axes); axis++)
    for (size_t i = 0; arrlenu(axis->choices) > 1 && i < arrlenu(axis->choices); i++)
      for (size_t j = 0; j < arrlenu(axis->choices[i].settings); j++)
        if (axis->choices[i].settings[j].port == (int)port) return true;
  return false;
}

/* Appends a combination's result for each port: that of a user's file, else the built-in one's. */
static bool measure(Costs *costs, const Study *study, const RunOptions *options, Error *error) {
  json_t *found[PORT_KINDS] = {0};
  SynthRequest request = {.config = &options->config, .target = study->synth};
  for (int i = 0; i < COSIM_MAX_RTL_FILES && (request.rtl_file = options->cosim.rtl_files[i]);
       i++) {
    json_t *result = synth_run(&request, error);
    if (!result) return false;
    bool is_warp =
        !strcmp(json_string_value(json_object_get(result, "port")), port_names[PORT_WARP]);
    json_decref(found[is_warp ? PORT_WARP : PORT_BLOCK]);
    found[is_warp ? PORT_WARP : PORT_BLOCK] = result;
  }
  request.rtl_file = NULL;
  for (request.port = 0; request.port < PORT_KINDS; request.port++) {
    json_t *result = found[request.port], *all = costs->results[request.port];
    if (all && !result && !error->message) result = synth_run(&request, error);
    json_array_append_new(all, result); /* which frees it, if this port is not wanted */
  }
  return !error->message;
}

bool costs_measure(Costs *costs, const Study *study, Error *error) {
  if (!study->has_costs) return true;
  bool varies_blocks = varies(study, PORT_BLOCK);
  if (varies_blocks) costs->results[PORT_BLOCK] = json_array();
  if (!varies_blocks || varies(study, PORT_WARP)) costs->results[PORT_WARP] = json_array();
  bool ok = true;
  for (size_t combination = 0; ok && combination < study->combinations; combination++) {
    RunOptions options = {0};
    ok = study_options(study, combination, &options, error) &&
         measure(costs, study, &options, error);
    run_options_free(&options);
  }
  return ok;
}

static bool has_figure(const json_t *results, const char *figure) {
  for (size_t i = 0; i < json_array_size(results); i++)
    if (json_object_get(json_array_get(results, i), figure)) return true;
  return false;
}

void costs_add_header(const Costs *costs, Table *table) {
  for (int port = 0; port < PORT_KINDS; port++)
    for (size_t i = 0; i < COUNT_OF(figures); i++)
      if (has_figure(costs->results[port], figures[i]))
        table_add(table, "%s_%s", port_names[port], figures[i]);
}

void costs_add_cells(const Costs *costs, size_t combination, Table *table) {
  for (int port = 0; port < PORT_KINDS; port++)
    for (size_t i = 0; i < COUNT_OF(figures); i++)
      if (has_figure(costs->results[port], figures[i]))
        table_add_number(
            table, json_object_get(json_array_get(costs->results[port], combination), figures[i]));
}

void costs_free(Costs *costs) {
  for (int port = 0; port < PORT_KINDS; port++) json_decref(costs->results[port]);
}
