/* Small programs that each hold Heddle to one claim of CUDA's, which their first comment gives. */
#include <string.h>

#include "base/file.h"
#include "tests/support/test.h"

typedef struct {
  const char *name, *options; /* for the compiler */
} Program;

static const Program programs[] = {
    {"accepts_copy_past_row", ""},
    {"accepts_huge_pitch", ""},
    {"accepts_timed_ipc_event", ""},
    {"accepts_unaligned_texture", ""},
    {"coalesced_tiles", ""},
    {"const_size", ""},
    {"device_new", ""},
    {"fast_math_names", "-use_fast_math"},
    {"ftz_multiply", "-ftz=true"},
    {"half_to_byte", ""},
    {"host_flags", ""},
    {"ilogb_nan", ""},
    {"ldexp_nan", ""},
    {"managed_end_pointer", ""},
    {"managed_symbol_address", ""},
    {"nested_masks", ""},
    {"registered_both", ""},
    {"same_address_store", ""},
    {"shfl_overload", ""},
    {"sin_negative_zero", ""},
    {"sinh_nan", ""},
};

static void assert_ok_under(const Program *program, const char *options) {
  Outcome run = shell(
      "NVCC_APPEND_FLAGS=%s heddle run --gpu gtx480 %s \"$ROOT/tests/results/programs/%s.cu\"",
      program->options, options, program->name);
  assert_status(run, 0);
  if (!has_suffix(run.out, "ok\n") || strstr(run.out, "WRONG"))
    fail_msg("%s: %s", options, run.out);
}

static void prints_ok(void **program) {
  assert_ok_under(*program, "--engine functional --opt none");
  assert_ok_under(*program, "--engine lockstep --opt none");
  assert_ok_under(*program, "--engine lockstep --opt auto");
  if (file_exists("/usr/local/cuda/bin/nvcc"))
    assert_ok_under(*program, "--engine functional --compiler nvcc");
}

static void every_program_is_listed(void **state) {
  (void)state;
  assert_int_equal(strtol(shell("ls \"$ROOT\"/tests/results/programs | wc -l").out, NULL, 10),
                   COUNT_OF(programs));
}

int main(void) {
  struct CMUnitTest tests[COUNT_OF(programs) + 1] = {cmocka_unit_test(every_program_is_listed)};
  for (size_t i = 0; i < COUNT_OF(programs); i++)
    tests[i + 1] =
        (struct CMUnitTest){programs[i].name, prints_ok, .initial_state = (void *)&programs[i]};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
