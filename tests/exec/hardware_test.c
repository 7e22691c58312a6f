/* Heddle against what a real GPU gave for the same code. */
#include <string.h>

#include "base/file.h"
#include "tests/exec/forms.h"
#include "tests/support/test.h"

static char *read_whole(const char *path) {
  Error error = {0};
  char *text = file_read(path, 1 << 20, NULL, &error);
  assert_ok(text, &error);
  return text;
}

static void check_forms(bool use_vectors) {
  Error error = {0};
  GpuConfig config = config_default();
  config.sim_vector = use_vectors;
  Accelerator *model = accelerator_open_model(&config, NULL, &error);
  assert_ok(model, &error);
  char *text = read_whole("tests/exec/forms.txt"), *rest = text;
  unsigned checked = 0, wrong = 0;
  for (char *line; (line = strsep(&rest, "\n"));) {
    FormLine form;
    uint32_t digest;
    if (!form_parse(line, &form)) continue;
    assert_ok(form_digest(model, &form, &digest, &error), &error);
    checked++;
    wrong += digest != form.digest;
    if (digest != form.digest) print_error("differs from hardware: %s\n", form.pattern);
  }
  assert_true(checked > 100);
  assert_int_equal(wrong, 0);
  model->close(model);
  free(text);
}

static void instructions_on_the_portable_path(void **state) {
  (void)state;
  check_forms(false);
}

static void instructions_on_the_vector_path(void **state) {
  (void)state;
  check_forms(true);
}

static void check_program(const char *name, const char *options, const char *expected) {
  Outcome outcome = shell("heddle run %s \"$ROOT/tests/exec/%s.cu\"", options, name);
  assert_status(outcome, 0);
  assert_string_equal(outcome.out, expected);
}

static void textures_in_every_mode(void **state) {
  (void)state;
  char *expected = read_whole("tests/exec/textures.out");
  check_program("textures", "--engine model", expected);
  check_program("textures", "--engine functional", expected); /* which has a vector path */
  free(expected);
}

static void both_paths_sample_alike(void **state) {
  (void)state;
  Outcome portable = shell(
      "heddle run --engine functional --set sim.vector=off \"$ROOT/tests/exec/odd_textures.cu\"");
  assert_status(portable, 0);
  check_program("odd_textures", "--engine functional", portable.out);
}

static void device_printf(void **state) {
  (void)state;
  char *expected = read_whole("tests/exec/printf.out");
  check_program("printf", "--engine model", expected);
  free(expected);
}

static void divergence_calls_and_waiting(void **state) {
  (void)state;
  check_program("control", "--engine functional", "ok\n");
  check_program("control", "--engine model", "ok\n");
  check_program("control", "--engine model --set sim.vector=off --warp-sched lrr", "ok\n");
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(instructions_on_the_portable_path),
                                     cmocka_unit_test(instructions_on_the_vector_path),
                                     cmocka_unit_test(textures_in_every_mode),
                                     cmocka_unit_test(both_paths_sample_alike),
                                     cmocka_unit_test(device_printf),
                                     cmocka_unit_test(divergence_calls_and_waiting)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
