/* The statistics of sampling, on made-up launches whose true cycles are known. */
#include "sw/session/strata.h"

#include <math.h>

#include "base/random.h"
#include "sw/run/estimate.h"
#include "tests/support/test.h"

enum { LAUNCHES = 2000, SEEDS = 100, OVERHEAD = 100 };

/* Launch i's kernel, its size as the functional engine sees it, and what that does not show. */
typedef struct {
  uint64_t family;
  double size, unseen;
} Made;

typedef Made Pattern(unsigned i, double noise);

static Made steady(unsigned i, double noise) { return (Made){1, 1, (i ? 1 : 3) + 0.1 * noise}; }
static Made noisy(unsigned i, double noise) { return (Made){1 + i % 2, 1, 1 + 0.5 * noise}; }
static Made drifts(unsigned i, double noise) {
  return (Made){1, 1, 1 + 0.3 * i / LAUNCHES + 0.01 * noise};
}
static Made shrinks(unsigned i, double noise) {
  return (Made){1, 1 + (LAUNCHES - i) / 20.0, 1 + 0.02 * noise};
}
static Made alternates(unsigned i, double noise) {
  return (Made){1, 1, 1 + 0.2 * (i % 2) + 0.01 * noise};
}
static Made has_rare_giants(unsigned i, double noise) {
  return (Made){1, i % 500 == 333 ? 3000 : 1, 1 + 0.02 * noise};
}
static Made has_a_rare_kernel(unsigned i, double noise) {
  return (Made){1 + (i == 1500), 1, i == 1500 ? 999 : 1 + 0.02 * noise};
}
static Made follows_data(unsigned i, double noise) { return (Made){1 + i % 2, exp(5 * noise), 1}; }

typedef struct {
  double error;
  bool covers;
  unsigned timed;
} Trial;

static Trial try_pattern(Pattern *pattern, unsigned launches, uint64_t seed) {
  Strata *strata = strata_create(&(GpuConfig){.gpu_sms = 2, .sm_slots = 2}, seed);
  Random random = {~seed};
  Estimate estimate = {0};
  Trial trial = {0};
  uint64_t truth = 0, cycles = 0;
  for (unsigned i = 0; i < launches; i++) {
    Made made = pattern(i, random_below(&random, 1000) / 1000.0 - 0.5);
    Candidate candidate = {made.family, .work = {8, .instructions = (uint64_t)(1e4 * made.size)}};
    uint64_t own = OVERHEAD + (uint64_t)(1e4 * pow(made.size, 0.8) * made.unseen);
    truth += own;
    Record record = {.kind = RECORD_KERNEL}, correction = {.kind = RECORD_CORRECTION};
    KernelRecord *kernel = &record.kernel;
    kernel->is_estimated = !strata_want_timed(strata, &candidate);
    if (kernel->is_estimated) {
      kernel->uncertainty = strata_add_untimed(strata, &candidate, &kernel->counters);
    } else {
      kernel->counters = (Counters){.cycles = own, .launch_cycles = OVERHEAD};
      kernel->uncertainty =
          strata_add_timed(strata, &candidate, &kernel->counters, &correction.correction);
      estimate_add(&estimate, &correction);
      trial.timed++;
    }
    kernel->cycles = kernel->counters.cycles;
    kernel->launch_cycles = kernel->counters.launch_cycles;
    cycles += kernel->cycles + correction.correction.cycles;
    estimate_add(&estimate, &record);
  }
  strata_destroy(strata);
  CycleRange range = estimate_range(&estimate, cycles);
  trial.covers = range.low <= truth && truth <= range.high;
  trial.error = (double)cycles / (double)truth - 1;
  return trial;
}

static Made slows_unseen(unsigned i, double noise) {
  return (Made){1, 1, (i < 120 ? 1 : 3) + 0.001 * noise};
}

static void a_late_phase_of_a_short_run_is_noticed(void **state) {
  (void)state;
  unsigned covered = 0;
  uint64_t first_seed = test_seed(1);
  for (uint64_t seed = first_seed; seed < first_seed + SEEDS; seed++)
    covered += try_pattern(slows_unseen, 200, seed).covers;
  assert_in_range(covered, SEEDS * 80 / 100, SEEDS);
}

static void intervals_hold_the_truth_and_few_launches_are_timed(void **state) {
  (void)state;
  static const struct {
    const char *name;
    Pattern *pattern;
    double most_error; /* its root mean square */
  } cases[] = {{"steady", steady, 0.015},
               {"noisy", noisy, 0.035},
               {"drifts", drifts, 0.015},
               {"shrinks", shrinks, 0.015},
               {"alternates", alternates, 0.03},
               {"has_rare_giants", has_rare_giants, 0.01},
               {"has_a_rare_kernel", has_a_rare_kernel, 0.01},
               {"follows_data", follows_data, 0.01}};
  uint64_t first_seed = test_seed(1);
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    unsigned covered = 0, timed = 0;
    double sum = 0, squares = 0;
    for (uint64_t seed = first_seed; seed < first_seed + SEEDS; seed++) {
      Trial trial = try_pattern(cases[i].pattern, LAUNCHES, seed);
      covered += trial.covers;
      timed += trial.timed;
      sum += trial.error;
      squares += trial.error * trial.error;
    }
    print_message("%s: bias %.4f, error %.4f, %u%% covered, %u timed\n", cases[i].name, sum / SEEDS,
                  sqrt(squares / SEEDS), 100 * covered / SEEDS, timed / SEEDS);
    assert_true(fabs(sum / SEEDS) < 0.01 && sqrt(squares / SEEDS) < cases[i].most_error);
    assert_true(covered >= SEEDS * 88 / 100 && timed < SEEDS * LAUNCHES / 20);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_late_phase_of_a_short_run_is_noticed),
      cmocka_unit_test(intervals_hold_the_truth_and_few_launches_are_timed)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
