/* GPU files and occupancy. */
#include <string.h>

#include "csim/occupancy.h"
#include "tests/support/test.h"

static GpuConfig load(const char *gpu) {
  GpuConfig config;
  Error error = {0};
  assert_ok(config_load(&config, gpu, &error), &error);
  return config;
}

static void assert_same_keys(GpuConfig a, GpuConfig b) {
  for (size_t i = 0; config_keys[i]; i++) {
    char left[CONFIG_TEXT_BYTES], right[CONFIG_TEXT_BYTES];
    config_format(&a, i, left);
    config_format(&b, i, right);
    if (strcmp(left, right) != 0) fail_msg("%s is %s and %s", config_keys[i], left, right);
  }
}

static void the_defaults_are_the_gtx480(void **state) {
  (void)state;
  GpuConfig gtx480 = load("gtx480");
  gtx480.process_node_nm = gtx480.process_sm_um2 = 0; /* a user's GPU is not taken for a Fermi */
  assert_same_keys(gtx480, config_default());
}

static void a_file_means_the_same_however_it_is_saved(void **state) {
  (void)state;
  assert_status(shell("{ printf '\\357\\273\\277'; tr a-z A-Z <\"$ROOT/sw/gpus/reuse15.ini\" |\n"
                      "  sed 's/^/  /; s/$/ # note\\r\\n\\r/'; } >SAVED.INI"),
                0);
  GpuConfig saved = load(scratch_path("SAVED.INI"));
  assert_same_keys(saved, load("reuse15"));
  assert_int_equal(saved.gpu_sms, 15);
  assert_string_equal(saved.name, "SAVED");
}

static void a_bad_file_is_refused_with_its_line_and_key(void **state) {
  (void)state;
  static const char *const cases[][2] = {
      {"[sm]\nwarps = 65\n", "my.ini:2: sm.warps must be a whole number from 1 to 64, not '65'"},
      {"[sm]\n\nwraps = 4\n", "my.ini:3: unknown key 'sm.wraps'; did you mean 'sm.warps'?"},
      {"[sm]\nwarps = 4\nWARPS = 8\n", "my.ini:3: sm.WARPS is already set on line 2"},
      {"[sim]\nskip = of\n", "my.ini:2: unknown sim.skip 'of'; did you mean 'off'?"},
      {"[gpu]\nsms=2\n[shared]\nbanks = 24\n", "my.ini:4: shared.banks must be a power of two"},
      {"[gpu]\nversion = 2\n", "my.ini:2: gpu.version is 2"},
      {"; nothing\n", "my.ini sets no key"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    GpuConfig config;
    Error error = {0};
    assert_false(config_parse(&config, "my.ini", cases[i][0], strlen(cases[i][0]), &error));
    assert_contains(error.message, cases[i][1]);
    error_clear(&error);
  }
}

static void the_scarcest_resource_sets_occupancy(void **state) {
  (void)state;
  static const struct {
    BlockDemand demand;
    uint32_t blocks;
    const char *limit;
  } cases[] = {
      {{32, 8, 0, 1}, 8, "sm.blocks"},
      {{225, 8, 0, 1}, 6, "sm.warps"},      /* 8 warps, one of them partial */
      {{256, 41, 0, 1}, 2, "sm.registers"}, /* 41 registers take 44 */
      {{64, 8, 12289, 1}, 3, "sm.shared_bytes"},
      {{64, 8, 0, 5}, 3, "sm.blocks"}, /* 5 of the 16 barriers each */
      {{1024, 33, 0, 1}, 0, "sm.registers"},
  };
  GpuConfig config = config_default();
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    Occupancy occupancy = occupancy_of(&config, cases[i].demand);
    assert_int_equal(occupancy.blocks, cases[i].blocks);
    assert_string_equal(occupancy.limit, cases[i].limit);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_defaults_are_the_gtx480),
      cmocka_unit_test(a_file_means_the_same_however_it_is_saved),
      cmocka_unit_test(a_bad_file_is_refused_with_its_line_and_key),
      cmocka_unit_test(the_scarcest_resource_sets_occupancy),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
