/* Measures the colony on the largest region of each PTX file:  make bench-aco
 *
 *   bench_main time ANTS FILE...       each back end, and a real GPU if there is one
 *   bench_main counters ANTS FILE...   the kernel's optimisations, on Heddle's gtx480 */
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "base/alloc.h"
#include "base/file.h"
#include "sw/passes/aco/colony.h"
#include "sw/passes/pass.h"

typedef struct {
  const char *name;
  AcoOptions options;
} Variant;

typedef struct {
  double seconds, processor_seconds;
  ScheduleCost cost;
  int order[REGION_MAX_NODES];
} Result;

static void check(bool ok, Error *error) {
  if (!ok) exit(error_report(error));
}

static Region largest_region(const char *path, const GpuConfig *config) {
  Error error = {0};
  size_t size;
  char *text = file_read(path, PTX_MAX_TEXT_BYTES, &size, &error);
  PtxModule *module = text ? ptx_parse(path, text, size, &error) : NULL;
  check(module, &error);
  Region largest = {0};
  CompilerOptions options = {.config = config};
  for (int f = 0; f < arrlen(module->functions); f++) {
    Job job = {module, module->functions[f], .options = &options};
    if (!job.function->is_defined) continue;
    survey_occupancy(&job);
    PlacedRegion *all = job_regions(&job);
    for (int i = 0; i < arrlen(all); i++) {
      memcpy(all[i].region.ceiling, job.ceiling, sizeof job.ceiling);
      bool is_larger = all[i].region.node_count > largest.node_count;
      region_free(is_larger ? &largest : &all[i].region);
      if (is_larger) largest = all[i].region;
    }
    arrfree(all);
  }
  ptx_free(module);
  free(text);
  return largest;
}

static double now(clockid_t clock) {
  struct timespec time;
  clock_gettime(clock, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* The time includes the bounds, the copies and the host's share, but not loading the kernel. */
static Result measure(const AcoOptions *options, const Region *region) {
  Error error = {0};
  Result result = {0};
  const char *why;
  Aco *aco = aco_open(options, &error);
  check(aco, &error);
  list_schedule(region, result.order);
  double start = now(CLOCK_MONOTONIC), used = now(CLOCK_PROCESS_CPUTIME_ID);
  check(aco_schedule(aco, region, result.order, &why, &error), &error);
  result.seconds = now(CLOCK_MONOTONIC) - start;
  result.processor_seconds = now(CLOCK_PROCESS_CPUTIME_ID) - used;
  result.cost = schedule_cost(region, result.order);
  aco_close(aco);
  return result;
}

static int by_seconds(const void *left, const void *right) {
  const Result *a = left, *b = right;
  return (a->seconds > b->seconds) - (a->seconds < b->seconds);
}

/* The median of a few runs, or of fewer once they have taken long enough to be steady. */
static Result measure_median(const AcoOptions *options, const Region *region) {
  enum { MOST_RUNS = 5, ENOUGH_SECONDS = 1 };
  Result results[MOST_RUNS];
  size_t runs = 0;
  for (double spent = 0; runs < MOST_RUNS && (spent < ENOUGH_SECONDS || runs % 2 == 0); runs++) {
    results[runs] = measure(options, region);
    spent += results[runs].seconds;
  }
  qsort(results, runs, sizeof *results, by_seconds);
  return results[runs / 2];
}

static Variant *add_variant(Variant **variants, const char *name, Backend backend, unsigned ants) {
  arrput(*variants, ((Variant){name, aco_defaults(backend, 1)}));
  arrlast(*variants).options.ants = ants;
  return &arrlast(*variants);
}

static Variant *kernel_variants(Variant *variants, unsigned ants) {
  add_variant(&variants, "cuda", BACKEND_CUDA, ants);
  add_variant(&variants, "  not interleaved", BACKEND_CUDA, ants)->options.interleaves = false;
  add_variant(&variants, "  a coin each", BACKEND_CUDA, ants)->options.shares_coin = false;
  add_variant(&variants, "  kinds mixed", BACKEND_CUDA, ants)->options.groups_kinds = false;
  return variants;
}

static void compare_times(const Region *region, unsigned ants, Accelerator *gpu) {
  Variant *variants = NULL;
  add_variant(&variants, "seq", BACKEND_SEQ, ants);
  add_variant(&variants, "cpu", BACKEND_CPU, ants);
  add_variant(&variants, "  one thread", BACKEND_CPU, ants)->options.threads = 1;
  add_variant(&variants, "  no pruning", BACKEND_CPU, ants)->options.prunes = false;
  if (gpu) variants = kernel_variants(variants, ants);
  Result plain = {0};
  for (Variant *variant = variants; variant < variants + arrlen(variants); variant++) {
    variant->options.accelerator = gpu;
    Result result = measure_median(&variant->options, region);
    if (variant == variants) plain = result;
    printf("  %-18s %9.1f ms %7.1fx %9.1f ms of CPU  %3d registers %5d cycles, %s\n", variant->name,
           1e3 * result.seconds, plain.seconds / result.seconds, 1e3 * result.processor_seconds,
           result.cost.pressure, result.cost.length,
           memcmp(result.order, plain.order, sizeof plain.order) ? "another schedule"
                                                                 : "same schedule");
  }
  arrfree(variants);
}

/* One iteration, so that every variant does the same amount of searching. */
static Counters count_iteration(const Region *region, AcoOptions options, bool is_first_pass,
                                const GpuConfig *config) {
  Error error = {0};
  Counters total = {0};
  int guide[REGION_MAX_NODES], ceiling = list_schedule(region, guide).ceiling;
  uint32_t winner;
  Accelerator *model = options.accelerator = accelerator_open_model(config, &total, &error);
  Problem problem = problem_create(region, guide, &options, is_first_pass ? FIRST_PASS : ceiling);
  check(model && colony_load_kernel(model, &error) &&
            colony_accelerated(&problem, &options, &winner, &error),
        &error);
  problem_free(&problem);
  model->close(model);
  return total;
}

static void compare_counters(const Region *region, unsigned ants, const GpuConfig *config) {
  Variant *variants = kernel_variants(NULL, ants);
  for (int pass = 1; pass <= 2; pass++)
    for (Variant *variant = variants; variant < variants + arrlen(variants); variant++) {
      if (pass == 2 && !variant->options.shares_coin) continue;
      Counters total = count_iteration(region, variant->options, pass == 1, config);
      printf(
          "  pass %d %-18s %9lu cycles %8lu warp instructions %4.1f lanes each %8lu L1 loads %8lu "
          "misses\n",
          pass, variant->name, total.cycles, total.warp_instructions,
          (double)total.thread_instructions / (double)total.warp_instructions,
          total.l1_hits + total.l1_misses, total.l1_misses);
    }
  arrfree(variants);
}

int main(int argc, char **argv) {
  Error error = {0};
  GpuConfig config;
  bool is_timing = argc > 3 && strcmp(argv[1], "time") == 0;
  bool is_counting = argc > 3 && strcmp(argv[1], "counters") == 0;
  check(is_timing || is_counting || fail(&error, "usage: bench_main time|counters ANTS FILE..."),
        &error);
  check(config_load(&config, "gtx480", &error), &error);
  unsigned ants = (unsigned)strtoul(argv[2], NULL, 10);
  Accelerator *gpu = is_timing ? accelerator_open_driver(&error) : NULL;
  if (is_timing) printf("%u ants; GPU: %s\n", ants, gpu ? gpu->name : error.message);
  error_clear(&error);
  for (int i = 3; i < argc; i++) {
    Region region = largest_region(argv[i], &config);
    int order[REGION_MAX_NODES];
    ScheduleCost list = list_schedule(&region, order);
    printf("%s: %d instructions; list has %d registers, %d cycles\n", basename(argv[i]),
           region.node_count, list.pressure, list.length);
    if (is_timing)
      compare_times(&region, ants, gpu);
    else
      compare_counters(&region, ants, &config);
    region_free(&region);
  }
  if (gpu) gpu->close(gpu);
  return 0;
}
