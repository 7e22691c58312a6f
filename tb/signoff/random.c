/* The long lockstep campaign: a billion cycles, shared equally among the policies. */
#include <time.h>

#include "tb/signoff/job.h"
#include "tb/stimulus/sizes.h"

enum { ALL_CYCLES = 1000000000, QUICK_CYCLES = 500000 };

/* Each size's share of a policy's cycles. The large ones cost far more a cycle, and reach a given
 * state of the whole unit far less often. */
enum { GPU_PERCENT = 10, SMALL_PERCENT = 84 };
static const unsigned size_percents[SIZES] = {
    [SIZE_SMALLEST] = 3, [SIZE_ODD] = 2, [SIZE_LARGEST] = 1};

static bool run_share(const Job *job, const PortParams *params, unsigned percent, uint64_t *cycles,
                      Error *error) {
  enum { POLICIES = WARP_POLICY_COUNT + BLOCK_POLICY_COUNT };
  uint64_t all = job->quick ? QUICK_CYCLES : ALL_CYCLES / POLICIES;
  Dut dut;
  Bench bench = {.unit.dut = &dut, .seed = percent, .cycles = all * percent / 100 + 1};
  BenchTally tally = {0};
  bool ok = dut_built_in(&dut, params, error) &&
            (bench.unit.shim = variant_load(&dut.design, VARIANT_FAST, error)) &&
            job_bench(job, &bench, &tally, error);
  dut_free(&dut);
  *cycles += tally.cycles;
  return ok;
}

bool signoff_random(const Job *job, Error *error) {
  uint64_t cycles = 0;
  clock_t start = clock();
  if (!run_share(job, &job->params, GPU_PERCENT, &cycles, error)) return false;
  job_figure("cycles_per_second", cycles * CLOCKS_PER_SEC / (uint64_t)(clock() - start + 1));
  if (!run_share(job, &job->small.design.port.params, SMALL_PERCENT, &cycles, error)) return false;
  for (Size size = 0; size < SIZES && !job->quick; size++) {
    PortParams params = params_at_size(&job->params, size);
    if (!run_share(job, &params, size_percents[size], &cycles, error)) return false;
  }
  job_figure("cycles", cycles);
  return true;
}
