#include "tests/synth/synthesis.h"

#include <math.h>

#include "base/json.h"

json_t *synthesize(const char *options) {
  scratch_write("it's tiny.v", BOM TINY("  assign quiet_o = 0;\n"));
  assert_status(shell("heddle synth --json cost.json %s", options), 0);
  json_t *result = json_load_file(scratch_path("cost.json"), 0, NULL);
  assert_string_equal(json_text_at(result, "format"), "heddle-synth");
  return result;
}

double number(const json_t *object, const char *key) {
  if (isnan(json_number_at(object, key))) fail_msg("the result has no number %s", key);
  return json_number_at(object, key);
}

void check_within(double value, double expected, double fraction, const char *name,
                  const char *file, int line) {
  if (fabs(value - expected) <= fraction * fabs(expected)) return;
  print_error("%s is %g, not within %g%% of %g\n", name, value, 100 * fraction, expected);
  _fail(file, line);
}
