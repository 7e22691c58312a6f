#include "sw/synth/census.h"

#include <string.h>

void tally(json_t *object, const char *key, double amount) {
  double sum = json_number_value(json_object_get(object, key)) + amount;
  json_object_set_new(object, key, json_real(sum));
}

static json_t *contents(const Census *census, const char *module) {
  return json_object_get(json_object_get(census->modules, module), "num_cells_by_type");
}

static json_t *census_own_cells(const Census *census, const char *module) {
  json_t *cells = json_object(), *count;
  const char *type;
  json_object_foreach(contents(census, module), type, count) {
    if (!contents(census, type) && strcmp(type, "$scopeinfo") != 0)
      json_object_set(cells, type, count);
  }
  return cells;
}

static bool add_module(Census *census, const char *module, json_int_t copies, Error *error) {
  json_t *bits = json_object_get(json_object_get(census->modules, module), "num_memory_bits");
  if (!json_is_integer(bits) || !contents(census, module))
    return fail(error, "Yosys's statistics lack the module %s", module);
  census->memory_bits += copies * json_integer_value(bits);
  json_t *own = census_own_cells(census, module), *count;
  const char *type;
  json_object_foreach(own, type, count) {
    tally(census->cells, type, (double)copies * json_number_value(count));
  }
  json_decref(own);
  json_object_foreach(contents(census, module), type, count) {
    if (contents(census, type) &&
        !add_module(census, type, copies * json_integer_value(count), error))
      return false;
  }
  return true;
}

bool census_take(Census *census, const json_t *report, const char *top, Error *error) {
  *census = (Census){json_object(), json_object(), 0};
  const char *name;
  json_t *module;
  json_object_foreach(json_object_get(report, "modules"), name, module) {
    json_object_set(census->modules, name + (name[0] == '\\'),
                    module); /* as a cell's type has it */
  }
  return add_module(census, top, 1, error);
}

void census_free(Census *census) {
  json_decref(census->modules);
  json_decref(census->cells);
  *census = (Census){0};
}
