/* heddle calibrate, on small simulated GPUs whose odd values it has to recover. */
#include <math.h>
#include <string.h>

#include "base/json.h"
#include "csim/config/config.h"
#include "tests/support/test.h"

/* A key of the hidden GPU, and by how much the fit may miss it. */
typedef struct {
  const char *key;
  unsigned value, tolerance;
} Hidden;

static const Hidden fermi_like[] = {{"gpu.sms", 3, 0},
                                    {"gpu.clock_mhz", 811, 0},
                                    {"gpu.memory_mb", 777, 0},
                                    {"gpu.launch_cycles", 1234, 6},
                                    {"sm.warps", 40, 0},
                                    {"sm.blocks", 7, 0},
                                    {"sm.registers", 40960, 0},
                                    {"sm.shared_bytes", 36864, 0},
                                    {"latency.int_mul", 9, 0},
                                    {"latency.f32_add", 7, 0},
                                    {"latency.f32_max", 5, 0},
                                    {"latency.f64_mad", 23, 0},
                                    {"latency.shuffle", 17, 0},
                                    {"latency.sfu", 29, 0},
                                    {"latency.simple", 3, 0},
                                    {"interval.int_mul", 3, 0},
                                    {"interval.f64_mad", 13, 0},
                                    {"interval.sfu", 5, 0},
                                    {"shared.latency", 41, 0},
                                    {"l1.size_kb", 20, 0},
                                    {"l1.ways", 5, 0},
                                    {"l1.latency", 47, 0},
                                    {"l2.size_kb", 320, 0},
                                    {"l2.banks", 4, 0},
                                    {"l2.ways", 10, 0},
                                    {"l2.latency", 93, 1},
                                    {"l2.atomic_latency", 21, 2},
                                    {"dram.channels", 2, 0},
                                    {"dram.clock_mhz", 1013, 0},
                                    {"dram.latency", 171, 3},
                                    {0}};

static const Hidden volta_like[] = {{"gpu.sms", 2, 0},
                                    {"sm.turnaround_cycles", 171, 0},
                                    {"branch.taken_cycles", 19, 0},
                                    {"barrier.cycles", 33, 0},
                                    {"latency.convert", 14, 0},
                                    {"dram.turnaround", 270, 50},
                                    {"gpu.clock_mhz", 1217, 0},
                                    {"gpu.launch_cycles", 3001, 12},
                                    {"sm.warps", 48, 0},
                                    {"sm.blocks", 24, 0},
                                    {"sm.shared_bytes", 32768, 0},
                                    {"latency.int_mad", 7, 0},
                                    {"latency.f32_mul", 6, 0},
                                    {"latency.f64_add", 37, 0},
                                    {"latency.sfu", 27, 0},
                                    {"interval.f32_mad", 3, 0},
                                    {"interval.f64_add", 16, 0},
                                    {"interval.sfu", 6, 0},
                                    {"shared.latency", 13, 0},
                                    {"l1.size_kb", 72, 0},
                                    {"l1.ways", 18, 0},
                                    {"l1.latency", 31, 0},
                                    {"l1.bandwidth_4", 53, 2},
                                    {"l1.bandwidth_16", 90, 3},
                                    {"l2.size_kb", 448, 0},
                                    {"l2.banks", 2, 0},
                                    {"l2.ways", 14, 0},
                                    {"l2.bank_bytes", 17, 1},
                                    {"l2.latency", 201, 1},
                                    {"l2.atomic_latency", 55, 1},
                                    {"dram.channels", 1, 0},
                                    {"dram.clock_mhz", 911, 0},
                                    {"dram.latency", 263, 3},
                                    {0}};

static const Hidden with_a_split_l2[] = {
    {"gpu.sms", 2, 0},       {"sm.shared_bytes", 16384, 0},    {"l1.size_kb", 26, 0},
    {"l1.ways", 26, 0},      {"l2.size_kb", 256, 0},           {"l2.banks", 2, 0},
    {"l2.latency", 131, 1},  {"l2.partition_latency", 157, 8}, {"l2.atomic_latency", 45, 2},
    {"dram.channels", 1, 0}, {"dram.latency", 301, 8},         {0}};

static const Hidden *find(const Hidden *hidden, const char *key) {
  for (; hidden->key; hidden++)
    if (strcmp(hidden->key, key) == 0) return hidden;
  return NULL;
}

/* Returns the GPU, whose file is hidden.ini. */
static GpuConfig hide(const char *shipped, const Hidden *hidden) {
  GpuConfig config;
  Error error = {0};
  assert_ok(config_load(&config, shipped, &error), &error);
  FILE *file = fopen(scratch_path("hidden.ini"), "w");
  for (size_t i = 0; config_keys[i]; i++) {
    const Hidden *odd = find(hidden, config_keys[i]);
    char value[CONFIG_TEXT_BYTES];
    config_format(&config, i, value);
    if (odd) snprintf(value, sizeof value, "%u", odd->value);
    fprintf(file, "%s = %s\n", config_keys[i], value);
  }
  fclose(file);
  assert_ok(config_load(&config, scratch_path("hidden.ini"), &error), &error);
  return config;
}

/* The keys that are not hidden must come out exactly, too. */
static void check_recovery(const char *shipped, const Hidden *hidden) {
  GpuConfig truth = hide(shipped, hidden), found;
  Outcome outcome = shell("heddle calibrate --on hidden.ini -o found.ini");
  assert_status(outcome, 0);
  Error error = {0};
  assert_ok(config_load(&found, scratch_path("found.ini"), &error), &error);
  int wrong = 0;
  for (size_t i = 0; config_keys[i]; i++) {
    const Hidden *odd = find(hidden, config_keys[i]);
    char expected[CONFIG_TEXT_BYTES], actual[CONFIG_TEXT_BYTES];
    config_format(&truth, i, expected);
    config_format(&found, i, actual);
    if (odd ? fabs(strtod(actual, NULL) - odd->value) <= odd->tolerance : !strcmp(actual, expected))
      continue;
    print_error("%s is %s, not %s\n", config_keys[i], actual, expected);
    wrong++;
  }
  assert_int_equal(wrong, 0);
  assert_null(strstr(outcome.out, "The others"));
}

static void recovers_a_fermi_like_gpu(void **state) {
  (void)state;
  check_recovery("gtx480", fermi_like);
  assert_status(shell("heddle run --engine model --gpu found.ini --opt auto triad 4096"), 0);

  Error error = {0};
  JsonFormat format = {"heddle-probes", 1, 1 << 20, "raw figures", "heddle calibrate"};
  json_t *raw = json_read_file(scratch_path("found.json"), &format, &error);
  assert_ok(raw, &error);
  int sms, is_simulated;
  double l1_kb, hit;
  json_t *latency;
  assert_int_equal(json_unpack(raw, "{sb s{si} s{s{sF} s{sF}} s{so}}", "simulated", &is_simulated,
                               "attributes", "sms", &sms, "figures", "l1_size", "value", &l1_kb,
                               "l1_latency", "value", &hit, "curves", "latency", &latency),
                   0);
  assert_true(is_simulated && sms == 3 && l1_kb == 20 && hit >= 47 + 6 && hit < 47 + 6 + 4);
  double last =
      json_number_value(json_array_get(json_array_get(latency, json_array_size(latency) - 1), 1));
  assert_true(last > 47 + 93 + 171);
  json_decref(raw);
}

static void recovers_a_volta_like_gpu(void **state) {
  (void)state;
  check_recovery("v100", volta_like);
}

static void recovers_a_split_l2(void **state) {
  (void)state;
  check_recovery("a100", with_a_split_l2);
}

static void says_that_there_is_no_gpu(void **state) {
  (void)state;
  Outcome outcome = shell("CUDA_VISIBLE_DEVICES= heddle calibrate -o none.ini");
  assert_status(outcome, 125);
  assert_contains(outcome.err, "found no GPU to probe");
  assert_contains(outcome.err, "--on");
  assert_status(shell("test ! -e none.ini && test ! -e none.json"), 0);
}

static void refuses_what_would_lose_a_file(void **state) {
  (void)state;
  const char *by_hand = "[gpu]\nsms = 2\n",
             *again = "; Written by heddle calibrate\n[gpu]\nsms = 2\n";
  scratch_write("mine.ini", by_hand);
  scratch_write("again.ini", again);
  scratch_write("notes.json", "{}");
  static const char *const cases[][2] = {{"--on gtx480 -o mine.ini", "mine.ini"},
                                         {"--on gtx480 -o notes.ini", "notes.json"},
                                         {"--on again.ini -o ./again.ini", "which --on reads"},
                                         {"--on gtx480 -o gpu.json", "ends in .ini"},
                                         {"--on gtx480", "-o FILE.ini"},
                                         {"--on v10 -o x.ini", "v100"},
                                         {"--on gtx480 -o no/x.ini", "no/x.ini"},
                                         {"v100 -o x.ini", "only options"}};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    Outcome outcome = shell("heddle calibrate %s", cases[i][0]);
    assert_status(outcome, 125);
    assert_contains(outcome.err, cases[i][1]);
  }
  assert_string_equal(scratch_read("mine.ini"), by_hand);
  assert_string_equal(scratch_read("again.ini"), again);
  assert_string_equal(scratch_read("notes.json"), "{}");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(recovers_a_fermi_like_gpu), cmocka_unit_test(recovers_a_volta_like_gpu),
      cmocka_unit_test(recovers_a_split_l2), cmocka_unit_test(says_that_there_is_no_gpu),
      cmocka_unit_test(refuses_what_would_lose_a_file)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
