#include "tests/formal/models.h"

#include <float.h>

#include "base/file.h"
#include "tests/support/test.h"

void open_dut(Dut *dut, const char *name, const char *settings) {
  Error error = {0};
  GpuConfig config;
  assert_ok(config_load(&config, NULL, &error), &error);
  char *copy = xstrdup(settings);
  for (char *rest, *each = strtok_r(copy, " ", &rest); each; each = strtok_r(NULL, " ", &rest))
    assert_ok(config_assign(&config, each, &error), &error);
  free(copy);
  PortParams params[PORT_KINDS] = {port_params(&config, PORT_WARP),
                                   port_params(&config, PORT_BLOCK)};
  if (file_exists(name)) {
    assert_ok(dut_from_file(dut, name, params, (bool[]){false, false}, &error), &error);
    return;
  }
  PortKind kind = port_set_policy(&params[PORT_WARP], name, &error) ? PORT_WARP : PORT_BLOCK;
  assert_ok(
      port_set_policy(&params[kind], name, &error) && dut_built_in(dut, &params[kind], &error),
      &error);
  error_clear(&error);
}

const Property *property_named(const Property *properties, const char *name) {
  for (size_t i = 0; i < arrlenu(properties); i++)
    if (!strcmp(properties[i].name, name)) return &properties[i];
  fail_msg("there is no property %s", name);
  abort();
}

const Goal *worst_goal(const Model *model, const Property *properties, const char *name) {
  static const unsigned badness[] = {[GOAL_PROVED] = 0, [GOAL_OPEN] = 1, [GOAL_BROKEN] = 2};
  const Goal *worst = NULL;
  const Property *property = property_named(properties, name);
  for (size_t g = 0; g < arrlenu(model->goals.goals); g++) {
    const Goal *goal = &model->goals.goals[g];
    Purpose purpose = model->purposes[g];
    if (purpose.role == ROLE_LEMMA || purpose.role == ROLE_STILL ||
        &properties[purpose.property] != property)
      continue;
    if (!worst || badness[goal->state] > badness[worst->state]) worst = goal;
  }
  if (!worst) fail_msg("%s has no goal: %s", name, property->method);
  return worst;
}

Budget budget_of(double seconds) { return (Budget){processor_seconds() + seconds, DBL_MAX / 2}; }
